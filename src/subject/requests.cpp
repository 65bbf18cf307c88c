#include "subject/requests.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "launch/access.h"

namespace dim3viz {
namespace {

/// The memory view shows one array, so lanes that use another than the first lane's are left out.
Request request_to_one_array(const sim::Access& access, const sim::Memory& memory) {
  Request request = request_of(access, memory);
  if (access.space == sim::Space::shared) return request;
  for (const unsigned lane : sim::Lanes{access.lanes}) {
    request.address[lane] = access.offsets[lane];
    if (access.regions[lane] != access.regions[sim::first_of(access.lanes)])
      request.lanes &= ~sim::bit(lane);
  }
  return request;
}

/// The kernel's own type if the view has it, else any that is fetched in one piece of this size.
const ElementType& type_for(const sim::Access& access, const KernelPass& pass) {
  const TracedArrays arrays(*pass.kernel, pass.trace.state);
  const auto array = arrays.of_region(access.regions[sim::first_of(access.lanes)]);
  const ElementType* chosen = nullptr;
  for (const ElementType& type : element_types) {
    if (type.size != access.size || type.load != access.size) continue;
    if (chosen == nullptr || (array && type.name == arrays[*array].element.name)) chosen = &type;
  }
  return chosen != nullptr ? *chosen : element_types.front();
}

}  // namespace

WorstRequest judge_request(const sim::Access& access, const sim::Memory& memory) {
  const Request request = request_to_one_array(access, memory);
  if (access.space == sim::Space::shared && access.size <= 16) {
    const BankService service = serve_from_banks(request);
    return {&access, service.wavefronts, service.phases};
  }
  const auto bytes =
      static_cast<unsigned>(touched({&request, 1}, access.size).size()) * access.size;
  return {&access, sectors_of(request), ceil_div(bytes, sector_bytes)};
}

FieldValues open_in_memory_view(const sim::Access& access, const KernelPass& pass) {
  const sim::Memory& memory = pass.trace.state.device.memory;
  const Request request = request_to_one_array(access, memory);
  const ElementType& type = type_for(access, pass);
  std::vector<std::string> lanes(warp_size, "-");
  for (const unsigned lane : sim::Lanes{request.lanes})
    lanes[lane] = std::to_string(request.address[lane] / type.size);
  const std::string& array = memory.regions()[access.regions[sim::first_of(access.lanes)]].name;
  return {{"view", "memory"},
          {"memory", access.space == sim::Space::shared ? "banks" : "coalescing"},
          {"type", std::string(type.name)},
          {"padding", "0"},
          {"lanes", fmt::to_string(fmt::join(lanes, ","))},
          {"pairs", request.may_pair ? "true" : "false"},
          {"origin", fmt::format("Warp {} {} {:.40} at {:.60}", access.warp,
                                 access.kind == sim::Access::load ? "reads" : "writes", array,
                                 pass.program->place(access.line))}};
}

}  // namespace dim3viz
