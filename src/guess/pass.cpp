#include "guess/pass.h"

#include "guess/advice.h"
#include "guess/defaults.h"
#include "guess/uncovered.h"

namespace dim3viz {
namespace {

constexpr int most_trials = 8;

/// A buffer whose fill alone is stated still takes its size.
void take_suggestion(Argument& argument, const Argument& suggestion) {
  if (argument.origin == Origin::guessed) {
    argument = {argument.input, suggestion.value, suggestion.origin};
  } else if (PointerValue value(argument.value);
             argument.grows && value.offset == 0 && !suggestion.value.starts_with('@')) {
    value.buffer.replace(0, value.size().size(), PointerValue(suggestion.value).size());
    argument.value = value.text();
    argument.grows = false;
  }
  if (argument.value == suggestion.value) argument.supplied = suggestion.supplied;
}

Plan first_plan(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                const LaunchRequest& request) {
  const sim::Program& program = module->program(kernel.symbol);
  Plan plan{std::move(module),
            &kernel,
            &program,
            request.real != nullptr ? &request.real->device : request.earlier,
            static_cast<const TraceOptions&>(request),
            choose_arguments(kernel, request.arguments, request.data_size(), request.from_file),
            request.launch_origin,
            request.real};
  for (Argument& argument : plan.arguments) {
    const std::string& name = argument.input.name;
    for (const Argument& suggestion : request.suggested) {
      if (suggestion.input.name == name) take_suggestion(argument, suggestion);
    }
    if (const auto held = request.held.find(name); held != request.held.end()) {
      argument.held = held->second;
      argument.lacks_fill = false;
    }
    if ((argument.held && !argument.value.empty()) || request.inherited.contains(name))
      argument.origin = Origin::earlier;
  }
  if (plan.real != nullptr) {
    take_real_arguments(plan.arguments, *plan.real, program,
                        *plan.module->function_named(kernel.symbol));
  }
  return plan;
}

/// A launch is checked by its number of threads, which says nothing of a kernel that has run.
void replace_coverage(std::vector<Finding>& findings, const std::optional<Finding>& uncovered) {
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.code == Code::uncovered || (finding.code == Code::swapped_axes && !uncovered);
  });
  if (uncovered) findings.push_back(*uncovered);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
}

}  // namespace

KernelPass trace_kernel(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                        const LaunchRequest& request, Progress& progress) {
  KernelPass pass{first_plan(std::move(module), kernel, request), {}, request.effort};
  Trace& trace = pass.trace;
  if (!can_launch(*pass.program, pass.options)) {
    trace = carry_out(pass, progress);
    return pass;
  }

  Rig rig(progress);
  Defaults defaults(pass, rig);
  const CoverageCheck coverage(pass, defaults.rehearsal(), rig);
  pass.shortfall = choose_sample(pass, pass.effort, defaults.rehearsal(), rig);
  // It runs again only if a block that was not rehearsed proves a guess wrong.
  for (int trials = 1;; ++trials) {
    trace = trace_launch(*pass.program, [&] { return rig.take(pass); }, pass.options, progress);
    if (trials == most_trials || !defaults.revise(pass, trace)) break;
    trace = {};
  }

  replace_coverage(trace.launch_findings, coverage.verdict(pass, trace));
  defaults.ask_for_sizes(pass, trace);
  suggest_offsets(pass, trace);
  suggest_sizeof(pass, trace);
  warn_of_unset_variables(pass, trace);
  pass.remarks = defaults.rehearsal().bank_conflicts;
  return pass;
}

}  // namespace dim3viz
