#pragma once

// A kernel's instructions as the model sees them. This depends on no launch and no GPU.

#include "sim/program.h"
#include "timing/instruction_cost.h"
#include "timing/register_facts.h"

namespace dim3viz {

struct CostedInstruction {
  InstructionCost cost;
  RegisterUse registers;
  unsigned line = 0;            ///< Of `Program::lines`. Library code has that of a call of it.
  float tensor_operations = 0;  ///< Of the whole warp.

  // For an access to memory.
  sim::Space space = sim::Space::generic;
  float words = 1;             ///< Of 4 bytes, for each lane.
  bool address_varies = true;  ///< Between the lanes.
  bool address_loaded = false;
  bool read_only = false;  ///< No store can change what it loads.
  bool texture = false;
  bool on_floats = false;
  bool by_one = false;  ///< An atomic that adds 1.
  unsigned merged = 1;  ///< `ptxas` makes one load of so many neighbours in shared memory.

  /// For the first integer division by a register, the segment that sets the divisor.
  unsigned divisor_segment = sim::nowhere;
};

/// One of `Program::segments`.
struct CostedSegment {
  unsigned first_step = 0;
  bool starts_function = false;
  bool loops = false;            ///< It ends with a branch back,
  bool loops_to_itself = false;  ///< perhaps to its own start.
  std::vector<CostedInstruction> instructions;
  unsigned surcharge = 0;  ///< What `sim::Balance` counts beyond those.
};

struct KernelCosts {
  explicit KernelCosts(const sim::Program& program);

  std::vector<CostedSegment> segments;  ///< In the order of the code.
  unsigned most_registers = 0;          ///< Of any one function, in its PTX.
  unsigned local_bytes = 0;             ///< Likewise.
};

}  // namespace dim3viz
