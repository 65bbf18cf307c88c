#include "guess/guess.h"

#include <algorithm>

#include "guess/defaults.h"

namespace dim3viz {
namespace {

constexpr int most_trials = 8;
constexpr std::uint64_t hurried_instructions = 30'000'000;

/// How many blocks a hurried trace has time for.
std::uint64_t affordable_blocks(const Rehearsal& rehearsal) {
  return rehearsal.finished ? hurried_instructions / (rehearsal.instructions + 1) : 0;
}

/// Errors that made-up inputs can cause in a correct kernel.
std::size_t mishaps(const Guess& guess, const Rehearsal& rehearsal) {
  return static_cast<std::size_t>(
      std::ranges::count_if(guess.trial->faults, [&](const sim::Fault& fault) {
        const Code code = fault.finding.code;
        return code == Code::out_of_bounds || code == Code::misaligned || code == Code::assertion ||
               (code == Code::budget && rehearsal.finished);
      }));
}

/// Enlarges the guessed buffers until the kernel stays inside them.
Guess with_room(Plan plan, const Defaults& defaults, Progress& progress) {
  for (int trials = 1;; ++trials) {
    Trace trial = carry_out(plan, progress);
    if (trials == most_trials || trial.blocks_run < trial.blocks_chosen ||
        !defaults.grow(plan.arguments, trial))
      return {std::move(plan), std::move(trial)};
  }
}

}  // namespace

Guess guess_plan(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                 const LaunchRequest& request, Progress& progress) {
  const sim::Program& program = module->program(kernel.symbol);
  Plan plan{std::move(module),
            &kernel,
            &program,
            request.earlier,
            static_cast<const TraceOptions&>(request),
            choose_arguments(kernel, request.arguments, request.data_size(), request.from_file)};
  for (Argument& argument : plan.arguments) {
    if (const auto held = request.held.find(argument.input.name); held != request.held.end())
      argument.held = held->second;
  }
  if (!can_launch(program, plan.options)) return {std::move(plan)};

  const Defaults defaults(plan, request.hurry, progress);
  const Rehearsal& rehearsal = defaults.rehearsal();
  // Blocks that wait for the whole grid cannot be left out.
  if (request.hurry && !program.grid_workspace)
    plan.options.most_blocks = affordable_blocks(rehearsal);
  if (std::ranges::none_of(plan.arguments, &Argument::grows)) return {std::move(plan)};

  Plan filled = plan;
  const bool has_fills = defaults.fill(filled.arguments);
  Guess telling = with_room(std::move(filled), defaults, progress);
  if (!has_fills || mishaps(telling, rehearsal) == 0) return telling;
  Guess zeros = with_room(std::move(plan), defaults, progress);
  return std::move(mishaps(zeros, rehearsal) < mishaps(telling, rehearsal) ? zeros : telling);
}

}  // namespace dim3viz
