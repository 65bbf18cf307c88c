#include "timing/speeds.h"

#include <algorithm>

#include "launch/launch.h"
#include "launch/named_gpus.h"

namespace dim3viz {
namespace {

// Measured on an H100 and an H200.
constexpr double dram_efficiency = 0.9;
constexpr double l2_bytes_per_sm_cycle = 35;
constexpr double wmma_efficiency = 0.62;  ///< On Hopper, whose peak takes wgmma.
constexpr double bus_efficiency = 0.875;
constexpr double pageable_gigabytes = 11;

constexpr double smaller_l2_share = 0.65;  ///< Assumed of that rate, for the other GPUs.

/// Of single precision, in one SM.
double lanes_of(int capability) {
  if (capability < 30) return 32;
  if (capability < 50) return 192;
  return capability == 60 || (capability >= 70 && capability <= 80) ? 64 : 128;
}

/// Each way, over the PCIe link that such a GPU usually has.
double bus_gigabytes(const GpuModel& named) {
  const int capability = named.arch.capability;
  // A Jetson copies within the one memory that it has.
  if (capability == 53 || capability == 87) return roof_for(named).gigabytes / 2;
  const double sixteen_lanes = capability >= 90 ? 63 : capability >= 80 ? 31.5 : 15.75;
  return capability >= 80 && memory_system_of(named).bus_bits <= 128 ? sixteen_lanes / 2
                                                                     : sixteen_lanes;
}

}  // namespace

Speeds speeds_of(const GpuModel& gpu) {
  const GpuModel& named = named_gpu_like(gpu);
  const Roof roof = roof_for(named);
  const int capability = named.arch.capability;
  const double lanes = lanes_of(capability), size = static_cast<double>(gpu.sms) / named.sms;
  const bool like_hopper = capability == 90 || capability == 100;
  const double singles = lanes / warp_size;
  const double tensor = roof.tensor > 0 ? roof.tensor : roof.single;
  Speeds speeds{.sms = static_cast<double>(gpu.sms),
                .cycles_per_microsecond = roof.single * 1e6 / (2 * lanes * named.sms),
                .issue = capability == 60 ? 2.0 : 4.0,
                .singles = singles,
                .logic = capability < 70 ? singles : 2,
                .doubles = singles * roof.twice / roof.single,
                .special = capability < 70 && capability != 60 ? 1 : 0.5,
                .tensor = 2 * lanes * tensor / roof.single * (like_hopper ? wmma_efficiency : 1),
                .wavefronts = capability == 75 ? 0.5 : 1,
                .arithmetic_latency = capability < 50   ? 9.0
                                      : capability < 70 ? 6.0
                                                        : 4.0,
                .l1_and_shared_bytes = gpu.arch.shared_per_sm + 28.0 * 1024,
                .l2_bytes = memory_system_of(named).l2_mebibytes * 0x1p20 * size,
                .dram = roof.gigabytes * 1e3 * dram_efficiency * size,
                .pinned = bus_gigabytes(named) * 1e3 * bus_efficiency};
  speeds.l2 = std::max(l2_bytes_per_sm_cycle * (like_hopper ? 1 : smaller_l2_share) * speeds.sms *
                           speeds.cycles_per_microsecond,
                       1.4 * speeds.dram);
  // The driver takes such a copy through a pinned buffer of its own.
  speeds.pageable = std::min(pageable_gigabytes * 1e3, speeds.pinned / 2);
  return speeds;
}

}  // namespace dim3viz
