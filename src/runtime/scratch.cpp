#include "runtime/scratch.h"

#include "runtime/context.h"

namespace dim3viz::runtime {
namespace {

struct KeptScratch {
  std::optional<unsigned> region;
  recorded::Place place;

  void drop(sim::Memory& memory) {
    if (region) memory.remove(*region);
    region.reset();
  }
};

}  // namespace

bool keep_scratch(Context& context, const Allocation& allocation) {
  if (allocation.buffer.kind != recorded::Buffer::device || allocation.made.direct ||
      context.site.direct || allocation.made.place != context.site.place)
    return false;
  auto& kept = context.part<KeptScratch>();
  kept.drop(context.device.memory);
  kept = {allocation.region, context.site.place};
  return true;
}

std::optional<unsigned> reuse_scratch(Context& context, const recorded::Buffer& buffer) {
  auto& kept = context.part<KeptScratch>();
  sim::Memory& memory = context.device.memory;
  if (!kept.region || buffer.kind != recorded::Buffer::device || context.site.direct ||
      kept.place != context.site.place || memory.regions()[*kept.region].size != buffer.bytes)
    return std::nullopt;
  std::ranges::fill(memory.bytes(*kept.region), std::byte{});
  memory.rename(*kept.region, buffer.name, 0);
  return std::exchange(kept.region, std::nullopt);
}

void drop_scratch(Context& context, const recorded::Place& launch) {
  auto& kept = context.part<KeptScratch>();
  if (kept.place != launch) kept.drop(context.device.memory);
}

}  // namespace dim3viz::runtime
