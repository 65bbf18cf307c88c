#include "runtime/arguments.h"

#include <fmt/format.h>

#include <cstring>

#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/host_heap.h"

namespace dim3viz::runtime {
namespace {

/// Nothing if the names, which come from another build, do not fit the parameters.
std::optional<std::uint64_t> bits_of_input(const KernelWork& work, const ptx::Input& input,
                                           std::uint64_t size) {
  const std::vector<sim::Span>& spans = work.kernel->program().kernels.at(0).parameters;
  std::uint64_t bits = 0;
  if (input.index >= spans.size() || input.offset + size > spans[input.index].size ||
      size > sizeof bits)
    return std::nullopt;
  std::memcpy(&bits, &work.parameters[spans[input.index].offset + input.offset], size);
  return bits;
}

std::string describe_number(ptx::Type type, std::uint64_t bits) {
  const unsigned spare = 64 - 8 * type.size;
  if (type == ptx::f32)
    return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  if (type == ptx::f64) return fmt::format("{}", std::bit_cast<double>(bits));
  if (type.kind == ptx::Type::signed_int)
    return fmt::format("{}", static_cast<std::int64_t>(bits << spare) >> spare);
  return type.is_float() ? fmt::format("{:#x}", bits) : fmt::format("{}", bits);
}

std::string describe_pointer(const PointerArgument& pointer) {
  if (pointer.address == 0) return "null";
  if (pointer.allocation == nullptr)
    return host_has(pointer.address, 1) ? "host memory" : fmt::format("{:#x}", pointer.address);
  const std::string& name = pointer.allocation->buffer.name;
  const auto offset = static_cast<std::int64_t>(pointer.address - pointer.allocation->address);
  const auto size =
      static_cast<std::int64_t>(std::max<std::uint64_t>(pointer.input->element.size, 1));
  if (offset == 0 || pointer.input->image) return name;
  return fmt::format("{} {} {}{}", name, offset < 0 ? '-' : '+',
                     std::abs(offset % size == 0 ? offset / size : offset),
                     offset % size == 0 ? "" : " bytes");
}

std::optional<PointerArgument> as_pointer(Context& context, const KernelWork& work,
                                          const ptx::Input& input) {
  const auto address =
      input.kind == ptx::Input::buffer ? bits_of_input(work, input, 8) : std::nullopt;
  if (!address) return std::nullopt;
  const auto& images = context.device.memory.images;
  const auto image = input.image ? images.find(*address) : images.end();
  return PointerArgument{&input, *address,
                         image != images.end() ? context.allocations.of_region(image->second.region)
                                               : context.allocations.find(*address)};
}

}  // namespace

std::vector<PointerArgument> pointer_arguments(Context& context, const KernelWork& work) {
  std::vector<PointerArgument> pointers;
  for (const ptx::Input& input : work.kernel->described.inputs) {
    if (const auto pointer = as_pointer(context, work, input)) pointers.push_back(*pointer);
  }
  return pointers;
}

std::vector<std::string> describe_arguments(Context& context, const KernelWork& work) {
  constexpr std::size_t most = 32;
  std::vector<std::string> texts;
  for (const ptx::Input& input : work.kernel->described.inputs) {
    if (input.kind == ptx::Input::variable || texts.size() == most) continue;
    std::string value = "{...}";
    if (const auto pointer = as_pointer(context, work, input)) {
      value = describe_pointer(*pointer);
    } else if (input.count == 1 && input.element.components.size() == 1) {
      if (const auto bits = bits_of_input(work, input, input.element.size))
        value = describe_number(input.element.components.front().type, *bits);
    }
    texts.push_back(fmt::format("{} = {}", input.name, value));
  }
  return texts;
}

}  // namespace dim3viz::runtime
