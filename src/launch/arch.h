#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "launch/dim3.h"

namespace dim3viz {

/// The limits of one compute capability. Memory is in bytes.
struct Arch {
  int capability = 0;  ///< 90 for compute capability 9.0.
  std::string_view family;
  unsigned threads_per_sm = 0;
  unsigned regs_per_thread = 0;
  unsigned regs_per_block = 0;
  unsigned regs_per_sm = 0;
  unsigned shared_per_sm = 0;

  /// The further limits of a GPU that a user made up. It hands out exactly what is asked for.
  struct Invented {
    unsigned blocks_per_sm = 0;
    unsigned threads_per_block = 0;

    bool operator==(const Invented&) const = default;
  };
  std::optional<Invented> invented;

  /// In a sentence.
  std::string label() const { return invented ? "this GPU" : name(); }
  std::string name() const { return "sm_" + std::to_string(capability); }

  Dim3 max_grid() const {
    return {capability < 30 ? 65535U : 2147483647U, 65535U, capability < 20 ? 1U : 65535U};
  }
  Dim3 max_block() const { return {threads_per_block(), threads_per_block(), 64U}; }
  unsigned threads_per_block() const {
    if (invented) return invented->threads_per_block;
    return capability < 20 ? 512 : 1024;
  }

  unsigned shared_per_block() const {
    if (invented) return shared_per_sm;
    return capability < 20 ? 16384 : 49152;
  }
  unsigned shared_reserved() const { return capability < 80 || invented ? 0 : 1024; }
  unsigned shared_with_opt_in() const {
    return capability < 70 ? shared_per_block() : shared_per_sm - shared_reserved();
  }

  bool operator==(const Arch&) const = default;
};

/// Every known compute capability, oldest first.
std::span<const Arch> architectures();

/// The newest known architecture that is no newer than `capability`.
const Arch& arch_for(int capability);

/// `sm_90`, `sm_90a`, `compute_90`, `90` or `9.0`. Throws std::invalid_argument.
const Arch& parse_arch(std::string_view text);

}  // namespace dim3viz
