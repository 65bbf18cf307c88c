#pragma once

#include "app/commands/report.h"
#include "on_gpu/gpu_run.h"
#include "subject/modelled_times.h"
#include "subject/verdict.h"

namespace dim3viz {

struct TraceReport {
  const KernelPass& pass;
  const Compiled& source;
  const GpuRun* gpu = nullptr;
  bool is_replay = false;
  std::optional<Estimate> estimate;
  std::string modelled_gpu;
  const ptx::Kernel& kernel = *pass.kernel;
  const sim::Program& program = *pass.program;
  const TraceOptions& options = pass.options;
  const Trace& trace = pass.trace;

  std::optional<Resources> resources() const {
    if (!source.resources.contains(kernel.symbol)) return std::nullopt;
    return source.resources.at(kernel.symbol);
  }

  std::vector<KernelFinding> findings() const {
    return gpu != nullptr ? findings_of(pass, source, gpu->findings) : findings_of(pass, source);
  }

  /// `As[1][2]`
  std::string element(unsigned region, std::int64_t index) const {
    const sim::Memory& memory = trace.state.device.memory;
    const sim::Region& array = memory.regions()[region];
    return element_name(array.name, shape_of(memory, array, 1), index);
  }
};

struct Listing {
  const ptx::Kernel* kernel;
  std::vector<Argument> defaults;
};

/// Later launches go in the first one's "then".
Json json_of_reports(const std::vector<TraceReport>& reports);
void report_text(const TraceReport& report);
void list_json(const std::vector<Listing>& listings, const Compiled& source);
void list_text(const std::vector<Listing>& listings, const Compiled& source);

/// The keys of a report that say what ran and where its values came from.
Json json_of_run(const KernelRun& run);

/// For a pass with a shortfall: that only a sample ran, why, and how to run the rest.
std::string sample_notice(const KernelPass& pass);

}  // namespace dim3viz
