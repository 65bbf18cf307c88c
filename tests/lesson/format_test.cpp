#include <doctest/doctest.h>

#include "lesson/lesson_json.h"
#include "lesson/library.h"
#include "tests/support/process.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

using doctest::Contains;

TEST_CASE("every lesson comes back from its own text") {
  for (const std::string& name : builtin_lesson_names()) {
    const Lesson lesson = find_lesson(name);
    Lesson again = lesson_from_json(lesson_to_json(lesson, ""), "");
    again.name = name;
    CHECK_MESSAGE(again == lesson, name);
  }
}

TEST_CASE("a lesson's text has only what differs from an empty scene") {
  const std::string text = lesson_to_json(find_lesson("warps"), "");
  CHECK(mentions(text, R"("block": "7,5,3")"));
  CHECK_FALSE(mentions(text, "stride"));
}

TEST_CASE("steps start from the lesson's scene and paths from its folder") {
  const Lesson lesson = lesson_from_json(
      "\xef\xbb\xbf{\"lesson\": \"1\", // Saved on Windows.\r\n"
      R"("cover": 2.0, "scene": {"block": [8, 4], "grid": 2}, "steps": [
           {"predict": " Why? ", "code": "a;\r\nb;"},
           {"scene": {"grid": 5, "file": "head.nii"}}]})",
      "course");
  CHECK(lesson.cover == 1);
  CHECK(lesson.steps[0].question == Question{"Why?", "a;\nb;"});
  CHECK(lesson.steps[0].scene.launch == Launch{{2, 1, 1}, {8, 4, 1}});
  CHECK(lesson.steps[1].scene.launch == Launch{{5, 1, 1}, {8, 4, 1}});
  CHECK(lesson.steps[1].scene.source.file == "course/head.nii");
  CHECK(pages_of(lesson) == std::vector<LessonPage>{{0, true}, {0, false}, {1, false}});
}

TEST_CASE("a lesson of version 1 opens whole") {
  const Lesson lesson = lesson_from_json(
      R"({"lesson": 1, "dim3viz": 5, "title": "Old", "summary": "Saved earlier.", "cover": 2,
          "steps": [{"predict": "How many?", "code": ["a;", "", "b;"],
                     "scene": {"block": "10,10,1", "caption": "{{warps}}", "beside": "--block 32"}},
                    {"scene": {"example": "saxpy", "arg": ["a=2"], "callout": "element 3 = Here"}}]})",
      "");
  CHECK(lesson.title == "Old");
  CHECK(lesson.summary == "Saved earlier.");
  CHECK(lesson.cover == 1);
  CHECK(lesson.steps.at(0).question == Question{"How many?", "a;\n\nb;"});
  CHECK(lesson.steps[0].scene.launch.block == Dim3(10, 10, 1));
  CHECK(lesson.steps[0].scene.words.caption == "{{warps}}");
  CHECK(lesson.steps[0].scene.beside == FieldValues{{"block", "32"}});
  CHECK(lesson.steps.at(1).scene.kernel.call.arguments == Words{"a=2"});
  CHECK(lesson.steps[1].scene.words.callouts.at(0).text == "Here");
  CHECK(lesson_from_json(lesson_to_json(lesson, ""), "") == lesson);
}

TEST_CASE("a lesson keeps its answers and notes and sliders") {
  const Lesson lesson = lesson_from_json(
      R"({"lesson": 2, "steps": [
           {"predict": "How many?", "answer": ["{{warps}}", 4, "a || b"],
            "notes": "Wait.\r\n\r\nThen ask.\r\n",
            "scene": {"slider": ["block.x=32..1024*2", " arg.N = -1..3"]}}]})",
      "");
  const Step& step = lesson.steps.at(0);
  CHECK(accepted_answers(step.question.answer) == Words{"{{warps}}", "4", "a || b"});
  CHECK(accepted_answers("|yes|no |") == Words{"yes", "no"});
  CHECK(step.notes == "Wait.\n\nThen ask.\n");
  CHECK(step.scene.sliders == Words{"block.x=32..1024*2", "arg.N = -1..3"});
  CHECK(lesson_from_json(lesson_to_json(lesson, ""), "") == lesson);
}

TEST_CASE("steps that carry the same sources share one copy") {
  const Lesson lesson = lesson_from_json(
      R"({"lesson": 2, "steps": [
           {"scene": {"source": "gone.cu", "sources": {"gone.cu": "first text", "a.h": "header"}}},
           {"scene": {"source": "gone.cu", "sources": {"gone.cu": "second text"}}},
           {"scene": {"source": "gone.cu", "sources": {"gone.cu": "first text", "a.h": "header"},
                      "edits": {"gone.cu": "second text"}}}]})",
      "");
  REQUIRE(lesson.steps.at(2).scene.kernel.source.carried.all().size() == 2);
  const std::string text = lesson_to_json(lesson, "");
  for (const char* words : {"first text", "second text"})
    CHECK(text.find(words) == text.rfind(words));
  CHECK(lesson_from_json(text, "") == lesson);
}

TEST_CASE("a bad lesson is refused with the step and the cause") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
           {R"({"dim3viz": 2})", "not a lesson"},
           {R"({"lesson": 3, "steps": [{}]})", "Update dim3viz"},
           {R"({"lesson": 2, "steps": [{"answer": {}}]})", "must be text"},
           {R"({"lesson": 2, "steps": [{"sources": 1}]})", "no list"},
           {R"({"lesson": 2, "steps": [{"sources": 2}], "sources": [{}]})", "Use 1 to 1"},
           {R"({"lesson": 2, "steps": [{"scene": {"slider": "stride"}}]})", "not a slider"},
           {R"({"lesson": 2, "steps": [{"notes": ")" + std::string(2001, 'x') + "\"}]}",
            "2001 bytes"},
           {R"({"lesson": 1, "dim3viz": 99, "steps": [{}]})", "Update dim3viz"},
           {R"({"lesson": 1, "steps": []})", "1 to 200 steps"},
           {R"({"lesson": 1, "steps": [{}], "cover": 2})", "Use 1 to 1"},
           {R"({"lesson": 1, "steps": [{}, {"grid": 2}]})", "step 2: \"grid\" is not a key here"},
           {R"({"lesson": 1, "steps": [{"scene": {"block": "x"}}]})", "step 1: block:"},
           {R"({"lesson": 1, "steps": [{"scene": {"trusted": true}}]})", "not a setting"},
           {R"({"lesson": 1, "steps": [{"scene": {"trust": true}}]})", "not a setting"},
           {R"({"lesson": 1, "steps": [{"predict": 3}]})", "must be text"},
           {R"({"lesson": 1, "steps": [{"code": ")" + std::string(801, 'x') + "\"}]}", "801 bytes"},
           {std::string(100000, '['), "not valid JSON"}}) {
    CHECK_THROWS_WITH_AS(lesson_from_json(text, ""), Contains(cause), std::invalid_argument);
  }
}

TEST_CASE("a damaged lesson is read or refused with a message") {
  const std::string whole = lesson_to_json(find_lesson("warps"), "");
  const Words scraps{"null", "[]", "{}", "-1", "1e999", "\"\"", "[[1]]", "true", "\"\\u0000\""};
  Random random(7);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::string text = whole;
    const std::size_t colon = text.find("\": ", random.between(0, text.size() - 200));
    if (colon == std::string::npos) continue;
    const std::size_t end = text.find('\n', colon);
    text.replace(colon + 3, end - colon - 3 - (text[end - 1] == ',' ? 1 : 0),
                 scraps[random.between(0, scraps.size() - 1)]);
    try {
      const Lesson lesson = lesson_from_json(text, "");
      CHECK(lesson.steps.size() == 4);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace dim3viz::test
