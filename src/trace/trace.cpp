#include "trace/trace.h"

#include <tbb/task_arena.h>

#include "launch/check.h"
#include "launch/correction.h"
#include "trace/run.h"

namespace dim3viz {
namespace {

sim::Configuration configure(const sim::Program& program, const TraceOptions& options,
                             Trace& trace) {
  const Launch& launch = options.launch;
  sim::Configuration configuration{launch, options.arch, options.budget, options.sample};
  const Dim3 cluster = program.kernels.at(0).cluster_in(launch);
  trace.blocks_chosen = static_cast<std::uint64_t>(
      options.sample.empty()
          ? launch.blocks()
          : sim::cluster_leaders(options.sample, cluster).size() * product(cluster));
  if (Count{trace.blocks_chosen} * launch.warps_per_block() >= 64)
    configuration.workers = tbb::this_task_arena::max_concurrency();
  configuration.sms = options.sms;
  return configuration;
}

}  // namespace

Traffic Trace::total() const {
  Traffic sum;
  for (const Traffic& line : lines) sum += line;
  return sum;
}

bool Trace::has_error() const {
  return std::ranges::count(launch_findings, Severity::error, &Finding::severity) > 0 ||
         (!faults.empty() && faults.front().finding.severity == Severity::error);
}

bool can_launch(const sim::Program& program, const TraceOptions& options) {
  return is_legal(options.launch, options.arch) &&
         !sim::misfit(program.kernels.at(0), options.launch, options.arch);
}

Trace trace_launch(const sim::Program& program, const std::function<DeviceState()>& set_up,
                   const TraceOptions& options, Progress& progress) {
  const Launch& launch = options.launch;
  Trace trace{.launch_findings = check(launch, options.arch, options.data)};
  if (!is_legal(launch, options.arch)) return trace;
  if (const auto refusal = sim::misfit(program.kernels.at(0), launch, options.arch)) {
    trace.launch_findings.insert(trace.launch_findings.begin(), *refusal);
    return trace;
  }

  const sim::Configuration configuration = configure(program, options, trace);
  for (Precautions precautions;;) {
    trace.state = {};  // So that two states never take room at once.
    trace.state = set_up();
    if (run_observed(program, configuration, options, precautions, trace, progress)) return trace;
  }
}

void trace_in_place(const sim::Program& program, const TraceOptions& options,
                    Precautions& precautions, Trace& trace, Progress& progress) {
  sim::Configuration configuration = configure(program, options, trace);
  configuration.keeps_partial = true;
  precautions.runs = 0;
  sim::Memory& memory = trace.state.device.memory;
  memory.set_checkpoint();
  while (!run_observed(program, configuration, options, precautions, trace, progress))
    memory.roll_back();
}

Finding placed_finding(const sim::Fault& fault, const sim::Program& program) {
  Finding finding = fault.finding;
  finding.file = program.file_of(fault.site.line);
  finding.line = program.lines[fault.site.line].number;
  if (const auto& other = fault.other) {
    finding.related.push_back({program.file_of(other->line), program.lines[other->line].number,
                               finding.code == Code::divergent_barrier ? "the other barrier"
                               : finding.code == Code::shuffle         ? "the shuffle"
                                                                       : "the other access"});
  }
  return finding;
}

std::vector<unsigned> lines_run(const Trace& trace, const sim::Program& program) {
  std::vector<unsigned> lines;
  for (unsigned line = 1; line < trace.lines.size(); ++line) {
    if (trace.lines[line].instructions > 0) lines.push_back(line);
  }
  std::ranges::sort(lines, {}, [&](unsigned line) { return program.lines[line]; });
  return lines;
}

std::vector<Touch> touches_of(const Trace& trace, const TraceOptions& options) {
  std::vector<Touch> touches;
  const unsigned warp = warp_of(options.launch, *options.selected),
                 lane = lane_of(options.launch, *options.selected);
  for (const BlockTimeline::Event& event : trace.timeline.events) {
    const auto* access = std::get_if<sim::Access>(&event);
    if (access == nullptr || access->warp != warp || !sim::has(access->lanes, lane)) continue;
    const sim::Region& region = trace.state.device.memory.regions()[access->regions[lane]];
    touches.push_back({access->kind, access->line, access->regions[lane],
                       element_at(region, access->offsets[lane], access->size)});
  }
  return touches;
}

}  // namespace dim3viz
