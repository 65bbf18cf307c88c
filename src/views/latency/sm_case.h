#pragma once

#include "subject/subject.h"
#include "timing/sm_model.h"

namespace dim3viz {

namespace sim {
struct Program;
}

/// What the latency view puts on its SM: the textbook's loop, or a kernel's blocks.
struct SmCase {
  std::shared_ptr<const BlockProgram> program;
  SmSetup setup;
  unsigned most_blocks = 1;  ///< For which the SM has places for warps.

  // Of a kernel.
  const sim::Program* code = nullptr;
  unsigned fitting_blocks = 0;  ///< Those for which it has registers and shared memory too.
  std::uint64_t grid_share = UINT64_MAX;  ///< The blocks of the grid that come to this SM.

  unsigned warps_per_block() const { return static_cast<unsigned>(program->warps.size()); }
  unsigned warps() const { return setup.resident_blocks * warps_per_block(); }

  /// The same with another number of resident blocks.
  SmSetup with_blocks(unsigned blocks) const;
};

/// Empty if the scene's kernel did not run, or if none of its blocks fits an SM.
std::optional<SmCase> sm_case_of(const Subject& subject);

}  // namespace dim3viz
