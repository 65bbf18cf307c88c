#pragma once

// The tree of debugging entries that `nvcc -G` writes, as far as names, types and places go.

#include <span>

#include "ptx/module.h"

namespace dim3viz::ptx {

struct DebugEntry {
  enum Tag : std::uint8_t {
    array = 0x01,
    class_type = 0x02,
    enumeration = 0x04,
    parameter = 0x05,
    block = 0x0b,
    member = 0x0d,
    pointer = 0x0f,
    reference = 0x10,
    structure = 0x13,
    alias = 0x16,
    union_type = 0x17,
    inheritance = 0x1c,
    inlined_call = 0x1d,
    dimension = 0x21,
    base_type = 0x24,
    constant = 0x26,
    function = 0x2e,
    variable = 0x34,
    temporary_reference = 0x42
  };

  std::uint64_t tag = 0;
  std::string name, symbol;
  std::uint64_t type = 0;  ///< A key of `DebugInfo`; 0 for `void`.
  std::uint64_t size = 0, encoding = 0, count = 0, offset = 0, file = 0;
  std::uint64_t start = 0, end = 0;  ///< Of its code.
  std::uint64_t line = 0;    ///< Of its declaration in `file`, or of a call that was inlined.
  std::uint64_t origin = 0;  ///< The entry that has the name and type of an inlined one.
  // A variable has at most one of these: see `places_of`.
  std::span<const std::uint8_t> place;  ///< In the module's section.
  std::optional<std::uint64_t> place_list, value;
  bool is_local = false;
  bool bit_field = false;
  std::vector<std::uint64_t> children;
};

/// Where a variable's value is.
struct DebugPlace {
  enum Kind : std::uint8_t {
    unknown,
    reg,       ///< In the register `name`.
    constant,  ///< `value` has its bits.
    local,     ///< At the offset `value` in the function's depot.
    symbol     ///< In a parameter, or in a variable of the module.
  };

  Kind kind = unknown;
  std::uint64_t value = 0;
  std::string name;
  std::optional<std::uint64_t> start;  ///< From this address on, if it moves from place to place.
};

/// In the order of their addresses.
std::vector<DebugPlace> places_of(const DebugEntry& variable, const Module& module);

/// Entries by their place in the section.
using DebugInfo = std::map<std::uint64_t, DebugEntry>;

/// Empty if the module has none. Throws SyntaxError if it is damaged.
DebugInfo read_debug_info(const Module& module);

[[noreturn]] void refuse_debug_info();

}  // namespace dim3viz::ptx
