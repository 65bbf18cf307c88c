#include "on_gpu/portable.h"

#include <cstring>

namespace dim3viz {
namespace {

/// Of the simulated device's memory, or of one of its functions.
bool holds_an_address(std::span<const std::byte> bytes, const sim::Memory& memory,
                      const sim::Module& module) {
  const auto address_of = [&](const ptx::Function* function) {
    return module.address_of(*function);
  };
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= bytes.size();
       at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    const auto found = memory.find(word);
    if ((found && word - found->start + sim::largest_region <= 2 * sim::largest_region) ||
        std::ranges::count(module.pointed_to(), word, address_of) > 0)
      return true;
  }
  return false;
}

}  // namespace

void require_portable(const Plan& plan, const DeviceState& state) {
  if (plan.real == nullptr) return;
  const sim::Memory& memory = state.device.memory;
  if (!plan.real->device.memory.images.empty())
    throw std::runtime_error("a recorded texture or surface cannot be made again on a GPU");
  std::vector<std::byte> parameters = state.parameters;
  for (const Pointer& pointer : state.pointers) {
    const sim::Span span = plan.program->kernels.at(0).parameters.at(pointer.input.index);
    std::ranges::fill(std::span(parameters).subspan(span.offset + pointer.input.offset).first(8),
                      std::byte{});
    if (memory.regions()[pointer.region].role == sim::Region::heap)
      throw std::runtime_error(pointer.input.name + " points into the device's heap");
  }
  if (holds_an_address(parameters, memory, *plan.module))
    throw std::runtime_error("a parameter holds an address that only the recording has");
  for (const Buffer& buffer : state.buffers) {
    if (holds_an_address(memory.bytes(buffer.region), memory, *plan.module))
      throw std::runtime_error(buffer.input.name + " holds addresses that only the recording has");
  }
}

}  // namespace dim3viz
