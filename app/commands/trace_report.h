#pragma once

#include "on_gpu/gpu_run.h"

namespace dim3viz {

struct TraceReport {
  const ptx::Kernel& kernel;
  Mode mode;
  const sim::Program& program;
  const TraceOptions& options;
  const std::vector<Argument>& arguments;
  const Trace& trace;
  const GpuRun* gpu = nullptr;
  const Compiled* source = nullptr;

  std::optional<Resources> resources() const {
    if (source == nullptr || !source->resources.contains(kernel.symbol)) return std::nullopt;
    return source->resources.at(kernel.symbol);
  }
};

struct Listing {
  const ptx::Kernel* kernel;
  std::vector<Argument> defaults;
};

/// Later launches go in the first one's "then".
void report_json(const std::vector<TraceReport>& reports);
void report_text(const TraceReport& report);
void list_json(const std::vector<Listing>& listings, const Compiled& source);
void list_text(const std::vector<Listing>& listings, const Compiled& source);

}  // namespace dim3viz
