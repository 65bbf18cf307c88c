#include "runtime/results.h"

#include <fmt/format.h>

#include "runtime/context.h"

namespace dim3viz::runtime {

void Results::kernel_used(const Allocation& allocation, const Touched& touched, const Site& launch,
                          const std::string& kernel) {
  // The host reads shared memory without a call.
  if (allocation.host_can_use()) return;
  Fate& fate = fates_[allocation.region];
  if (!fate.copied_back)
    fate = {.unread = touched.all_written(), .launch = launch, .kernel = kernel};
}

void Results::copied_from(const Allocation& allocation) {
  const auto found = fates_.find(allocation.region);
  if (found != fates_.end() && !found->second.overwriter) found->second = {.copied_back = true};
}

void Results::copied_to(const Allocation& allocation, const ByteSet& bytes, const Site& copy,
                        std::optional<unsigned> event) {
  const auto found = fates_.find(allocation.region);
  if (found == fates_.end()) return;
  Fate& fate = found->second;
  if (fate.overwriter || !copy.direct || !fate.unread.first_in_common(bytes)) return;
  fate.overwriter = copy;
  fate.event = event;
}

void Results::close(Context& context, const Allocation& allocation) {
  const auto entry = fates_.extract(allocation.region);
  if (!entry || !entry.mapped().overwriter) return;
  const Fate& fate = entry.mapped();
  const Site& copy = *fate.overwriter;
  std::vector<Finding::Related> places = history_of(allocation);
  places.insert(places.begin(), related(fate.launch.place, "the launch"));
  context.log.report_late(
      {Severity::warning, Code::lost_result,
       fmt::format("At {}, {} overwrites what the kernel {} has just written to {}, and those "
                   "results are never read.",
                   short_name(copy.place), copy.call, fate.kernel, allocation.buffer.name),
       fmt::format("The destination comes first. To fetch the results, write cudaMemcpy(host, {}, "
                   "bytes, cudaMemcpyDeviceToHost).",
                   allocation.buffer.name),
       copy.place.file, copy.place.line, std::move(places)},
      fate.event);
}

}  // namespace dim3viz::runtime
