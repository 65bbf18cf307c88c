#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "raster/pick.h"
#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/parts/page.h"
#include "views/views.h"
#include "workspace/exporting.h"

namespace dim3viz::test {
namespace {

using FlagList = std::vector<std::pair<std::string, std::string>>;

std::vector<FlagList> one_of_each_view() {
  return {{{"grid", "3,2"}, {"block", "10,6"}},
          {{"grid", "3,2,2"}, {"block", "4,4,2"}, {"3d", "true"}},
          {{"view", "mapping"}, {"data", "30,20"}, {"block", "8,8"}, {"grid", "auto"}},
          {{"view", "memory"}, {"stride", "3"}},
          {{"view", "schedule"}, {"grid", "2000"}, {"block", "256"}},
          {{"example", "saxpy"}},
          {{"example-program", "add"}},
          {{"volume", "orbital"}, {"render", "slices"}}};
}

std::string exported_words(const Subject& subject, const ExportSettings& settings) {
  const Scratch scratch;
  CpuPainter cpu;
  BandPainter painter(cpu);
  Progress progress;
  OutputFile file(scratch / "a.svg");
  write_export(subject, Format::svg, settings, painter, file, progress);
  pugi::xml_document svg;
  REQUIRE(svg.load_file(file.commit().c_str(), pugi::parse_default | pugi::parse_ws_pcdata_single));
  std::string words;
  for (const auto& text : svg.select_nodes("//text"))
    words += std::string(text.node().text().get()) + "\n";
  return words;
}

TEST_CASE("an export has the words that were on screen at any size") {
  const Subject subject = subject_of({{"grid", "2,3"}, {"block", "8,8"}});
  const OnScreen tall{{1000, 1400}, TextSize::large};
  const std::string shown = words_of(draw(subject, tall.pixels, tall.text));
  REQUIRE(mentions(shown, "7,7\n"));
  REQUIRE_FALSE(mentions(exported_words(subject, {}), "7,7\n"));
  for (const glm::ivec2 size : {glm::ivec2(1920, 1080), {300, 300}, {500, 4000}})
    CHECK(exported_words(subject, {.size = size, .screen = tall}) == shown);
}

TEST_CASE("sizes with the same proportions have the same figure") {
  Random random(51);
  for (int round = 0; round < 2000; ++round) {
    const glm::ivec2 ratio(random.between(1, 40), random.between(1, 40));
    CHECK(page_size(ratio * static_cast<int>(random.between(16, 400))) == page_size(ratio * 16));
  }
  for (const FlagList& flags : one_of_each_view()) {
    const Subject subject = subject_of(flags);
    CHECK(words_of(draw(subject, {176, 99})) == words_of(draw(subject, {7680, 4320})));
  }
}

/// The widest band of plain background along an edge of the picture, and the narrowest.
std::pair<int, int> margins_of(const Image& image) {
  glm::ivec2 low = image.size, high(0);
  for (int i = 0; i < image.size.x * image.size.y; ++i) {
    const glm::ivec2 at(i % image.size.x, i / image.size.x);
    if (image.at(at) == image.at({0, 0})) continue;
    low = min(low, at);
    high = max(high, at + 1);
  }
  high = image.size - high;
  return {std::max({low.x, low.y, high.x, high.y}), std::min({low.x, low.y, high.x, high.y})};
}

TEST_CASE("a bare figure has no heading and is cropped to what it draws") {
  for (FlagList flags : one_of_each_view()) {
    INFO(flags.front().second);
    const Figure whole = draw(subject_of(flags), slide);
    flags.emplace_back("bare", "true");
    const Subject subject = subject_of(flags);
    const Figure drawn = draw(subject, slide);
    CHECK_FALSE(mentions(words_of(drawn), first<Text>(whole).text));
    CHECK_FALSE(mentions(words_of(drawn), "Step "));
    const auto [figure, size] = sized_for_export(drawn, {640, 360}, crop_of(drawn, subject.scene));
    CHECK(words_of(figure) == words_of(drawn));
    const auto [widest, narrowest] = margins_of(paint_on_cpu(prepare_frame(figure, size)));
    CHECK(narrowest >= 1);
    CHECK(widest <= 7);
  }
}

TEST_CASE("a bare figure keeps its key and the user's words and its warnings") {
  const std::string words = words_of(draw(
      subject_of({{"block", "64,64"}, {"bare", "true"}, {"title", "Mine"}, {"caption", "Too"}}),
      slide));
  for (const char* part : {"Mine\n", "Too\n", "at most 1024", "(corrected)", "Warp mod 7"})
    CHECK_MESSAGE(mentions(words, part), part);
}

TEST_CASE("a cropped figure is still picked where it is drawn") {
  const Subject subject = subject_of({{"view", "mapping"}, {"data", "9,9"}, {"bare", "true"}});
  const Figure drawn = draw(subject, slide);
  const Figure cropped = sized_for_export(drawn, slide, crop_of(drawn, subject.scene)).figure;
  REQUIRE(first<Mosaic>(cropped).box != first<Mosaic>(drawn).box);
  const Mosaic& mosaic = first<Mosaic>(cropped);
  CHECK(pick(cropped, mosaic.box.min + glm::vec2(3.5, 2.5) * mosaic.pitch()).value().element ==
        Size3(3, 2, 0));
}

TEST_CASE("a bare GIF is cropped to hold its largest frame and reports its size") {
  const Scratch scratch;
  const Words options{"export", "--bare", "--size", "320x180", "--no-unused-lanes", "--json"};
  const auto width_of = [&](const Words& more) {
    return run_headless(options + more).json().at("size").at(0).get<int>();
  };
  const int narrow = width_of({"--block", "2,8", "-o", scratch / "a.png"});
  const int wide = width_of({"--block", "8,8", "-o", scratch / "a.png"});
  CHECK(read_png(scratch / "a.png").size.x == wide);
  CHECK((narrow < wide && wide < 320));
  CHECK(width_of({"--block", "2,8", "--animate", "block.x=2..8*2", "-o", scratch / "a.gif"}) >=
        wide);
}

bool has_cjk_font() {
  const bool found = std::ranges::none_of(std::u32string_view(U"线スレ드"), [](char32_t character) {
    return lacks_glyph(character, Face::regular);
  });
  if (!found) fmt::print("SKIPPED: no font has Chinese, Japanese and Korean\n");
  return found;
}

TEST_CASE("Chinese and Japanese and Korean come from the system's fonts") {
  NEEDS(has_cjk_font());
  CHECK_FALSE(fallback_font(U'a'));
  CHECK(std::filesystem::exists(fallback_font(U'线').value().path));
  const auto picture_of = [](char32_t character) {
    return draw_glyph(character, {24, Face::bold}, 0, false).coverage;
  };
  CHECK(picture_of(U'线') != picture_of(U'ス'));
  CHECK(picture_of(U'드') != picture_of(U'\u0378'));

  NEEDS(has_program("pdftotext"));
  const Scratch scratch;
  CHECK(run_headless({"export", "--title", "线程 スレッド 스레드", "-o", scratch / "a.pdf"}).err ==
        "");
  // As in an archive, away from the settings that fontconfig was built with.
  CHECK(run(Words{"env", "FONTCONFIG_FILE=" + scratch / "none"} +
            program({"export", "--title", "线", "-o", scratch / "a.svg"}))
            .err == "");
  CHECK(mentions(run({"pdftotext", scratch / "a.pdf", "-"}).out, "线程 スレッド 스레드"));
}

TEST_CASE("a character that no font has is reported") {
  CHECK(mentions(notice_about(draw(subject_of({{"title", "a \u0378"}}), slide)), "U+0378"));
  CHECK(notice_about(draw(subject_of({{"title", "a × λ"}}), slide)) == "");
}

TEST_CASE("text without spaces wraps between characters and not before a full stop") {
  const std::string text =
      "每个线程束包含32个线程，它们（总是）一起执行__syncthreads。同じ命令です。";
  for (int most = 150; most < 400; most += 7) {
    const auto lines = wrapped(text, {16}, static_cast<float>(most));
    CHECK(fmt::to_string(fmt::join(lines, "")) == text);
    CHECK(std::ranges::any_of(lines,
                              [](const auto& line) { return mentions(line, "__syncthreads"); }));
    for (const std::string& line : lines) {
      CHECK(width(line, {16}) <= static_cast<float>(most));
      CHECK_FALSE((line.starts_with("，") || line.starts_with("。") || line.ends_with("（")));
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
