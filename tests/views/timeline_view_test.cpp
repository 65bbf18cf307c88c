#include <doctest/doctest.h>

#include "scene/scene_json.h"
#include "tests/support/activities.h"
#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"
#include "timing/scheduler.h"
#include "views/facts/facts.h"
#include "views/timeline/graph_layers.h"
#include "views/timeline/navigation.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Subject changed_timeline(const Subject& subject, const FieldValues& changes) {
  Scene scene = subject.scene;
  assign_all(scene, changes, "--");
  Progress progress;
  return examine_with(scene, subject.stock, {}, progress);
}

Subject timeline_showing(std::optional<Activity> modelled, std::optional<Activity> measured = {}) {
  const auto recording = std::make_shared<Recording>();
  recording->gpu = "H100";
  recording->modelled = std::move(modelled);
  recording->measured = std::move(measured);
  return kernel_subject({{"recording", "made.recording"}, {"view", "timeline"}},
                        {{ProgramSource{.recording = "made.recording"},
                          std::shared_ptr<const Recording>(recording)}});
}

std::string timeline_words(const Subject& subject) {
  std::string words = words_of(draw(subject, {1280, 720}));
  std::ranges::replace(words, '\n', ' ');
  return words;
}

/// What a click does on the first thing whose read-out has these words.
Link::Target timeline_target(const Subject& subject, std::string_view hint) {
  const Figure figure = draw(subject, {1280, 720});
  for (const Link& link : figure.links) {
    for (int x = 1; x < static_cast<int>(link.box.size().x); x += 3) {
      const auto target = link.at({link.box.min.x + static_cast<float>(x), link.box.centre().y});
      if (target && target->hint.find(hint) != std::string::npos) return *target;
    }
  }
  throw std::logic_error("nothing reads out " + std::string(hint));
}

void check_timeline_is_legible(const Subject& subject) {
  Subject pair = subject;
  pair.beside = std::make_shared<const Subject>(subject);
  for (const auto& [shown, size, text] :
       {std::tuple{&subject, glm::ivec2(1280, 720), TextSize::normal},
        {&subject, {960, 648}, TextSize::normal},
        {&subject, {1920, 1080}, TextSize::large},
        {&pair, {1024, 768}, TextSize::normal}}) {
    const std::string fault = first_fault(draw(*shown, size, text));
    CHECK_MESSAGE(fault.empty(), fault, " at ", size.x, " x ", size.y);
  }
}

TEST_CASE("with no file, the timeline is the pipeline, and says why its chunks do not overlap") {
  const Subject pipeline = kernel_subject({{"view", "timeline"}});
  for (const char* part : {"Modelled", "Host", "Stream 4", "Copy engine in", "Copy engine out",
                           "Critical path", "2.0 times as fast"})
    CHECK_MESSAGE(mentions(timeline_words(pipeline), part), part);
  for (const auto& [field, value, reason] :
       {std::tuple{"pinned", "false", "pageable memory"},
        {"mistake", "default-stream", "is in the default stream"},
        {"mistake", "free", "cudaFree hides a synchronisation"},
        {"streams", "1", "both are in stream 1"},
        {"kernel-time", "1000", "the GPU was full"}})
    CHECK_MESSAGE(mentions(timeline_words(changed_timeline(pipeline, {{field, value}})), reason),
                  reason);
  CHECK(filled("{{chunks}} {{summed-time}} {{span-time}}",
               changed_timeline(pipeline, {{"span", "kernel 2"}})) == "4 1.2 ms 100 µs");
}

TEST_CASE("any timeline is legible, and says whether it is modelled or measured") {
  Random random(7);
  for (int round = 0; round < 24; ++round) {
    CAPTURE(round);
    const Activity modelled =
        random_activity(random, random.between(1, 120), round % 4 == 0 ? 90 : 3);
    const bool has_model = round % 3 != 0, has_measurement = round % 3 != 1;
    Subject subject =
        timeline_showing(has_model ? std::optional(modelled) : std::nullopt,
                         has_measurement ? std::optional(as_measured(modelled)) : std::nullopt);
    const double from = random.real(0, modelled.spans.back().end);
    if (random.chance())
      subject.scene.program.range = {from, from + std::pow(10, random.real(0, 3))};
    if (random.chance()) subject.scene.program.span = std::to_string(random.between(0, 50));
    for (const TimelineFigure figure :
         {TimelineFigure::graph, TimelineFigure::kernels, TimelineFigure::rows}) {
      timeline_of(subject.scene).figure = figure;
      check_timeline_is_legible(subject);
    }
    subject.scene.bare = true;
    CHECK(mentions(timeline_words(subject), "Modelled") == has_model);
    CHECK(mentions(timeline_words(subject), "Measured") == has_measurement);
  }
  for (const char* chunks : {"1", "5", "64"}) {
    for (const char* streams : {"1", "16"})
      check_timeline_is_legible(
          kernel_subject({{"view", "timeline"}, {"chunks", chunks}, {"streams", streams}}));
  }
}

TEST_CASE("a timeline has no more primitives for many spans than the page has room for") {
  Random random(8);
  Subject subject = timeline_showing(random_activity(random, 20'000));
  for (const double length : {1e6, 1e5, 1e4, 1e3, 1.0}) {
    subject.scene.program.range = {1000, 1000 + length};
    CHECK(draw(subject, {1280, 720}).items.size() < 3000);
  }
}

TEST_CASE("a timeline zooms about a point down to a microsecond, and a scene keeps that") {
  Subject subject = kernel_subject({{"view", "timeline"}});
  const auto time_at = [&](float x) {
    return draw(subject, {1280, 720}).viewport.projection.unproject({x, 0}).x;
  };
  const auto zoom = [&](double factor) {
    timeline::zoom_time(subject.scene, subject, draw(subject, {1280, 720}).viewport, factor, 500);
  };
  const double pivot = time_at(500);
  for (int turn = 0; turn < 12; ++turn) zoom(2);
  CHECK(std::abs(time_at(500) - pivot) < 0.01);
  CHECK(subject.scene.program.range->length() == doctest::Approx(1).epsilon(0.01));
  CHECK(scene_from_json(scene_to_json(subject.scene, ""), "").program.range ==
        subject.scene.program.range);
  zoom(1e-6);
  CHECK(value_text(field_named("range"), subject.scene) == "all");

  for (const char* text : {"2000..2500", "2..2.5ms", " 2 ms .. 2500 µs ", "0.002S..2.5e3us"})
    CHECK(changed_timeline(subject, {{"range", text}}).scene.program.range ==
          TimeRange{2000, 2500});
  for (const char* text : {"3..2", "5", "1..2 minutes", "1..1e99", "nan..1"})
    CHECK_THROWS_AS(changed_timeline(subject, {{"range", text}}), std::invalid_argument);
}

TEST_CASE("a click opens a profiler's launch with its sizes, its resources and its GPU") {
  Scheduler scheduler({.gpu = "A100"});
  const Launch launch{.grid = {7, 3, 1}, .block = {32, 4, 1}, .shared = 65536, .regs = 96};
  scheduler.submit(
      "cudaLaunchKernel", {},
      {.name = "void ns::gemm(float*)", .duration = 40, .shape = timed::Shape{launch}});
  Subject subject = timeline_showing({}, as_measured(std::move(scheduler).finish()));
  subject = changed_timeline(subject, timeline_target(subject, "gemm: 40 µs").changes);
  CHECK_FALSE(mentions(timeline_words(subject), "Open in kernel"));
  for (const std::string view : {"layout", "schedule"}) {
    const Subject opened =
        changed_timeline(subject, timeline_target(subject, "in the " + view + " view").changes);
    CHECK((opened.scene.view->name == view && opened.scene.gpu->name == "A100"));
    CHECK((opened.launch.grid == launch.grid && opened.launch.block == launch.block));
    CHECK((opened.launch.regs == 96 && opened.launch.shared == 65536));
  }
}

TEST_CASE("a program's race is drawn on its timeline, and its launch opens in the kernel view") {
  NEEDS(can_run_programs());
  Subject subject = kernel_subject({{"example-program", "stream-race"}, {"view", "timeline"}});
  CHECK(mentions(timeline_words(subject), "touch the same bytes of d_x"));
  subject = changed_timeline(subject, timeline_target(subject, "halve: ").changes);
  for (const std::string view : {"layout", "schedule", "kernel"}) {
    const Subject opened =
        changed_timeline(subject, timeline_target(subject, "in the " + view + " view").changes);
    CHECK((opened.scene.view->name == view && opened.launch.grid.x == 32));
  }
  const std::string mended = timeline_words(kernel_subject(
      {{"example-program", "stream-event"}, {"view", "timeline"}, {"span", "shrink"}}));
  CHECK((mentions(mended, "waits for an event") && !mentions(mended, "A race")));
}

TEST_CASE("a trace with no GPU events says so, bare or not") {
  Activity activity{.origin = Activity::Origin::pytorch, .names = {"aten::mm"}, .tracks = {{}}};
  CHECK(mentions(timeline_words(timeline_showing({}, activity)), "no GPU events"));
  activity.spans = {{.end = 10, .kind = timed::Span::range}};
  const std::string words =
      timeline_words(changed_timeline(timeline_showing({}, activity), {{"bare", "true"}}));
  CHECK((mentions(words, "no GPU events") && mentions(words, "aten::mm")));
}

TEST_CASE("a graph's layers hold each node once, and join just the nodes that its edges do") {
  Random random(9);
  for (int round = 0; round < 100; ++round) {
    const unsigned count = random.between(1, 12);
    charted::GraphRun graph{.nodes = std::vector<std::uint32_t>(count)};
    for (unsigned from = 0; from < count; ++from) {
      for (unsigned to = from + 1; to < count; ++to) {
        if (random.between(0, 3) == 0) graph.edges.emplace_back(from, to);
      }
    }
    const auto layers = timeline::layers_of(graph, 0, count).layers;
    std::vector<charted::GraphRun::Edge> edges;
    unsigned nodes = 0;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      for (const auto& [node, sources] : layers[layer]) {
        if (node == timed::none) continue;
        ++nodes;
        for (std::size_t source : sources) {
          std::size_t back = layer - 1;
          for (; layers[back][source].node == timed::none; --back)
            source = layers[back][source].sources.at(0);
          edges.emplace_back(layers[back][source].node, node);
        }
      }
    }
    std::ranges::sort(edges);
    CHECK((nodes == count && edges == graph.edges));
  }
}

}  // namespace
}  // namespace dim3viz::test
