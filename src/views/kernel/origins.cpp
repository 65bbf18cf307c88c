#include "views/kernel/origins.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "subject/replay.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

/// No other part of the figure shows a number that the user has not typed, or the host's name for a
/// buffer.
std::string_view value_to_show(const Argument& argument, const Replay* replay) {
  const bool recorded = argument.origin == Origin::recorded;
  if (argument.input.kind == ptx::Input::value && (recorded || argument.origin == Origin::guessed))
    return argument.value;
  return recorded ? host_argument(*replay, argument.input.name) : "";
}

/// The names of what has each origin.
using Origins = std::map<Origin, std::vector<std::string>>;

/// What a buffer held before makes no difference if the launch never reads it.
bool is_unread(const KernelRun& run, unsigned pass, const std::string& name) {
  if (pass >= run.records.size()) return false;
  const std::vector<TracedArray>& arrays = run.records[pass].arrays.all();
  const auto array = std::ranges::find(arrays, name, &TracedArray::name);
  return array != arrays.end() &&
         run.records[pass].summaries[static_cast<std::size_t>(array - arrays.begin())].is_output();
}

Origins origins_of(const KernelRun& run, unsigned index) {
  const KernelPass& pass = run.passes[index];
  Origins names{{pass.launch_origin, {"launch"}}};
  Origins sizes, fills;
  for (const Argument& argument : pass.arguments) {
    if (argument.value.empty()) continue;
    const std::string name = fmt::format("{:.24}", argument.input.name);
    const Origin size = argument.size_origin(), fill = argument.fill_origin();
    if (size != fill && (size == Origin::guessed || !is_unread(run, index, argument.input.name))) {
      sizes[size].push_back(name);
      fills[fill].push_back(name);
    } else {
      const std::string_view value = value_to_show(argument, run.question.code->replay.get());
      names[size].push_back(value.empty() ? name : fmt::format("{}={:.24}", name, value));
    }
  }
  for (auto [part, lists] : {std::pair{"size of ", sizes}, {"values of ", fills}}) {
    for (auto& [origin, list] : lists) {
      list.front().insert(0, part);
      std::ranges::copy(list, std::back_inserter(names[origin]));
    }
  }
  return names;
}

std::string origins_text(const KernelRun& run, Origins names, std::size_t most_names) {
  constexpr std::array labels{"Given", "From the file", "From earlier launches", "Guessed",
                              "Recorded"};
  std::string text;
  for (auto& [origin, list] : names) {
    if (const std::size_t count = list.size(); count > most_names) {
      list.resize(most_names - 1);
      list.push_back(fmt::format("{} more", count - list.size()));
    }
    text += fmt::format("{}: {} · ", labels.at(static_cast<std::size_t>(origin)),
                        fmt::join(list, ", "));
  }
  const auto& replay = run.question.code->replay;
  return text + (replay ? launch_name(*replay) : "main did not run");
}

}  // namespace

std::string all_origins(const KernelRun& run, unsigned pass) {
  return origins_text(run, origins_of(run, pass), 24);
}

std::string brief_origins(const KernelRun& run, unsigned pass, Font font, float most) {
  Origins names = origins_of(run, pass);
  std::erase_if(names, [&](const auto& each) {
    // What the user changes in a replay is no longer the program's.
    const bool departs = each.first == Origin::given && run.question.code->replay;
    return each.first != Origin::guessed && each.first != Origin::recorded && !departs;
  });
  for (std::size_t most_names = 8;; --most_names) {
    const std::string text = origins_text(run, names, most_names);
    if (most_names == 2 || width(text, font) <= most) return shortened(text, font, most);
  }
}

void add_sample_warning(Page& page, const KernelRun& run) {
  const KernelPass& last = run.passes.back();
  if (!last.shortfall) return;
  Paragraph words(page.remaining().size().x);
  words.append(fmt::format("This is a sample of {} of the {}. The others are not checked.",
                           grouped(last.trace.blocks_chosen),
                           counted(last.options.launch.blocks(), "block")),
               {16, Face::bold}, page.style().warning);
  words.add_to(page, page.set_aside(page.take_top(words.height() + 6)).min);
}

}  // namespace dim3viz
