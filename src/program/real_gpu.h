#pragma once

// The same program, built against NVIDIA's runtime and run on this machine's GPU.

#include "program/program.h"

namespace dim3viz {

struct RealRun {
  bool ran = false;
  bool failed = false;  ///< It should have run, but there is no GPU or it could not be built.
  int exit_status = 0;
  bool same_output = false;
  std::string summary;  ///< A sentence on what came of it.
};

/// Adds any difference to the `simulated` run's findings, and the real run's times as its
/// `measured`. A program that did not end by itself, or that has an error, is not run, since a
/// fault can stall the GPU for others.
RealRun compare_with_real_gpu(const ProgramRequest& request, Recording& simulated,
                              Progress& progress);

}  // namespace dim3viz
