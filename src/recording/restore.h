#pragma once

#include "recording/recording.h"
#include "sim/device.h"

namespace dim3viz {

/// A device as a recorded launch found it.
struct RestoredDevice {
  sim::Device device;
  const sim::Module* module = nullptr;  ///< The launch's, which the device owns.
  std::vector<ptx::Kernel> kernels;     ///< Of that module. One of them is the launch's.
};

/// The launch must have a snapshot. Throws recorded::Damaged, sim::Unsupported and Cancelled.
RestoredDevice restore_device(const Recording& recording, const recorded::KernelLaunch& launch,
                              Progress& progress);

}  // namespace dim3viz
