#include <doctest/doctest.h>

#include "lesson/library.h"
#include "lesson/slide.h"
#include "subject/frame_times.h"
#include "tests/support/image.h"
#include "tests/support/legibility.h"
#include "tests/support/own_settings.h"
#include "tests/support/process.h"
#include "views/facts/facts.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

using enum FrameTimes::Stage;

Hardware hardware_that_times(const FrameTimes& times) {
  return {.time_frames = [=] { return std::make_shared<const FrameTimes>(times); }};
}

FrameTimes all_three_paths() {
  return {.paths = {{{{{kernels, 0.2}, {mapping, 0.3}}},
                     {{{kernels, 0.2}, {download, 0.9}, {upload, 2.1}}},
                     {{{painting, 14}, {upload, 2.1}}}}},
          .gpu = "NVIDIA GeForce RTX 4060 Laptop GPU",
          .has_display = true};
}

/// In the window, in an export, and presented.
void check_legible(const Slide& slide) {
  for (const auto& [size, text] : {std::pair{glm::ivec2(960, 648), TextSize::normal},
                                   {{1920, 1080}, TextSize::normal},
                                   {{1920, 920}, TextSize::large}}) {
    const Figure figure = draw(slide, size, text);
    CHECK_MESSAGE(first_fault(figure).empty(), first_fault(figure), " at ", size.x, " x ", size.y);
    CHECK(figure.hidden_callouts == 0);
    CHECK_FALSE(mentions(words_of(figure), "{{"));
  }
}

TEST_CASE("every page of every lesson is legible and has all its numbers") {
  const Hardware hardware = hardware_that_times(all_three_paths());
  for (const std::string& name : builtin_lesson_names()) {
    const Lesson lesson = find_lesson(name);
    CHECK_MESSAGE(pages_of(lesson).size() > lesson.steps.size(), name, " asks nothing");
    Slide slide;
    Progress progress;
    int number = 0;
    for (const LessonPage page : pages_of(lesson)) {
      ++number;
      INFO(name, ", page ", number);
      slide = {examine_with(lesson.steps[page.step].scene, slide.subject.stock, hardware, progress),
               asking_on(lesson, page)};
      CHECK(unfilled_notice(slide) == "");
      CHECK_FALSE(slide.subject.scene.words.caption.empty());
      check_legible(slide);
    }
  }
}

std::string words_on(const std::string& name, std::size_t page) {
  const Lesson lesson = find_lesson(name);
  const LessonPage place = pages_of(lesson).at(page - 1);
  std::string words = words_of(
      draw(Slide{examine(lesson.steps[place.step].scene), asking_on(lesson, place)}, {1920, 1080}));
  std::ranges::replace(words, '\n', ' ');
  return words;
}

TEST_CASE("a question's page has the question and nothing of the answer") {
  CHECK(words_on("warps", 1) ==
        "Predict From a block to its warps How many warps does this block take, and how many "
        "threads are in the last? dim3 block( 7 , 5 , 3 ); ");
  CHECK(mentions(words_on("warps", 2), "105 threads make 4 warps"));
  CHECK(mentions(words_on("warps", 2), "only 9 threads"));
}

TEST_CASE("the lessons' kernels give the answers that CUDA's rules do") {
  for (const auto& [name, step, question, answer] :
       std::vector<std::tuple<const char*, std::size_t, const char*, const char*>>{
           {"atomics", 1, "{{value x}}", "1"},
           {"atomics", 8, "{{values old}}; {{value x}}", "0, 1, 2, 0, 1, 2, 0, 1; 2"},
           {"atomics", 9, "{{values old}}; {{value x}}", "0, 2, 1, 0, 2, 1, 0, 2; 1"},
           {"atomics", 14, "{{first x}} {{value x}} {{beside.value x}}", "0 0 6"},
           {"pitch", 4, "{{hex a[0]}} {{printed}} {{beside.hex a}}",
            "0x08080808 0.000000 0x41000000"},
           {"assert", 3, "{{fault-thread}}", "(95, 0, 0)"},
           {"memory-spaces", 2, "{{value own[11]}} {{value block[11]}} {{value grid}}", "1 4 12"},
           {"matmul", 2, "{{reads a}} {{beside.reads a}} {{value a[1][2]}}", "512 128 0"},
           {"histogram", 3, "{{writes bins}} {{beside.writes bins}} {{beside.sum bins}}",
            "1,024 32 1024"},
           {"matmul", 2, "{{value a[64]}} {{value z}} {{value a[}}", "? ? ?"}}) {
    CHECK(filled(question, examine(find_lesson(name).steps.at(step - 1).scene)) == answer);
  }
  const Subject sparse = examine(find_lesson("sparse").steps.back().scene);
  CHECK(filled("{{sum y}} {{values y}}", sparse) ==
        filled("{{beside.sum y}} {{beside.values y}}", sparse));
}

TEST_CASE("the longest question and the longest code stay on the page") {
  for (const char filler : {'W', '\n', ' '}) {
    check_legible({examine({}), Asking{std::string(Lesson::most_title, 'W'),
                                       {std::string(Question::most_text, 'W'),
                                        std::string(Question::most_code - 1, filler) + "x"}}});
  }
}

TEST_CASE("placeholders follow the scene and other braces stay as they are") {
  const Subject subject = subject_of({{"grid", "3"},
                                      {"block", "7,5,3"},
                                      {"select", "2:3,4,1"},
                                      {"data", "20,5,3"},
                                      {"beside", "--block 64"}});
  std::vector<std::string> unfilled;
  CHECK(filled("{{warps}}, {{ Block y }}, {{beside.warps}}, {{lane}}, {{idle}}, {{{threads}}}",
               subject, &unfilled) == "4, 5, 2, 2, 15, {315}");
  CHECK(unfilled.empty());
  CHECK(filled("a[2][2] = {{1, 2}, {3, 4}}; }} {{pitch}} {{block w}} {{warps", subject,
               &unfilled) == "a[2][2] = {{1, 2}, {3, 4}}; }} ? ? {{warps");
  CHECK(unfilled.size() == 3);
}

TEST_CASE("the interop figure shows each path's time or why there is none") {
  FrameTimes times = all_three_paths();
  times.paths[0] = {.lack = "OpenGL is on another GPU"};
  Progress progress;
  const Hardware hardware = hardware_that_times(frame_times_from_json(to_json(times)));
  const Subject subject = examine_with({.view = view_named("interop")}, {}, hardware, progress);
  check_legible({subject});
  const std::string words = words_of(draw(subject, {1280, 720}));
  for (const char* part : {"Not on this machine: OpenGL is on another GPU", "3.20 ms", "16.1 ms"})
    CHECK_MESSAGE(mentions(words, part), part);
  CHECK(mentions(words_of(draw(examine({.view = view_named("interop")}), {1280, 720})),
                 "Nothing was timed"));
}

TEST_CASE("the memory spaces and the interop figure are legible side by side") {
  Scene scene{.view = view_named("memory"),
              .own = own_settings(MemorySettings{.topic = MemoryTopic::spaces})};
  scene.beside = {{"view", "interop"}};
  Progress progress;
  const Subject subject = examine_with(scene, {}, hardware_that_times(all_three_paths()), progress);
  check_legible({subject});
  CHECK(mentions(
      words_of(draw(subject_of({{"view", "memory"}, {"memory", "spaces"}, {"arch", "sm_80"}}),
                    {1280, 720})),
      "up to 163 KiB a block"));
}

}  // namespace
}  // namespace dim3viz::test
