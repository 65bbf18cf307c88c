#include "ptx/dwarf.h"

#include "ptx/tokens.h"

namespace dim3viz::ptx {
namespace {

class Bytes {
 public:
  explicit Bytes(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::size_t position() const { return at_; }
  bool done() const { return at_ == bytes_.size(); }
  std::span<const std::uint8_t> rest() const { return bytes_.subspan(at_); }

  Bytes take(std::uint64_t size) {
    if (size > bytes_.size() - at_) refuse_debug_info();
    at_ += size;
    return Bytes(bytes_.subspan(at_ - size, size));
  }

  std::uint64_t fixed(unsigned size) {
    std::uint64_t value = 0;
    unsigned shift = 0;
    for (const std::uint64_t byte : take(size).bytes_) value |= byte << 8 * shift++;
    return value;
  }

  /// LEB128
  std::uint64_t variable() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7fU) << shift;
      if (byte < 0x80) return value;
    }
    refuse_debug_info();
  }

  std::uint64_t signed_variable() {
    const std::size_t start = at_;
    const std::uint64_t value = variable(), bits = 7 * (at_ - start);
    return bits < 64 && (value >> (bits - 1)) != 0 ? value | ~std::uint64_t{0} << bits : value;
  }

  std::string string() {
    std::string text;
    while (const auto byte = fixed(1)) text += static_cast<char>(byte);
    return text;
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t at_ = 0;
};

struct Abbreviation {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  ///< Each with its form.
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(Bytes bytes) {
  std::map<std::uint64_t, Abbreviation> table;
  while (const std::uint64_t code = bytes.done() ? 0 : bytes.variable()) {
    Abbreviation& entry = table[code] = {bytes.variable(), bytes.fixed(1) != 0};
    while (true) {
      const std::uint64_t attribute = bytes.variable(), form = bytes.variable();
      if (attribute == 0) break;
      entry.attributes.emplace_back(attribute, form);
      if (entry.attributes.size() > 64) refuse_debug_info();
    }
  }
  return table;
}

/// A member's place is DW_OP_plus_uconst and its offset.
std::uint64_t offset_in(Bytes block) {
  return !block.done() && block.fixed(1) == 0x23 ? block.variable() : 0;
}

/// The expressions that nvcc writes. A register's number is its name, read as a big-endian integer.
DebugPlace read_place(Bytes bytes, bool is_local) {
  enum Operation : std::uint8_t {
    address = 0x03,
    unsigned_constant = 0x10,
    signed_constant = 0x11,
    plus = 0x23,
    zero = 0x30,
    in_register = 0x90,
    from_register = 0x92,
    is_value = 0x9f
  };
  DebugPlace place;
  const std::uint64_t operation = bytes.done() ? 0 : bytes.fixed(1);
  if (operation == address) {
    bytes.take(8);
    place.kind = is_local ? DebugPlace::local : DebugPlace::symbol;
    if (!bytes.done() && bytes.rest()[0] == plus) {
      bytes.take(1);
      place = {DebugPlace::local, bytes.variable()};
    }
  } else if (operation == in_register || operation == from_register) {
    place.kind = DebugPlace::reg;
    for (std::uint64_t name = bytes.variable(); name != 0; name >>= 8U)
      place.name.insert(0, 1, static_cast<char>(name & 0xffU));
    if (operation == from_register && bytes.variable() != 0) return {};
  } else if (operation == unsigned_constant || operation == signed_constant) {
    place = {DebugPlace::constant,
             operation == signed_constant ? bytes.signed_variable() : bytes.variable()};
  } else if (operation - zero < 32) {
    place = {DebugPlace::constant, operation - zero};
  }
  if (!bytes.done() && bytes.rest()[0] == is_value) bytes.take(1);
  return bytes.done() ? place : DebugPlace{};
}

/// Forms and attributes are numbered as in the DWARF standard, versions 2 to 4.
std::uint64_t read_number(Bytes& bytes, std::uint64_t form) {
  // clang-format off
  switch (form) {
    case 0x0b: case 0x0c: case 0x11: return bytes.fixed(1);
    case 0x05: case 0x12: return bytes.fixed(2);
    case 0x06: case 0x0e: case 0x13: case 0x17: return bytes.fixed(4);
    case 0x01: case 0x07: case 0x10: case 0x14: return bytes.fixed(8);
    case 0x0d: return bytes.signed_variable();
    case 0x0f: case 0x15: return bytes.variable();
    case 0x0a: return offset_in(bytes.take(bytes.fixed(1)));
    case 0x03: return offset_in(bytes.take(bytes.fixed(2)));
    case 0x04: return offset_in(bytes.take(bytes.fixed(4)));
    case 0x09: case 0x18: return offset_in(bytes.take(bytes.variable()));
    case 0x19: return 1;
    default: refuse_debug_info();
  }
  // clang-format on
}

DebugEntry read_entry(Bytes& bytes, const Abbreviation& abbreviation) {
  DebugEntry entry{.tag = abbreviation.tag};
  for (const auto& [attribute, form] : abbreviation.attributes) {
    if (form == 0x08) {
      const std::string text = bytes.string();
      if (attribute == 0x03) entry.name = text;
      if (attribute == 0x2007 || attribute == 0x6e) entry.symbol = text;
      continue;
    }
    if (attribute == 0x02 && form == 0x0a) {
      entry.place = bytes.take(bytes.fixed(1)).rest();
      continue;
    }
    if (attribute == 0x1c && form == 0x0a) {
      const auto size = static_cast<unsigned>(bytes.fixed(1));
      Bytes value = bytes.take(size);
      if (size <= 8) entry.value = value.fixed(size);
      continue;
    }
    const std::uint64_t value = read_number(bytes, form);
    if (attribute == 0x02 && (form == 0x06 || form == 0x17)) entry.place_list = value;
    if (attribute == 0x0b) entry.size = value;
    if (attribute == 0x0d) entry.bit_field = true;
    if (attribute == 0x11) entry.start = value;
    if (attribute == 0x12) entry.end = value;
    if (attribute == 0x1c) entry.value = value;
    if (attribute == 0x2f) entry.count = value + 1;
    if (attribute == 0x31) entry.origin = value;
    if (attribute == 0x33) entry.is_local = value == 6;
    if (attribute == 0x37) entry.count = value;
    if (attribute == 0x38) entry.offset = value;
    if (attribute == 0x3a || attribute == 0x58) entry.file = value;
    if (attribute == 0x3e) entry.encoding = value;
    if (attribute == 0x49) entry.type = value;
    if (attribute == 0x3b || attribute == 0x59) entry.line = value;
  }
  return entry;
}

}  // namespace

DebugInfo read_debug_info(const Module& module) {
  const auto info = module.sections.find(".debug_info");
  const auto abbreviations = module.sections.find(".debug_abbrev");
  if (info == module.sections.end() || abbreviations == module.sections.end() ||
      info->second.empty())
    return {};
  const auto table = read_abbreviations(Bytes(abbreviations->second));
  Bytes bytes(info->second);
  bytes.take(11);  // The unit's header.
  DebugInfo entries;
  std::vector<std::uint64_t> open;
  do {
    const std::uint64_t place = bytes.position(), code = bytes.variable();
    if (code == 0 && !open.empty()) {
      open.pop_back();
      continue;
    }
    const auto abbreviation = table.find(code);
    if (abbreviation == table.end()) refuse_debug_info();
    entries[place] = read_entry(bytes, abbreviation->second);
    if (!open.empty()) entries[open.back()].children.push_back(place);
    if (abbreviation->second.has_children) open.push_back(place);
  } while (!open.empty() && !bytes.done());
  return entries;
}

std::vector<DebugPlace> places_of(const DebugEntry& variable, const Module& module) try {
  if (variable.value) return {{DebugPlace::constant, *variable.value}};
  if (!variable.place.empty()) return {read_place(Bytes(variable.place), variable.is_local)};
  const auto lists = module.sections.find(".debug_loc");
  if (!variable.place_list || lists == module.sections.end()) return {};
  Bytes bytes(lists->second);
  bytes.take(*variable.place_list);
  std::vector<DebugPlace> places;
  while (true) {
    const std::uint64_t start = bytes.fixed(8), end = bytes.fixed(8);
    if (start == 0 && end == 0) return places;
    places.push_back(read_place(bytes.take(bytes.fixed(2)), false));
    places.back().start = start;
  }
} catch (const SyntaxError&) {
  return {};  // The kernel can run all the same.
}

void refuse_debug_info() {
  throw SyntaxError(
      "The PTX's debugging information, which names the parameters, is damaged or too complicated. "
      "Compile the PTX again, and leave out -G if that does not help.");
}

}  // namespace dim3viz::ptx
