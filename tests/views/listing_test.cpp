#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/kernel/listing.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

/// What the links of a figure answer in their middles.
std::vector<Link::Target> link_targets(const Subject& subject) {
  std::vector<Link::Target> targets;
  for (const Link& link : draw(subject, {1280, 720}).links) {
    if (auto target = link.at(link.box.centre())) targets.push_back(std::move(*target));
  }
  return targets;
}

std::optional<Link::Target> hinted(const Subject& subject, std::string_view start) {
  for (const Link::Target& target : link_targets(subject)) {
    if (target.hint.starts_with(start)) return target;
  }
  return std::nullopt;
}

std::string words_drawn(const Subject& subject) { return words_of(draw(subject, {1280, 720})); }

Subject tiled_example(FieldValues values) {
  values.insert({{"example", "matmul"}, {"kernel", "matmul_tiled"}});
  return kernel_subject(values);
}

TEST_CASE("syntax has colours that can be read on every kind of line") {
  for (const Theme theme : {Theme::light, Theme::dark}) {
    const Style& style = style_of(theme);
    for (const Syntax syntax :
         {Syntax::name, Syntax::keyword, Syntax::built_in, Syntax::literal, Syntax::comment}) {
      for (const Colour under :
           {style.background, style.surface, style.error_surface, style.warning_surface,
            mix(style.background, style.accent, 0.22F), mix(style.background, style.error, 0.22F),
            mix(style.background, style.warning, 0.22F)})
        CHECK(contrast(colour_of(syntax, style), under) >= 4.5F);
    }
  }
}

TEST_CASE("syntax is told apart across lines, whatever their ends") {
  const auto lines = code_lines(
      "\xef\xbb\xbf#define N 4 // if\r\n/* int\r\nfor */\tint x = "
      "f(\"//\",\r\n\tthreadIdx.x);\r\n");
  REQUIRE(lines.size() == 4);
  const auto kinds = [&](std::size_t line) {
    std::string letters;
    for (std::size_t i = 0; i < lines[line].text.size(); ++i)
      letters +=
          lines[line].text[i] == ' ' ? ' ' : ".nkblc"[static_cast<int>(lines[line].kinds[i])];
    return letters;
  };
  CHECK(kinds(0) == "kkkkkkk n l cc cc");
  CHECK(kinds(1) == "cc ccc");
  CHECK(kinds(2) == "ccc cc  kkk n . n.llll.");
  CHECK(kinds(3) == "bbbbbbbbb.n..");
  CHECK(lines[3].indent == 4);
  CHECK(lines[3].continues);
  CHECK_FALSE(lines[2].continues);
}

TEST_CASE("syntax is wrapped without losing or breaking a word") {
  constexpr Font font{14, Face::mono};
  constexpr std::array parts{"threadIdx", "sum", "1.5f", "(", ")", "[",
                             "]",         " ",   " ",    "+", ",", "<="};
  Random random(151);
  for (int round = 0; round < 300; ++round) {
    std::string text = "x";
    for (unsigned i = random.between(1, 40); i > 0; --i) {
      const std::string_view part = parts.at(random.between(0, parts.size() - 1));
      if (std::isalnum(text.back()) != 0 && std::isalnum(part[0]) != 0) text += '*';
      text += part;
    }
    CAPTURE(text);
    const CodeLine line = code_lines(text).at(0);
    const auto room = static_cast<float>(random.between(110, 400));
    std::size_t done = 0;
    for (const CodePiece& piece : wrap_code(line, font, room, 17)) {
      CHECK(line.text.find_first_not_of(' ', done) == piece.begin);
      CHECK(width(line.text.substr(piece.begin, piece.end - piece.begin), font) <=
            room - (done > 0 ? 17 : 0) + 0.01F);
      done = piece.end;
      if (done < line.text.size() && line.kinds[done] != Syntax::plain && line.text[done] != ' ')
        CHECK(line.kinds[done] != line.kinds[done - 1]);
    }
    CHECK(done == line.text.size());
  }
}

TEST_CASE("the listing scrolls only when it must, and then to a statement") {
  const std::vector<CodeLine> code = code_lines("a;\nb(1,\n2);\nc;\nd;\ne;\nf;\ng;\nh;\ni;");
  std::vector<ListedLine> lines;
  lines.reserve(code.size());
  for (unsigned number = 1; const CodeLine& each : code) {
    lines.push_back({{1, number}, number, each});
    ++number;
  }
  const ListingLayout layout(lines, {400, 4 * 19});
  REQUIRE(layout.shown == 4);
  const std::vector<unsigned> visits{1, 3, 4, 6, 7, 8, 5, 6, 7, 8, 5, 10};
  std::vector<std::size_t> firsts;
  firsts.reserve(visits.size());
  for (std::size_t now = 0; now < visits.size(); ++now)
    firsts.push_back(layout.first_row(visits, now));
  CHECK(firsts == std::vector<std::size_t>{0, 0, 0, 4, 4, 4, 4, 4, 4, 4, 4, 6});
  CHECK(layout.first_row({3, 5}, 0) == 1);
  CHECK(layout.first_row({4, 6}, 0) == 3);
}

TEST_CASE("the listing and the thread's card hold still through the timeline") {
  for (const char* variable : {"none", "sum"}) {
    Subject subject = tiled_example({{"select", "1,0:1,2"}, {"variable", variable}});
    std::set<std::pair<float, float>> cards;
    std::set<float> sizes;
    for (unsigned step = 0; step <= playback_track(*subject.run).last; ++step) {
      subject.scene.kernel.step = step;
      const Figure figure = draw(subject, {1280, 720});
      CHECK(first_fault(figure) == "");
      for (const Figure::Item& item : figure.items) {
        const auto* text = std::get_if<Text>(&item.primitive);
        if (text == nullptr) continue;
        if (text->text.starts_with("Thread (1, 2)")) cards.emplace(text->pen.x, text->pen.y);
        if (text->text == "__syncthreads") sizes.insert(text->font.size);
      }
    }
    CHECK(cards.size() == 1);
    CHECK(sizes.size() == 1);
  }
}

TEST_CASE("the listing tells a variable's value, and a click shows it in every thread") {
  const Subject subject = tiled_example({{"select", "1,0:1,2"}});
  const unsigned tile = subject.launch.block.x;
  const auto target = hinted(subject, fmt::format("col = {}\n", tile + 1));
  REQUIRE(target);
  CHECK(target->changes == FieldValues{{"variable", "col"}});
  CHECK(hinted(subject, "k is no longer in scope"));
  CHECK(hinted(tiled_example({{"select", "1,0:1,2"}, {"step", "0"}}), "col is not in scope"));

  const Subject across = tiled_example({{"select", "1,0:1,2"}, {"variable", "col"}});
  const auto cell = hinted(across, fmt::format("col = {} in thread", tile + tile / 2));
  REQUIRE(cell);
  CHECK(cell->changes.contains("select"));

  CHECK(hinted(tiled_example({}), "Select a thread to see its sum"));
  CHECK(variable_log(tiled_example({}).run->passes[0].trace) == nullptr);
  CHECK(mentions(words_drawn(tiled_example({{"variable", "total"}})), "no variable \"total\""));
  CHECK(mentions(words_drawn(tiled_example({{"select", "0:1"}, {"mode", "optimised"}})),
                 "Optimised code has no named variables"));
}

TEST_CASE("the listing keeps a line that is off, and a click on a number switches one") {
  Subject subject = kernel_subject({{"example", "saxpy"}});
  const auto first = hinted(subject, "Click to switch line");
  REQUIRE(first);
  const std::string number = first->changes.at("off");
  CHECK(first->hint.starts_with(fmt::format("Click to switch line {} off", number)));

  subject.scene.kernel.source.off = {1};
  CHECK(hinted(subject, "Click to switch line")->changes.at("off") == "1," + number);
  const auto back = hinted(subject, "Line 1 is switched off");
  REQUIRE(back);
  CHECK(back->changes == FieldValues{{"off", "none"}});
}

TEST_CASE("the listing and a variable's figure are legible for any block and page") {
  Random random(152);
  const Subject first = kernel_subject({{"example", "saxpy"}});
  for (int round = 0; round < 40; ++round) {
    const Dim3 block = random.chance() ? random.size({1024, 1, 1}) : random.size({16, 16, 4});
    FieldValues values{{"example", "saxpy"},
                       {"grid", "2"},
                       {"block", fmt::format("{},{},{}", block.x, block.y, block.z)},
                       {"variable", std::array{"i", "a", "x", "missing"}.at(random.between(0, 3))},
                       {"step", std::to_string(random.between(0, 6))}};
    if (random.chance()) values["select"] = fmt::format("1:{}", block.x - 1);
    if (random.between(0, 3) == 0) values["beside"] = "--variable n";
    const glm::ivec2 size(random.between(800, 1400), random.between(600, 800));
    std::string options = fmt::format("--size {}x{}", size.x, size.y);
    for (const auto& [name, value] : values) options += fmt::format(" --{} '{}'", name, value);
    CAPTURE(options);
    CHECK(first_fault(draw(kernel_subject(values, first.stock), size)) == "");
  }
}

}  // namespace
}  // namespace dim3viz::test
