#pragma once

#include "ptx/module.h"

namespace dim3viz {

/// What a compiler can tell of a register without running the code.
struct RegisterFacts {
  unsigned zero_bits = 64;  ///< At its low end, whatever its value.
  bool varies = false;      ///< It can differ between the lanes of a warp.
  bool loaded = false;      ///< It depends on what is in memory.
  bool read = false;
  unsigned settings = 0;  ///< How many instructions set it.
  unsigned set_at = 0;    ///< The last of those.
};

struct RegisterUse {
  std::vector<unsigned> results, sources;
};

RegisterUse registers_of(const ptx::Instruction& instruction);

/// For each register.
std::vector<RegisterFacts> register_facts(const ptx::Function& function);

}  // namespace dim3viz
