#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstring>

#include "lesson/slide.h"
#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"
#include "tests/support/random.h"
#include "views/facts/facts.h"
#include "views/program/contents.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Subject example_at(const std::string& name, const std::string& step = "auto") {
  return kernel_subject({{"example-program", name}, {"event", step}});
}

std::string words_at(const Subject& subject) {
  std::string words = words_of(draw(subject, {1280, 720}));
  std::ranges::replace(words, '\n', ' ');
  return words;
}

Subject subject_showing(Recording recording) {
  Scene scene;
  show_program(scene, {.recording = "made.recording"});
  Progress progress;
  return examine_with(
      scene, {{scene.program.source, std::make_shared<const Recording>(std::move(recording))}}, {},
      progress);
}

/// At 16:9 and 4:3, in the window, presented, and beside another figure.
void check_step_is_legible(Subject subject, unsigned step) {
  subject.scene.program.step = step;
  Subject pair = subject;
  pair.beside = std::make_shared<const Subject>(subject);
  for (const auto& [shown, size, text] :
       {std::tuple{&subject, glm::ivec2(1280, 720), TextSize::normal},
        {&subject, {1024, 768}, TextSize::normal},
        {&subject, {960, 692}, TextSize::normal},
        {&subject, {1920, 1080}, TextSize::large},
        {&pair, {1024, 768}, TextSize::normal}}) {
    const std::string fault = first_fault(draw(*shown, size, text));
    CHECK_MESSAGE(fault.empty(), fault, " at step ", step, ", ", size.x, " x ", size.y);
  }
}

Subject after_clicking(const Subject& subject, std::string_view hint) {
  const Figure figure = draw(subject, {1280, 720});
  const auto link = std::ranges::find_if(figure.links, [&](const Link& each) {
    return each.at(each.box.centre())->hint.find(hint) != std::string::npos;
  });
  REQUIRE(link != figure.links.end());
  Scene scene = subject.scene;
  assign_all(scene, link->at(link->box.centre())->changes, "");
  Progress progress;
  return examine_with(scene, subject.stock, {}, progress);
}

story::Contents contents_named(const Subject& subject, const std::string& name, unsigned step) {
  const auto& buffers = subject.recording->buffers;
  const auto found = std::ranges::find(buffers, name, &recorded::Buffer::name);
  REQUIRE(found != buffers.end());
  return story::contents_at(story::Story(*subject.recording),
                            static_cast<unsigned>(found - buffers.begin()), step);
}

TEST_CASE("program view: every step of every example is legible") {
  NEEDS(can_run_programs());
  for (const char* name :
       {"add", "too-small", "host-pointer", "device-pointer", "unchecked", "managed", "no-wait"}) {
    CAPTURE(std::string(name));
    const Subject subject = example_at(name);
    for (unsigned step = 0; step <= track_of(subject).last; ++step)
      check_step_is_legible(subject, step);
  }
}

TEST_CASE("program view: each step says what it does, with the program's values") {
  NEEDS(can_run_programs());
  CHECK(mentions(words_at(example_at("add", "1")), "Allocate d_a on the device"));
  const std::string copy = words_at(example_at("add", "5"));
  for (const char* part : {"Copy b on the host to d_b on the device", "400 B", "990", "line 29"})
    CHECK_MESSAGE(mentions(copy, part), part);
  CHECK_FALSE(mentions(copy, " 1089 float"));
  const std::string launch = words_at(example_at("add"));
  for (const char* part : {"add<<<4, 32>>>", "reads d_a and d_b, and writes d_c", "n = 100"})
    CHECK_MESSAGE(mentions(launch, part), part);
  const std::string end = words_at(example_at("add", "99"));
  for (const char* part : {"add.cu exits with status 0", "c[99] = 1089", "freed"})
    CHECK_MESSAGE(mentions(end, part), part);
  CHECK(filled("{{bytes d_c}} {{copied}} {{launches}} {{output}} {{launched-blocks}}",
               example_at("add", "4")) == "400 400 1 c[99] = 1089 ?");
}

TEST_CASE("program view: a value is shown as known only while it is") {
  NEEDS(can_run_programs());
  using enum story::Contents::State;
  using story::Maker;
  const Subject add = example_at("add");
  CHECK(contents_named(add, "d_c", 2).state == absent);
  CHECK(contents_named(add, "d_c", 5).last->maker == Maker::nobody);
  CHECK(contents_named(add, "d_a", 6).last->maker == Maker::host);
  CHECK(contents_named(add, "c", 6).state == unseen);
  const story::Contents result = contents_named(add, "c", 7);
  CHECK((result.state == current && result.last->maker == Maker::kernel));
  CHECK(result.last->bits == std::bit_cast<std::uint32_t>(1089.0F));
  CHECK(contents_named(add, "c", 8).state == dated);
  CHECK(contents_named(add, "d_c", 8).state == current);
  CHECK(contents_named(add, "d_a", 8).state == freed);

  // The host fills managed memory between two steps.
  const Subject managed = example_at("managed");
  CHECK(contents_named(managed, "a", 1).last->maker == Maker::nobody);
  CHECK(contents_named(managed, "a", 3).state == dated);
  CHECK(contents_named(managed, "a", 4).last->maker == Maker::host);
  CHECK(contents_named(managed, "c", 4).last->maker == Maker::kernel);
}

TEST_CASE("program view: it starts at the first error, and clicks go to steps and launches") {
  NEEDS(can_run_programs());
  CHECK(mentions(words_at(example_at("too-small")), "cudaMemcpy fails"));
  CHECK(after_clicking(example_at("too-small", "0"), "Go to the finding").scene.program.step == 2);
  const Subject add = example_at("add");
  CHECK(after_clicking(add, "Step 7: Copy d_c").scene.program.step == 7);
  CHECK(after_clicking(add, "Go to step 2").scene.program.step == 2);
  const Subject kernel = after_clicking(add, "Click to open this launch");
  CHECK(kernel.scene.view == view_named("kernel"));
  CHECK(filled("{{threads}} {{value c[99]}}", kernel) == "128 1089");
}

TEST_CASE("program view: an animation has a frame for each step") {
  NEEDS(can_run_programs());
  const Subject add = example_at("add");
  const Storyboard board = plan_animation(add.scene, {}, track_of(add));
  REQUIRE(board.scenes.size() == 12);
  for (unsigned step = 0; step < board.scenes.size(); ++step)
    CHECK(board.scenes[step].program.step == step);
}

std::string odd_text(Random& random, unsigned longest) {
  constexpr std::array pieces{"W", "i", " ", "\t", "é", "<&>", "\x1b[31m", "\r", "\xff", "d_out"};
  std::string text;
  for (unsigned left = random.between(0, random.chance() ? 6 : longest); left > 0; --left)
    text += pieces.at(random.between(0, pieces.size() - 1));
  return text;
}

recorded::Part odd_part(Random& random, const Recording& recording) {
  const unsigned number = random.between(0, static_cast<unsigned>(recording.buffers.size()) - 1);
  const std::uint64_t bytes = recording.buffers[number].bytes;
  recorded::Part part{number, 0, random.chance() ? bytes : bytes / 2};
  part.bytes = part.end;
  part.unset = bytes - part.end;
  for (auto [kept, set, most] : {std::tuple{&part.head, &part.head_set, recorded::Part::most_head},
                                 {&part.tail, &part.tail_set, recorded::Part::most_tail}}) {
    for (std::size_t i = 0; i < std::min(most, bytes); ++i) {
      kept->push_back(static_cast<std::byte>(random.between(0, 255)));
      set->push_back(random.between(0, 20) > 0);
    }
  }
  return part;
}

Recording odd_recording(Random& random, unsigned buffers, unsigned events) {
  using recorded::Event;
  Recording recording{.files = {"a.cu", "b.cu"}, .gpu = "H100"};
  for (const std::string& file : recording.files) {
    for (unsigned line = random.between(0, 150); line > 0; --line)
      recording.sources[file] += odd_text(random, 120) + "\n";
  }
  constexpr std::array types{ptx::f32, ptx::f64, ptx::u8, ptx::u64, ptx::f16};
  for (unsigned i = 0; i < buffers; ++i) {
    recorded::Buffer buffer{static_cast<recorded::Buffer::Kind>(random.between(0, 5)),
                            odd_text(random, 60),
                            std::uint64_t{random.between(0, 99)} << random.between(0, 30)};
    const ptx::Type type = types.at(random.between(0, types.size() - 1));
    if (random.between(0, 4) > 0) buffer.element = {odd_text(random, 60), type.size, {{0, type}}};
    if (random.between(0, 5) == 0) std::tie(buffer.pitch, buffer.row_bytes) = std::pair(512, 40);
    recording.buffers.push_back(std::move(buffer));
  }
  for (unsigned i = 0; i < events; ++i) {
    Event event{static_cast<Event::Kind>(random.between(0, Event::other_call)),
                odd_text(random, 30),
                {recording.files.at(random.between(0, 1)), random.between(0, 160)},
                random.between(0, 2),
                random.between(0, 9) == 0 ? "cudaErrorInvalidValue" : ""};
    for (auto* parts : {&event.reads, &event.writes}) {
      for (unsigned left = random.between(0, event.kind == Event::launch ? 9 : 1); left > 0; --left)
        parts->push_back(odd_part(random, recording));
    }
    if (event.kind == Event::launch) {
      event.launched = {.kernel = odd_text(random, 90), .launch = random.launch(largest_grid)};
      event.launched->arguments.resize(random.between(0, 30), odd_text(random, 30));
    }
    if (random.between(0, 5) == 0) {
      recording.remarks.push_back(
          {{static_cast<Severity>(random.between(0, 2)), Code::api_error, odd_text(random, 400),
            odd_text(random, 400), event.place.file, event.place.line},
           random.chance() ? std::optional(i) : std::nullopt});
    }
    recording.events.push_back(std::move(event));
  }
  recording.output = recording.sources["a.cu"];
  recording.ending = static_cast<recorded::Ending>(random.between(0, 3));
  recording.refusal = odd_text(random, 300);
  return recording;
}

TEST_CASE("program view: any recording is legible") {
  Random random(14);
  for (int round = 0; round < 30; ++round) {
    CAPTURE(round);
    const unsigned events = round == 0 ? 0 : random.between(1, random.chance() ? 12 : 400);
    const Subject subject = subject_showing(
        odd_recording(random, random.between(1, random.chance() ? 5 : 300), events));
    for (const unsigned step :
         {0U, random.between(0, events), random.between(0, events), events + 1})
      check_step_is_legible(subject, step);
  }
}

TEST_CASE("program view: of hundreds of buffers, those of the step are shown") {
  NEEDS(can_run_programs());
  Recording recording = *example_at("add").recording;
  const recorded::Event allocation = recording.events.front();
  for (unsigned i = 0; i < 300; ++i) {
    recorded::Event event = allocation;
    event.writes.front().buffer = static_cast<unsigned>(recording.buffers.size());
    recording.buffers.push_back({recorded::Buffer::device, fmt::format("spare{}", i), 400});
    recording.events.insert(recording.events.begin() + 5, event);
  }
  const std::string words = words_at(subject_showing(recording));
  for (const char* part : {"Step 306 of 311", "d_a float[100]", "d_c float[100]", " more"})
    CHECK_MESSAGE(mentions(words, part), part);
}

}  // namespace
}  // namespace dim3viz::test
