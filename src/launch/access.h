#pragma once

// What one warp's loads cost in global and in shared memory.

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>
#include "launch/launch.h"

namespace dim3viz {

inline constexpr unsigned sector_bytes = 32, line_bytes = 128, bank_count = 32, bank_bytes = 4;

struct ElementType {
  std::string_view name;
  unsigned size = 4;
  unsigned load = 4;  ///< The bytes that one instruction fetches: the type's alignment.
};

inline constexpr auto element_types = std::to_array<ElementType>({{"float", 4, 4},
                                                                  {"char", 1, 1},
                                                                  {"half", 2, 2},
                                                                  {"int", 4, 4},
                                                                  {"double", 8, 8},
                                                                  {"uchar3", 3, 1},
                                                                  {"uchar4", 4, 4},
                                                                  {"float2", 8, 8},
                                                                  {"float3", 12, 4},
                                                                  {"float4", 16, 16},
                                                                  {"double2", 16, 16}});

/// One instruction of a warp. Each address is a multiple of `bytes`, as the hardware demands.
struct Request {
  std::array<std::uint64_t, warp_size> address{};
  unsigned bytes = 4;
  std::uint32_t lanes = ~0U;  ///< A bit for each that takes part.
  bool may_pair = true;       ///< See `lanes_at_a_time`.

  bool has(unsigned lane) const { return (lanes >> lane & 1U) != 0; }
};

/// The element that each lane reads, if it reads one.
using LaneIndices = std::array<std::optional<std::uint64_t>, warp_size>;

/// The loads by which each lane reads the element at its index, in an array that starts at `base`.
std::vector<Request> element_requests(const ElementType& type, const LaneIndices& index,
                                      std::uint64_t base = 0);

/// The numbers, ascending and each once, of the `unit`-byte pieces of memory that they touch.
std::vector<std::uint64_t> touched(std::span<const Request> requests, unsigned unit);

unsigned sectors_of(const Request& request);

/// Sectors as a profiler counts them: afresh for each request.
std::size_t requested_sectors(std::span<const Request> requests);

/// How shared memory serves a request.
struct BankService {
  /// For each lane, how many other words its bank serves first. Above 0 is a conflict.
  std::array<unsigned, warp_size> wait{};
  std::array<unsigned, bank_count> ways{};  ///< The most words that a bank is asked for at once.
  unsigned wavefronts = 0;
  unsigned phases =
      1;  ///< Wide loads go in parts of a warp, so this many wavefronts are the least.
};

/// Shared memory serves a warp's 8-byte accesses by halves and its 16-byte ones by quarters. Loads
/// whose neighbouring lanes agree go twice as many at a time, unless their addresses are generic.
unsigned lanes_at_a_time(const Request& request);

BankService serve_from_banks(const Request& request);

/// Only its count of wavefronts, which is quicker.
unsigned wavefronts_of(const Request& request);

}  // namespace dim3viz
