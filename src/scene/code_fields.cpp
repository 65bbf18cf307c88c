// The fields that say which kernel runs, and how. Several views use them.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include <set>
#include "base/pattern.h"
#include "base/text.h"
#include "compile/puzzles.h"
#include "launch/call.h"
#include "launch/notation.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

using Text = std::string_view;
using List = std::vector<std::string>;

constexpr std::size_t most_items = 255;

/// Its lines, without the blank ones.
List items_of(Text text) {
  List items;
  for (const Text line : lines_of(text)) {
    if (const Text item = trimmed(line); !item.empty()) items.emplace_back(item);
  }
  if (items.size() > most_items)
    throw std::invalid_argument(
        fmt::format("there are {} of them. Give up to {}.", items.size(), most_items));
  return items;
}

bool is_none(const std::string& item) { return folded(item) == "none"; }

template <class Member, class Parse>
Typed list(Text notation, Member member, Parse parse) {
  return {notation, [=](Scene& s, Text text) { parse(member(s), items_of(text)); },
          [=](const Scene& s) { return fmt::to_string(fmt::join(member(s), "\n")); }, true};
}

/// Each replaces the one of its name, so that an option changes a saved scene's and keeps the rest.
void merge_named(List& held, const List& items) {
  for (const std::string& item : items) {
    std::erase_if(held, [&](const std::string& old) {
      return is_none(item) || setting_name(old) == setting_name(item);
    });
    if (!is_none(item)) held.push_back(item);
  }
}

void replace_all(List& held, const List& items) {
  held = items;
  std::erase_if(held, is_none);
}

void replace_calls(List& held, const List& items) {
  replace_all(held, items);
  for (const std::string& item : held) {
    if (std::ranges::any_of(parse_call(item).arguments,
                            [](Text value) { return value.find('@') != Text::npos; }))
      throw std::invalid_argument("only the first launch reads files. Give @FILE with --arg.");
  }
}

void replace_swaps(List& held, const List& items) {
  replace_all(held, items);
  for (std::string& item : held) {
    const List names = words(item, ",");
    if (names.size() < 2) {
      throw std::invalid_argument(fmt::format(
          "{} does not name two buffers. Write them as in,out or before,now,next.", excerpt(item)));
    }
    item = fmt::to_string(fmt::join(names, ","));
  }
}

void parse_repeat(Scene& scene, Text text) {
  const unsigned steps = parse_unsigned(text);
  if (steps < 1 || steps > most_repeats) {
    throw std::invalid_argument(
        fmt::format("{} is out of range. Use 1 to {}.", steps, grouped(most_repeats)));
  }
  scene.kernel.call.repeat = steps > 1 ? steps : 0;
}

void parse_mode(Scene& scene, Text text) {
  const std::string name = folded(text);
  if (name != "written" && name != "optimised" && name != "optimized")
    throw std::invalid_argument(
        fmt::format("\"{}\" is not a mode. Use written or optimised.", text));
  scene.kernel.source.mode = name == "written" ? Mode::written : Mode::optimised;
}

void parse_standard(Scene& scene, Text text) {
  static const Pattern standard(R"((?:c\+\+|gnu\+\+)?(03|11|14|17|20))");
  const std::string name = folded(text);
  const auto match = name.size() < 20 ? standard.match(name) : std::nullopt;
  if (!match && name != "auto") {
    throw std::invalid_argument(fmt::format(
        "{} is not a standard that nvcc takes. Use c++03, c++11, c++14, c++17, c++20 or auto.",
        excerpt(text)));
  }
  scene.kernel.source.standard = match ? "c++" + (*match)[1] : "";
}

void parse_target(Scene& scene, Text text) {
  const std::string name = folded(text);
  std::string& target = scene.kernel.source.target;
  // The last three are nvcc's, and each gives code that suits the GPU.
  if (name == "auto" || name == "native" || name == "all" || name == "all-major") {
    target.clear();
    return;
  }
  target = parse_arch(name).name();
  if (name.ends_with('a') || name.ends_with('f')) target += name.back();
}

void parse_lines_off(Scene& scene, Text text) {
  std::set<unsigned> lines;
  if (folded(text) != "none") {
    for (const std::string& item : words(text, ",")) lines.insert(parse_unsigned(item));
  }
  if (lines.contains(0)) throw std::invalid_argument("lines are counted from 1.");
  scene.kernel.source.off.assign(lines.begin(), lines.end());
}

void parse_against(Scene& scene, Text text) {
  Reference& reference = scene.kernel.reference;
  reference.source = {.file = folded(text) == "none" ? "" : text};
  if (!reference.source.file.empty()) reference.puzzle.clear();
}

void parse_puzzle(Scene& scene, Text text) {
  Reference& reference = scene.kernel.reference;
  if (folded(text) == "none") return reference.puzzle.clear();
  reference = {.puzzle = std::string(find_puzzle(text).name)};
}

std::string or_none(const std::string& text) { return text.empty() ? "none" : text; }

std::string or_auto(const std::string& text) { return text.empty() ? "auto" : text; }

}  // namespace

std::vector<Field> code_fields() {
  return {
      {"example", "Example", Section::custom,
       "Run a built-in kernel file; `trace --list` names them",
       Typed{"NAME", [](Scene& s, Text t) { show_kernel(s, {.example = folded(t)}); },
             [](const Scene& s) { return s.kernel.source.example; }}},
      {"source", "Source", Section::custom, "Run a kernel of this .cu or .ptx file",
       Typed{"FILE", [](Scene& s, Text t) { show_kernel(s, {.file = t}); },
             [](const Scene& s) { return s.kernel.source.file.string(); }}},
  };
}

std::vector<Field> call_fields() {
  const auto always = [](const Scene&) { return true; };
  return {
      {"kernel", "Kernel", Section::custom, "Which kernel: name, or name<float, 8>",
       Typed{"NAME", [](Scene& s, Text t) { s.kernel.call.name = trimmed(t); },
             [](const Scene& s) { return s.kernel.call.name; }}},
      {"mode", "Mode", Section::custom,
       "Trace the code as it is written, or as it is compiled for speed",
       Typed{"written|optimised", parse_mode,
             [](const Scene& s) { return std::string(name_of(s.kernel.source.mode)); }}},
      {"std", "Standard", Section::custom,
       "The C++ standard; also -std=c++17 (default: nvcc's, unless the file needs C++20)",
       Typed{"c++17|c++20|auto", parse_standard,
             [](const Scene& s) { return or_auto(s.kernel.source.standard); }}},
      {"compile-for", "Compiled for", Section::custom,
       "The architecture that the code is compiled for; also -arch=sm_80 (default: the GPU's)",
       Typed{"NAME", parse_target, [](const Scene& s) { return or_auto(s.kernel.source.target); }}},
      {"include", "Headers", Section::custom, "A folder of headers",
       list("DIR", MEMBER(kernel.source.include_folders), replace_all), always, 'I'},
      {"define", "Macros", Section::custom, "A macro, which overrides the file's own",
       list("NAME[=VALUE]", MEMBER(kernel.source.definitions), merge_named), always, 'D'},
      {"off", "Lines switched off", Section::custom,
       "Lines of the source to leave out, such as 12,15, or none",
       Typed{"LINES", parse_lines_off,
             [](const Scene& s) {
               const auto& off = s.kernel.source.off;
               return off.empty() ? "none" : fmt::to_string(fmt::join(off, ","));
             }}},
      {"arg", "Arguments", Section::custom,
       "A number; a buffer's size with :zeros, :ones, :iota, :modK or :random; [3,1,4]; or @FILE",
       list("NAME=VALUE", MEMBER(kernel.call.arguments), merge_named)},
      {"then", "Later launches", Section::custom,
       "A later launch over the same buffers: 'add<<<4, 64>>>(out, sums)'",
       list("LAUNCH", MEMBER(kernel.call.then), replace_calls)},
      {"repeat", "Steps", Section::custom,
       "Launch so many times, and exchange the input and the output in between",
       Typed{"N", parse_repeat,
             [](const Scene& s) { return std::to_string(s.kernel.call.steps()); }}},
      {"swap", "Buffers that rotate", Section::custom,
       "With --repeat, each of these buffers gets the next one's contents between two steps",
       list("A,B[,C]", MEMBER(kernel.call.swaps), replace_swaps)},
      {"feed", "Runs on", Section::custom,
       "Whether the kernel is run on the volume or the picture. Naming both sets this",
       choice(MEMBER(kernel.feed),
              {{"none", "Its own arguments"}, {"volume", "The volume"}, {"photo", "The photo"}})},
      {"live", "Live on the GPU", Section::custom,
       "A window that a GPU draws also runs a volume's steps there, and times them",
       Toggle{MEMBER(kernel.live)}},
      {"against", "Compare with", Section::custom,
       "A reference kernel's file, which is run on the same inputs; or none",
       Typed{"FILE", parse_against,
             [](const Scene& s) { return or_none(s.kernel.reference.source.file); }}},
      {"against-kernel", "Its kernel", Section::custom,
       "Which of the reference's kernels (default: the one with the same name or parameters)",
       Typed{"NAME", [](Scene& s, Text t) { s.kernel.reference.kernel = trimmed(t); },
             [](const Scene& s) { return s.kernel.reference.kernel; }}},
      {"tolerance", "Tolerance", Section::custom,
       "How far a floating-point output may be from the reference's, as a fraction of it (default: "
       "by its type)",
       Typed{"X|auto",
             [](Scene& s, Text t) {
               s.kernel.reference.tolerance =
                   folded(t) == "auto" ? std::nullopt : std::optional(parse_real(t, 0, 1));
             },
             [](const Scene& s) {
               const auto& tolerance = s.kernel.reference.tolerance;
               return tolerance ? fmt::to_string(*tolerance) : "auto";
             }}},
      {"puzzle", "Puzzle", Section::custom,
       "Check the kernel as an answer to a puzzle that `dim3viz puzzles` lists. With no FILE, open "
       "your own answer",
       Typed{"NAME", parse_puzzle,
             [](const Scene& s) { return or_none(s.kernel.reference.puzzle); }}},
      {"carry", "Include the source", Section::custom,
       "A saved scene, picture or lesson includes the kernel's source and own headers",
       Toggle{MEMBER(kernel.carry)}},
      {"buffer", "Buffer", Section::custom,
       "The array that --element is in, or that the volume view shows (default: the output)",
       Typed{"NAME", [](Scene& s, Text t) { s.kernel.buffer = trimmed(t); },
             [](const Scene& s) { return s.kernel.buffer; }}},
      {"from-kernel", "From the kernel", Section::custom, "The volume view shows --buffer",
       Toggle{MEMBER(source.from_kernel)}},
      {"rival", "Rivals", Section::custom,
       "Another launch for the roofline or the time: 'tiled' or 'tiled<<<4, 64>>>'",
       list("LAUNCH", MEMBER(kernel.rivals), replace_calls)},
      {"all-blocks", "Run every block", Section::custom, "Run every block, however long that takes",
       Toggle{MEMBER(kernel.call.all_blocks)}},
      {"budget", "Budget", Section::custom,
       "A block that runs more warp instructions than this is taken to be in an endless loop",
       Typed{"N",
             [](Scene& s, Text t) {
               s.kernel.call.budget = static_cast<std::uint64_t>(parse_real(t, 1, 1e18));
             },
             [](const Scene& s) { return std::to_string(s.kernel.call.budget); }}},
      {"on-gpu", "Run on GPU", Section::custom,
       "Also run the kernel on the GPU, time it and compare the outputs",
       Toggle{MEMBER(kernel.on_gpu)}},
  };
}

}  // namespace dim3viz
