// Exported pages, as a student uses them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/web/browser.h"

namespace dim3viz::test {
namespace {

constexpr const char* hostile_words =
    R"(</script><img src=x onerror=alert(1)> & "it's" <!-- \ 线程)";

std::string web_lesson(const Scratch& folder) {
  using Json = nlohmann::json;
  const Json steps{{{"predict", "How many warps does {{block}} take?"},
                    {"code", hostile_words},
                    {"answer", "{{warps}} warps"},
                    {"scene",
                     {{"grid", 1},
                      {"block", "10,10"},
                      {"labels", "global-id"},
                      {"title", hostile_words},
                      {"caption", "{{warps}} warps"},
                      {"slider", {"block.x=8..12", "block.y=9..10"}},
                      {"callout", "thread 0:0 = </text><b>&amp;"}}}},
                   {{"predict", "What does y become?"},
                    {"scene",
                     {{"example", "saxpy"},
                      {"kernel", "saxpy"},
                      {"grid", 1},
                      {"block", 8},
                      {"arg", {"n=8", "a=100", "x=8:iota", "y=8:ones"}}}}},
                   {{"scene",
                     {{"view", "mapping"},
                      {"data", "12,12"},
                      {"block", "4,4"},
                      {"grid", "3,3"},
                      {"theme", "dark"}}}}};
  const std::string lesson = folder.write(
      "a.lesson", Json{{"lesson", 2}, {"title", "</title>A & B"}, {"steps", steps}}.dump());
  const Outcome outcome = run_headless({"export", lesson, "-o", folder / "a.html"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return folder / "a.html";
}

bool shows_page(Browser& browser, int number) {
  return browser.comes_true(
      fmt::format("document.getElementById('number').selectedIndex === {}", number - 1));
}

void try_predicting(Browser& browser) {
  CHECK(browser.evaluate("document.title") == "</title>A & B");
  CHECK(browser.text("#question") == "How many warps does (10, 10, 1) take?");
  CHECK(browser.text("#code") == hostile_words);
  CHECK(browser.evaluate("document.querySelectorAll('#figure text').length") == 0);
  browser.type("3");
  browser.press("Enter");
  CHECK(mentions(browser.text("#feedback"), "does not match"));
  CHECK(browser.text("#caption").empty());
  browser.press("Backspace");
  browser.type("Four  Warps.");
  browser.click("#check");
  REQUIRE(shows_page(browser, 2));
  CHECK(browser.text("#verdict").starts_with("Right."));
  CHECK(browser.text("#title") == hostile_words);
  CHECK(mentions(browser.text("#figure"), "</text><b>&amp;"));
  CHECK(browser.evaluate("document.querySelectorAll('img, b').length") == 0);
  CHECK(browser.evaluate("[...document.fonts].filter(f => f.status === 'loaded').length") == 3);
}

void try_sliders(Browser& browser) {
  CHECK(browser.text("#caption") == "4 warps");
  browser.hover(browser.label("37"));
  CHECK(mentions(browser.text("#read-out"), "threadIdx (7, 3) · warp 1 · lane 5"));
  const std::string across = "input[name='block.x']";
  browser.drag(browser.point_of(across), browser.point_of(across, {0, 0.5}));
  CHECK(browser.text("#caption") == "3 warps");
  CHECK(browser.text("#read-out").empty());
  browser.press("ArrowRight");  // It belongs to the slider now.
  browser.hover(browser.label("37"));
  CHECK(mentions(browser.text("#read-out"), "threadIdx (1, 4)"));
}

void try_timeline(Browser& browser) {
  browser.press("PageDown");
  REQUIRE(shows_page(browser, 3));
  browser.type("<i>bigger");
  browser.press("Enter");
  REQUIRE(shows_page(browser, 4));
  CHECK(mentions(browser.text("#verdict"), "You predicted “<i>bigger”"));
  browser.hover(browser.label("701"));
  CHECK(browser.text("#read-out").starts_with("y[7] = 701"));
  browser.drag(browser.point_of("#time", {0.99, 0.5}), browser.point_of("#time", {0, 0.5}));
  CHECK(browser.text("#moment").starts_with("Step 0 of"));
  const char* shows_result =
      "[...document.querySelectorAll('#figure text')].some(e => e.textContent === '701')";
  CHECK(browser.evaluate(shows_result) == false);
  browser.click("#play");
  CHECK(browser.text("#play") == "Pause");
  CHECK(browser.comes_true("document.getElementById('play').textContent === 'Play'"));
  CHECK(browser.evaluate(shows_result) == true);
}

void try_turning(Browser& browser) {
  browser.press(" ");
  REQUIRE(shows_page(browser, 5));
  CHECK(browser.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark");
  browser.hover(browser.point_of("#figure", {0.49, 0.47}));
  CHECK(browser.text("#read-out").starts_with("element ("));
  browser.click("#back");
  CHECK(shows_page(browser, 4));
  browser.press("ArrowLeft");
  CHECK(shows_page(browser, 3));
  browser.press("Home");
  CHECK(shows_page(browser, 1));
  browser.press("ArrowRight");
  CHECK(shows_page(browser, 2));
}

void try_answers(Browser& browser) {
  struct Case {
    const char* answer;
    Words right, wrong;
  };
  const std::vector<Case> cases{
      {"4 warps",
       {"4", " 4 Warps ", "four", "4.0", "+4", "４", "it takes 4"},
       {"40", "-4", "4.4", "3 or 4", "not 4", "4k", "warps"}},
      {"1,048,576",
       {"1048576", "1 048 576", "1.048.576", "1'048'576", "2^20", "2²⁰", "1 << 20", "1 MiB",
        "0x100000"},
       {"1,048", "1048577", "1"}},
      {"1,024 bytes", {"1024B", "1 KB", "1k"}, {"1.02", "1024 KB", "1, 24"}},
      {"(16, 8, 1)",
       {"16,8,1", "16x8", "16 × 8 × 1", "[16 8]", "dim3(16, 8)", "x=16, y=8"},
       {"8,16", "16", "16,8,2", "128"}},
      {"(2, 1, 0)", {"2,1", "(2,1,0)"}, {"2", "2,1,1"}},
      {"128 × 128", {"128,128", "128x128x1", "128*128"}, {"128"}},
      {"87.5%", {"87.5", "87,5 %", "0.875", "7/8", "87.5 percent"}, {"87", "8.75", "88.5%"}},
      {"33%", {"33.3%", "1/3"}, {"34%"}},
      {"warp 3, lane 1", {"3, 1", "Warp 3 and lane 1"}, {"3", "1, 3"}},
      {"0.000000", {"0", "zero", "0.0"}, {"0.1", "8"}},
      {"No", {"no", "N", "No, it faults.", "false"}, {"yes", "no idea", "nothing"}},
      {"threadIdx.x",
       {"THREADIDX.X", "threadIdx . x", "threadIdx.x because it is fastest"},
       {"threadIdx.y", "not threadIdx.x"}},
      {"the large one", {"large", "The large ones"}, {"1", "the small one"}},
      {"the float4", {"float4", "Float 4"}, {"4", "float3"}},
      {"a[i + 1]", {"A[i+1]"}, {"1", "b[i+1]", "a[i-1]"}}};
  for (const auto& [answer, right, wrong] : cases) {
    for (const std::string& reply : right + wrong) {
      const nlohmann::json arguments{reply, nlohmann::json::array({answer})};
      CHECK_MESSAGE(browser.evaluate("isRight(..." + arguments.dump() + ")") ==
                        (std::ranges::count(right, reply) > 0),
                    reply, " for ", std::string(answer));
    }
  }
}

TEST_CASE("a student works through a lesson's page in a browser") {
  NEEDS(has_program("chromium"));
  const Scratch folder;
  const std::string page = web_lesson(folder);
  Browser browser;
  browser.open(page);
  try_predicting(browser);
  try_sliders(browser);
  try_timeline(browser);
  try_turning(browser);
  try_answers(browser);

  browser.open(page + "?phone#4", {390, 750});
  CHECK(shows_page(browser, 4));
  CHECK(browser.evaluate("document.documentElement.scrollWidth") == 390);
  CHECK(browser.point_of("#next", {1, 1}).y <= 750);
  browser.click("#enlarge");
  CHECK(browser.point_of("#figure", {1, 0}).x > 1000);
  CHECK_MESSAGE(browser.complaints().empty(),
                fmt::to_string(fmt::join(browser.complaints(), "\n")));
}

}  // namespace
}  // namespace dim3viz::test
