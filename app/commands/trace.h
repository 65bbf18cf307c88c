#pragma once

#include "app/scene_options.h"
#include "hardware/gpu_run.h"

namespace CLI {
class App;
}

namespace dim3viz {

/// What `trace` takes beyond a scene's options.
struct KernelOptions {
  CompileOptions source;
  std::string kernel;
  TraceOptions trace;
  std::string dump;
  bool list = false;
  bool on_gpu = false;
};

void add_kernel_options(CLI::App& command, KernelOptions& options);

int run_trace(const SceneOptions& scene, KernelOptions options, bool json);

}  // namespace dim3viz
