#include "runtime/work.h"

#include "runtime/context.h"
#include "runtime/launches.h"
#include "runtime/transfers.h"

namespace dim3viz::runtime {

void perform(Context& context, const Work& work, const Turn& turn) {
  // A GPU does nothing more after a kernel's fault.
  if (context.fault != cudaSuccess) return context.time.complete(turn, std::nullopt);
  context.hazards.expose();
  try {
    if (const auto* kernel = std::get_if<KernelWork>(&work.job)) {
      perform_launch(context, work.site, *kernel, turn);
    } else if (const auto* copy = std::get_if<CopyWork>(&work.job)) {
      perform_copy(context, work.site, *copy, turn);
    } else {
      perform_fill(context, work.site, std::get<FillWork>(work.job), turn);
    }
  } catch (const Failure&) {
    context.time.complete(turn, std::nullopt);
    context.hazards.protect();
    throw;
  }
  context.hazards.protect();
}

}  // namespace dim3viz::runtime
