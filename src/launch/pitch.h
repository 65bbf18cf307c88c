#pragma once

// Allocations by cudaMallocPitch and cudaMalloc3D.

#include "launch/dim3.h"

namespace dim3viz {

/// More than any GPU holds, and few enough that no address overflows.
inline constexpr std::uint64_t most_pitched_elements = std::uint64_t{1} << 40U;

/// What an H100's allocator gives for a row of this many bytes.
constexpr std::uint64_t modelled_pitch(std::uint64_t row_bytes) {
  return round_up<std::uint64_t>(row_bytes, 512);
}

/// Ways to step from row to row with a typed pointer: `p + y * STEP`.
enum class PitchMistake : std::uint8_t {
  none,
  wrong_sizeof,  ///< pitch / sizeof(T*)
  as_elements,   ///< pitch
  indivisible    ///< pitch / sizeof(T), which is right only if that leaves no remainder.
};

struct PitchedAllocation {
  Size3 size{1};  ///< In elements.
  unsigned element = 4;
  std::uint64_t pitch = 512;

  std::uint64_t row_bytes() const { return size.x * element; }
  std::uint64_t slice_pitch() const { return pitch * size.y; }
  std::uint64_t bytes() const { return slice_pitch() * size.z; }

  /// The bytes from one row to the next, as code with this mistake has it.
  std::uint64_t row_step(PitchMistake mistake) const {
    constexpr unsigned pointer = 8;
    if (mistake == PitchMistake::wrong_sizeof) return pitch / pointer * element;
    if (mistake == PitchMistake::as_elements) return pitch * element;
    return mistake == PitchMistake::indivisible ? pitch / element * element : pitch;
  }

  std::uint64_t address(Size3 at, PitchMistake mistake = PitchMistake::none) const {
    return (at.z * size.y + at.y) * row_step(mistake) + at.x * element;
  }
};

}  // namespace dim3viz
