#pragma once

#include "program/program.h"

namespace dim3viz {

struct RunOptions {
  ProgramRequest request;
  std::string report, record;
  bool on_gpu = false;
};

int run_whole_program(RunOptions options);

}  // namespace dim3viz
