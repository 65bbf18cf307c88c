#include "trace/variable_text.h"

#include <fmt/format.h>

#include "base/text.h"
#include "sim/floats.h"

namespace dim3viz {
namespace {

/// What an address lies in or beside.
struct Pointee {
  std::string name;
  std::int64_t offset = 0;  ///< In bytes.
  sim::Shape shape;
  bool is_array = true;
};

Pointee local_pointee(const sim::Program& program, std::uint64_t address) {
  const auto local = sim::address::Local::of(address);
  if (local.object >= program.locals.size() || program.locals[local.object].name.empty()) return {};
  const sim::LocalObject& object = program.locals[local.object];
  return {object.name, static_cast<std::int64_t>(address - local.first()), object.shape,
          !object.shape.extents.empty()};
}

std::optional<sim::Memory::Found> region_at(const ValueWriter& writer, std::uint64_t address) {
  using namespace sim::address;
  if (address >> slot_bits != shared_slot) return writer.state.device.memory.find(address);
  const std::uint64_t which = ((address - shared_window) >> shared_slot_bits) - 1;
  if (which >= writer.program.shared_regions.size()) return std::nullopt;
  return sim::Memory::Found{writer.program.shared_regions[which],
                            shared_window + writer.program.shared_starts[which]};
}

Pointee pointee_of(const ValueWriter& writer, const ptx::Part& part, std::uint64_t address) {
  if (sim::address::Local::holds(address)) return local_pointee(writer.program, address);
  const auto found = region_at(writer, address);
  if (!found) return {};
  const auto offset = static_cast<std::int64_t>(address - found->start);
  // Of several parameters that point into one buffer, this takes the nearest below.
  const Pointer* nearest = nullptr;
  const auto distance = [&](const Pointer& from) { return address - found->start - from.start; };
  for (const Pointer& pointer : writer.state.pointers) {
    if (pointer.region == found->region &&
        (nearest == nullptr || distance(pointer) < distance(*nearest)))
      nearest = &pointer;
  }
  if (nearest != nullptr) {
    return {nearest->input.name,
            static_cast<std::int64_t>(distance(*nearest)),
            {nearest->input.element.size}};
  }
  const sim::Memory& memory = writer.state.device.memory;
  const sim::Region& region = memory.regions()[found->region];
  const sim::Shape shape = shape_of(memory, region, static_cast<unsigned>(part.target_size));
  return {region.name, offset, shape,
          region.role != sim::Region::variable || region.size != shape.element_size};
}

std::string pointer_text(const ValueWriter& writer, const ptx::Part& part, std::uint64_t address) {
  if (address == 0) return "nullptr";
  const auto [name, offset, shape, is_array] = pointee_of(writer, part, address);
  if (name.empty())
    return sim::address::Local::holds(address) ? "a local address" : "an unknown address";
  const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(shape.element_size, 1));
  const char* of = part.kind == ptx::Part::pointer ? "&" : "";
  const char sign = offset < 0 ? '-' : '+';
  if (offset % size != 0 || (!is_array && offset != 0))
    return fmt::format("{}{} {} {} bytes", is_array ? "" : of, name, sign, std::abs(offset));
  if (!is_array) return of + name;
  if (part.kind == ptx::Part::reference || shape.extents.size() > 1)
    return of + element_name(name, shape, offset / size);
  return offset == 0 ? name : fmt::format("{} {} {}", name, sign, std::abs(offset / size));
}

std::int64_t signed_value(const ptx::Part& part, std::uint64_t bits) {
  return static_cast<std::int64_t>(sim::extended(bits, part.type.size, true));
}

}  // namespace

std::optional<double> number_of(const ptx::Part& part, const PartValue& value) {
  if (value.state != PartValue::known || part.kind >= ptx::Part::pointer) return std::nullopt;
  if (part.type.is_float()) return sim::decode(value.bits, part.type);
  if (part.type.kind != ptx::Type::signed_int) return static_cast<double>(value.bits);
  return static_cast<double>(signed_value(part, value.bits));
}

std::vector<std::string> selectors_of(const ptx::Part& part) { return words(part.path, ".[]"); }

std::string ValueWriter::text(const ptx::Part& part, const PartValue& value) const {
  if (value.state != PartValue::known)
    return std::array{"not set", "", "undefined", "not known"}.at(value.state);
  if (part.kind >= ptx::Part::pointer) return pointer_text(*this, part, value.bits);
  if (part.type == ptx::pred) return value.bits != 0 ? "true" : "false";
  if (part.type.is_float()) {
    const double number = sim::decode(value.bits, part.type);
    if (brief && number != std::trunc(number)) return fmt::format("{:.6g}", number);
    return part.type.size == 8 ? fmt::to_string(number)
                               : fmt::to_string(static_cast<float>(number));
  }
  if (part.kind == ptx::Part::character && value.bits >= ' ' && value.bits <= '~')
    return fmt::format("{} '{}'", value.bits, static_cast<char>(value.bits));
  return part.type.kind == ptx::Type::signed_int ? fmt::to_string(signed_value(part, value.bits))
                                                 : fmt::to_string(value.bits);
}

std::string ValueWriter::text(const HeldVariable& held) const {
  const std::vector<ptx::Part>& parts = held.variable->parts;
  if (parts.empty()) return "not followed";
  if (parts.front().path.empty() ||
      std::ranges::count(held.parts, PartValue::unset, &PartValue::state) == std::ssize(parts))
    return text(parts.front(), held.parts.front());
  std::string result;
  std::vector<std::string> before;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::vector<std::string> path = selectors_of(parts[i]);
    const auto common =
        static_cast<std::size_t>(std::ranges::mismatch(path, before).in1 - path.begin());
    if (i > 0) result += std::string(std::max(before.size(), common + 1) - common - 1, '}') + ", ";
    for (std::size_t level = common; level < path.size(); ++level) {
      if (i == 0 || level > common) result += '{';
      if (!brief && (path[level][0] < '0' || path[level][0] > '9')) result += path[level] + " = ";
    }
    result += held.parts[i].state == PartValue::known ? text(parts[i], held.parts[i]) : "?";
    before = path;
  }
  return result + std::string(before.size(), '}');
}

}  // namespace dim3viz
