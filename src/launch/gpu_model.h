#pragma once

#include <span>
#include <string>
#include <string_view>
#include "launch/arch.h"

namespace dim3viz {

/// A whole GPU: named, present or invented.
struct GpuModel {
  std::string name;
  unsigned sms = 1;
  Arch arch;

  bool operator==(const GpuModel&) const = default;
};

/// A name such as `A100`, or `[NAME:] [sm_80,] sms=4, threads=1536, blocks=8, regs=65536,
/// shared=49152, block=1024`. What is left out is as on the typical GPU of `arch`. Throws
/// std::invalid_argument.
GpuModel parse_gpu(std::string_view text, const Arch& arch);

/// As `parse_gpu` reads it.
std::string print_gpu(const GpuModel& gpu);

}  // namespace dim3viz
