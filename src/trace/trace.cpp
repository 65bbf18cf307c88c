#include "trace/trace.h"

#include <tbb/task_arena.h>

#include "launch/check.h"
#include "launch/correction.h"
#include "trace/advice.h"
#include "trace/defaults.h"
#include "trace/run.h"

namespace dim3viz {
namespace {

constexpr int most_attempts = 8;
constexpr std::uint64_t hurried_instructions = 30'000'000;

/// Adds to `findings`, and returns whether a GPU would accept the launch of this kernel.
bool check_launch(const sim::Program& program, const TraceOptions& options,
                  std::vector<Finding>& findings) {
  const Launch& launch = options.launch;
  findings = check(launch, options.arch, options.data);
  if (!is_legal(launch, options.arch)) return false;
  const auto refusal = sim::misfit(program.kernels.at(0), launch, options.arch);
  if (refusal) findings.insert(findings.begin(), *refusal);
  return !refusal;
}

/// How many blocks a hurried trace has time for.
std::uint64_t affordable_blocks(const Rehearsal& rehearsal) {
  return rehearsal.finished ? hurried_instructions / (rehearsal.instructions + 1) : 0;
}

/// Errors that made-up inputs can cause in a correct kernel.
std::size_t mishaps(const Trace& trace, const Rehearsal& rehearsal) {
  return static_cast<std::size_t>(std::ranges::count_if(trace.faults, [&](const sim::Fault& fault) {
    const Code code = fault.finding.code;
    return code == Code::out_of_bounds || code == Code::misaligned || code == Code::assertion ||
           (code == Code::budget && rehearsal.finished);
  }));
}

void run_until_settled(const sim::Program& program, const TraceOptions& options,
                       const BlockList& blocks, const Defaults& defaults, Trace& trace,
                       Progress& progress) {
  const Launch& launch = options.launch;
  const bool worth_sharing =
      !program.blocks_interact && blocks.size() * launch.warps_per_block() >= 64;
  unsigned workers = worth_sharing ? tbb::this_task_arena::max_concurrency() : 1;
  for (int attempt = 1;; ++attempt) {
    trace.state = load_arguments(program, trace.arguments, launch.shared, progress);
    if (options.prepare) options.prepare(trace.state);
    if (!run_blocks(program, options, blocks, workers, trace, progress)) {
      workers = 1;
    } else if (attempt >= most_attempts || trace.blocks_run < blocks.size() ||
               !defaults.grow(trace)) {
      return;
    }
  }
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

Trace trace_kernel(const sim::Program& program, const ptx::Kernel& kernel,
                   const TraceOptions& options, Progress& progress) {
  const Launch& launch = options.launch;
  Trace trace{.arguments = choose_arguments(kernel, options.arguments, options.data_size(),
                                            options.suggested)};
  if (!check_launch(program, options, trace.launch_findings)) return trace;

  BlockList blocks(launch, options.all_blocks, options.selected);
  const Defaults defaults(program, trace.arguments, options, progress);
  const Rehearsal& rehearsal = defaults.rehearsal();
  // Blocks that wait for the whole grid cannot be left out.
  if (options.hurry && !options.all_blocks && blocks.size() > 2 && !program.grid_workspace)
    blocks.limit(affordable_blocks(rehearsal), options.selected);

  Trace with_zeros{.arguments = trace.arguments, .launch_findings = trace.launch_findings};
  const bool filled = defaults.fill(trace.arguments);
  run_until_settled(program, options, blocks, defaults, trace, progress);
  if (filled && mishaps(trace, rehearsal) > 0) {
    run_until_settled(program, options, blocks, defaults, with_zeros, progress);
    if (mishaps(with_zeros, rehearsal) < mishaps(trace, rehearsal)) trace = std::move(with_zeros);
  }
  suggest_offsets(trace);
  warn_of_unset_variables(program, trace);
  return trace;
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
    const sim::Region& region = trace.state.memory.regions()[access->regions[lane]];
    touches.push_back({access->kind, access->line, access->regions[lane],
                       element_at(region, access->offsets[lane], access->size)});
  }
  return touches;
}

}  // namespace dim3viz
