#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "ptx/inputs.h"
#include "ptx/locals.h"
#include "ptx/tokens.h"

namespace dim3viz::ptx {
namespace {

constexpr std::uint64_t largest_type = std::uint64_t{1} << 31U, most_fields = 128;

/// Turns debugging entries into elements and inputs.
class Describer {
 public:
  explicit Describer(const DebugInfo& info) : info_(info) {}

  /// `input` has its name and place. A struct adds one input for each of its fields.
  void add_fields(std::vector<Input>& inputs, Input input, std::uint64_t type, int depth = 0) {
    const DebugEntry& entry = bare(type, depth);
    if (is_pointer(entry)) {
      input.kind = Input::buffer;
      input.read_only = is_constant(entry.type);
      describe(input, entry.type);
      input.count = 1;
    } else if (entry.name == "CUtensorMap_st") {
      input.kind = Input::buffer;
      input.element = {"float", 4, {{0, f32}}};
      input.image = {Input::Image::tensor_map};
    } else if (entry.tag == DebugEntry::array && holds_pointer(type, depth) &&
               length(entry) <= most_fields) {
      const std::uint64_t stride = size_of(entry.type);
      for (std::uint64_t i = 0; i < length(entry); ++i) {
        Input item = input;
        item.name += fmt::format("[{}]", i);
        item.offset += i * stride;
        add_fields(inputs, item, entry.type, depth + 1);
      }
      return;
    } else if (is_record(entry) && !scalar(entry)) {
      for (const DebugEntry* member : members(entry)) {
        Input field = input;
        field.name += selector(*member);
        field.offset += member->offset;
        add_fields(inputs, field, member->type, depth + 1);
      }
      return;
    } else {
      describe(input, type);
    }
    if (inputs.size() > most_fields * most_fields) refuse_debug_info();
    inputs.push_back(std::move(input));
  }

  /// An array is described by its element and their number.
  void describe(Input& input, std::uint64_t type) {
    for (int depth = 0; bare(type, depth).tag == DebugEntry::array; ++depth) {
      input.count = bounded(input.count * length(bare(type)));
      for (const std::uint64_t child : bare(type).children)
        input.extents.push_back(info_.at(child).count);
      type = bare(type).type;
    }
    Element& element = input.element;
    element.name = is_pointer(bare(type)) ? "pointer" : bare(type).name;
    element.size = std::max<std::uint64_t>(size_of(type), 1);
    add_components(element, type, 0, 0);
  }

  /// `part` has its path and its offset. It stops once there are too many.
  void add_parts(std::vector<Part>& parts, Part part, std::uint64_t type, int depth = 0) {
    const DebugEntry& entry = bare(type, depth);
    if (is_pointer(entry)) {
      part.type = u64;
      part.kind = entry.tag == DebugEntry::pointer ? Part::pointer : Part::reference;
      part.target_size = std::max<std::uint64_t>(size_of(entry.type), 1);
      parts.push_back(std::move(part));
    } else if (const auto number = scalar(entry)) {
      part.type = *number;
      if (entry.name == "char") part.kind = Part::character;
      parts.push_back(std::move(part));
    } else if (entry.tag == DebugEntry::array) {
      const std::uint64_t stride = size_of(entry.type), count = length(entry);
      for (std::uint64_t i = 0; i < count && parts.size() <= most_parts; ++i)
        add_parts(parts, {part.path + subscripts(entry, i), part.offset + i * stride}, entry.type,
                  depth + 1);
    } else if (is_record(entry)) {
      for (const DebugEntry* member : members(entry)) {
        if (parts.size() > most_parts) return;
        add_parts(parts, {part.path + selector(*member), part.offset + member->offset},
                  member->type, depth + 1);
      }
    }
  }

 private:
  /// `.name`. Base classes and unnamed unions lend their fields to the whole.
  static std::string selector(const DebugEntry& member) {
    return member.name.empty() || member.name.starts_with("__b_") ? "" : "." + member.name;
  }

  /// `[1][2]`
  std::string subscripts(const DebugEntry& array, std::uint64_t index) const {
    std::string text;
    for (const std::uint64_t child : array.children | std::views::reverse) {
      const std::uint64_t extent = info_.at(child).count;
      text.insert(0, fmt::format("[{}]", index % extent));
      index /= extent;
    }
    return text;
  }

  static bool is_pointer(const DebugEntry& entry) {
    return entry.tag == DebugEntry::pointer || entry.tag == DebugEntry::reference ||
           entry.tag == DebugEntry::temporary_reference;
  }

  static bool is_record(const DebugEntry& entry) {
    return entry.tag == DebugEntry::structure || entry.tag == DebugEntry::class_type ||
           entry.tag == DebugEntry::union_type;
  }

  static std::uint64_t bounded(std::uint64_t size) {
    if (size > largest_type) refuse_debug_info();
    return size;
  }

  static std::optional<Type> scalar(const DebugEntry& entry) {
    if (entry.name == "__half") return f16;
    if (entry.name == "__nv_bfloat16") return bf16;
    const bool number = entry.tag == DebugEntry::base_type || entry.tag == DebugEntry::enumeration;
    if (!number || entry.size > 8 || !std::has_single_bit(entry.size)) return std::nullopt;
    const auto size = static_cast<std::uint8_t>(entry.size);
    if (entry.encoding == 2 && size == 1) return pred;
    if (entry.encoding == 4 && size > 1) return Type{Type::floating, size};
    return Type{entry.encoding >= 7 ? Type::unsigned_int : Type::signed_int, size};
  }

  /// Without its aliases and qualifiers. `void` counts as a byte.
  const DebugEntry& bare(std::uint64_t type, int depth = 0) {
    static const DebugEntry byte{
        .tag = DebugEntry::base_type, .name = "byte", .size = 1, .encoding = 8};
    // Entries can refer to each other in circles, and arrays of arrays multiply.
    if (depth > 64 || ++visits_ > 1U << 23U) refuse_debug_info();
    const auto found = info_.find(type);
    if (found == info_.end()) return byte;
    const DebugEntry& entry = found->second;
    const bool wraps = !is_pointer(entry) && !is_record(entry) && entry.tag != DebugEntry::array &&
                       entry.tag != DebugEntry::base_type && entry.tag != DebugEntry::enumeration;
    return wraps ? bare(entry.type, depth + 1) : entry;
  }

  bool holds_pointer(std::uint64_t type, int depth) {
    const DebugEntry& entry = bare(type, depth);
    if (entry.tag == DebugEntry::array) return holds_pointer(entry.type, depth + 1);
    const auto points = [&](const DebugEntry* member) {
      return holds_pointer(member->type, depth + 1);
    };
    return is_pointer(entry) || (is_record(entry) && std::ranges::any_of(members(entry), points));
  }

  bool is_constant(std::uint64_t type) const {
    const auto found = info_.find(type);
    return found != info_.end() && found->second.tag == DebugEntry::constant;
  }

  /// Of a union, only the first.
  std::vector<const DebugEntry*> members(const DebugEntry& record) const {
    std::vector<const DebugEntry*> list;
    for (const std::uint64_t child : record.children) {
      const DebugEntry& entry = info_.at(child);
      if (entry.tag != DebugEntry::member && entry.tag != DebugEntry::inheritance) continue;
      if (!entry.bit_field && entry.offset < record.size) list.push_back(&entry);
      if (record.tag == DebugEntry::union_type) break;
    }
    return list;
  }

  std::uint64_t length(const DebugEntry& array) const {
    std::uint64_t count = 1;
    for (const std::uint64_t child : array.children)
      count = bounded(count * bounded(info_.at(child).count));
    return count;
  }

  std::uint64_t size_of(std::uint64_t type, int depth = 0) {
    const DebugEntry& entry = bare(type, depth);
    if (is_pointer(entry)) return 8;
    if (entry.tag != DebugEntry::array) return bounded(entry.size);
    return bounded(length(entry) * size_of(entry.type, depth + 1));
  }

  void add_components(Element& element, std::uint64_t type, std::uint64_t offset, int depth) {
    const DebugEntry& entry = bare(type, depth);
    if (const auto number = scalar(entry)) {
      if (offset > element.size || offset + number->size > element.size) refuse_debug_info();
      element.components.push_back({offset, *number});
    } else if (entry.tag == DebugEntry::array) {
      const std::uint64_t stride = size_of(entry.type), count = length(entry);
      for (std::uint64_t i = 0; i < count; ++i)
        add_components(element, entry.type, offset + i * stride, depth + 1);
    } else if (is_record(entry)) {
      for (const DebugEntry* member : members(entry))
        add_components(element, member->type, offset + member->offset, depth + 1);
    }
  }

  const DebugInfo& info_;
  unsigned visits_ = 0;
};

bool fits(const Input& input, std::uint64_t room) {
  const std::uint64_t size = input.kind == Input::buffer ? 8 : input.count * input.element.size;
  return input.offset <= room && size <= room - input.offset;
}

}  // namespace

std::optional<std::vector<Input>> described_parameters(const Function& function,
                                                       const DebugEntry& entry,
                                                       const DebugInfo& info) {
  std::vector<Input> inputs;
  Describer describer(info);
  unsigned index = 0;
  for (const std::uint64_t child : entry.children) {
    const DebugEntry& parameter = info.at(child);
    if (parameter.tag != DebugEntry::parameter) continue;
    const std::string name =
        parameter.name.empty() ? fmt::format("param_{}", index) : parameter.name;
    describer.add_fields(inputs, {.name = name, .index = index++}, parameter.type);
  }
  if (index != function.parameters.size()) return std::nullopt;
  for (const Input& input : inputs) {
    if (!fits(input, function.variables[function.parameters[input.index]].size))
      return std::nullopt;
  }
  return inputs;
}

std::vector<Part> described_parts(std::uint64_t type, const DebugInfo& info) try {
  std::vector<Part> parts;
  if (type != 0) Describer(info).add_parts(parts, {}, type);
  if (parts.size() > most_parts) parts.clear();
  return parts;
} catch (const SyntaxError&) {
  return {};  // The kernel can run all the same.
}

Locals described_locals(const Module& module) {
  const DebugInfo info = read_debug_info(module);
  const auto declaration = [&](const DebugEntry& entry) -> const DebugEntry& {
    const auto origin = info.find(entry.origin);
    return origin != info.end() ? origin->second : entry;
  };
  Locals locals;
  for (const auto& [place, function] : info) {
    if (function.tag != DebugEntry::function) continue;
    for (std::vector<std::uint64_t> rest = function.children; !rest.empty();) {
      const DebugEntry& entry = info.at(rest.back());
      rest.pop_back();
      if (entry.tag == DebugEntry::function) continue;
      rest.insert(rest.end(), entry.children.begin(), entry.children.end());
      if (entry.place.empty() || declaration(entry).type == 0) continue;
      const std::vector<DebugPlace> places = places_of(entry, module);
      if (places.empty() || places.front().kind != DebugPlace::local) continue;
      Input variable{.name = declaration(entry).name, .offset = places.front().value};
      Describer(info).describe(variable, declaration(entry).type);
      locals[declaration(function).symbol].push_back(std::move(variable));
    }
  }
  return locals;
}

Input described_variable(const Variable& variable, const DebugEntry& entry, const DebugInfo& info) {
  Input input{.name = entry.name, .kind = Input::variable};
  Describer(info).describe(input, entry.type);
  return fits(input, variable.size) ? input : inferred_variable(variable);
}

}  // namespace dim3viz::ptx
