#pragma once

// What each warp of one block issues, and which results each instruction waits for.

#include <array>
#include <cstdint>
#include <vector>

namespace dim3viz {

struct WarpInstruction {
  enum Kind : std::uint8_t {
    arithmetic,
    branch,
    shared,  ///< Also a shuffle, or an access to local memory.
    global,
    barrier
  };

  static constexpr std::uint16_t nothing = UINT16_MAX;

  Kind kind = arithmetic;
  bool stores = false;
  std::uint8_t passes = 0;   ///< Cycles of the load and store unit: wavefronts, or cache lines.
  std::uint8_t sectors = 0;  ///< Of global memory.
  unsigned line = 0;         ///< Of `sim::Program::lines`.
  /// Loads of the block with the same number read sectors that only the first has to fetch. With 0,
  /// it always goes to memory.
  unsigned fetch = 0;
  /// Earlier instructions of its warp.
  std::array<std::uint16_t, 6> needs{nothing, nothing, nothing, nothing, nothing, nothing};
};

using WarpProgram = std::vector<WarpInstruction>;

struct BlockProgram {
  static constexpr std::size_t most_instructions = 4096;  ///< For each warp.

  std::vector<WarpProgram> warps;
  unsigned fetches = 0;  ///< The highest `WarpInstruction::fetch`.
  bool cut_short = false;
  bool waits_for_copies_at_barriers = false;  ///< Those waits are not among the instructions.
};

/// One round of the textbook's loop, for a block of one warp: independent loads, and then for each
/// of them some arithmetic that needs it.
BlockProgram textbook_loop(unsigned loads, unsigned arithmetic);

/// Moves loads ahead of the arithmetic that they do not depend on, as `ptxas` does. None passes a
/// branch, a barrier, or a store that may be to the same memory.
void hoist_loads(WarpProgram& program);

}  // namespace dim3viz
