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

std::string list_origins(const KernelPass& pass, const Replay* replay, std::size_t most_names) {
  std::map<Origin, std::vector<std::string>> names{{pass.launch_origin, {"launch"}}};
  for (const Argument& argument : pass.arguments) {
    if (argument.value.empty()) continue;
    const std::string name = fmt::format("{:.24}", argument.input.name);
    const Origin size = argument.size_origin(), fill = argument.fill_origin();
    if (size != fill) {
      names[size].push_back("size of " + name);
      names[fill].push_back("values of " + name);
    } else {
      const std::string_view value = value_to_show(argument, replay);
      names[size].push_back(value.empty() ? name : fmt::format("{}={:.24}", name, value));
    }
  }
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
  return text + (replay != nullptr ? launch_name(*replay) : "main did not run");
}

}  // namespace

std::string origins_text(const Page& page, const KernelRun& run, const KernelPass& pass) {
  const std::size_t most_lines = page.narrow() ? 2 : 1;
  for (std::size_t most_names = 12;; --most_names) {
    std::string text = list_origins(pass, run.question.code->replay.get(), most_names);
    if (most_names == 2 ||
        wrapped(text, {smallest_text}, page.remaining().size().x).size() <= most_lines)
      return text;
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
  words.add_to(page, page.take_top(words.height() + 6).min);
}

}  // namespace dim3viz
