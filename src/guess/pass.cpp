#include "guess/pass.h"

#include "guess/advice.h"

namespace dim3viz {

KernelPass trace_kernel(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                        const LaunchRequest& request, Progress& progress) {
  auto [plan, trial] = guess_plan(std::move(module), kernel, request, progress);
  Trace trace = trial ? std::move(*trial) : carry_out(plan, progress);
  suggest_offsets(plan, trace);
  warn_of_unset_variables(plan, trace);
  return {std::move(plan), std::move(trace), request.hurry};
}

}  // namespace dim3viz
