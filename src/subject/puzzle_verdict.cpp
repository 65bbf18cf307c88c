#include "subject/puzzle_verdict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"
#include "subject/reference.h"
#include "subject/verdict.h"

namespace dim3viz {
namespace {

bool is_as_set(const KernelRun& own, const KernelStart& start) {
  const KernelPass& pass = own.passes.front();
  const Launch& launch = pass.options.launch;
  const auto is_kept = [&](const std::string& stated) {
    const Argument& argument = argument_named(pass.arguments, setting_name(stated));
    const std::string value = stated.substr(stated.find('=') + 1);
    // A buffer that is given only its size may have been filled since.
    return argument.value == value ||
           (argument.lacks_fill && PointerValue(argument.value).size() == value);
  };
  return own.passes.size() == 1 && launch.grid == start.launch.grid &&
         launch.block == start.launch.block && std::ranges::all_of(start.arguments, is_kept);
}

void add_costs(const Puzzle& puzzle, Comparison& result) {
  const auto limit = [&](std::uint64_t own, std::uint64_t most, const char* cost) {
    if (own <= most) return;
    result.findings.push_back(
        {Severity::error, Code::too_costly,
         fmt::format("The outputs are right, but the kernel has {}, and the puzzle allows {}.",
                     counted(own, cost), most == 0 ? "none" : grouped(most)),
         std::string(puzzle.hint)});
  };
  if (puzzle.most_sectors) limit(result.own_costs.sectors, *puzzle.most_sectors, "global sector");
  if (puzzle.forbids_conflicts) limit(result.own_costs.conflicts, 0, "bank conflict");
}

}  // namespace

void judge_puzzle(const Puzzle& puzzle, const LoadedCode& answer, Comparison& result) {
  const auto is_flaw = [](const Finding& finding) {
    return finding.severity == Severity::error || finding.code == Code::uninitialised ||
           finding.code == Code::past_the_data;
  };
  const KernelStart start =
      borrowed_start(*result.own->passes.front().kernel, answer, "").value_or(KernelStart{});
  if (!is_as_set(*result.own, start)) {
    result.summary = fmt::format(
        "Not judged: the puzzle's launch has a grid of {}, blocks of {} and its own arguments. {}",
        shape(Size3(start.launch.grid)), shape(Size3(start.launch.block)), result.summary);
    return;
  }
  const bool right = result.compared && result.findings.empty() &&
                     std::ranges::none_of(findings_of(*result.own, {}), is_flaw);
  if (right) add_costs(puzzle, result);
  result.solved = right && result.findings.empty();
  result.summary = (result.solved ? "Solved. " : "Not solved yet. ") + result.summary;
}

}  // namespace dim3viz
