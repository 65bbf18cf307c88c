// From what a pass's recorders saw to what the figures ask about it.

#include <cmath>
#include "subject/kernel_run.h"
#include "subject/requests.h"

namespace dim3viz {
namespace {

void widen(ArraySummary& summary, const std::optional<double>& value) {
  if (!value || !std::isfinite(*value)) return;
  summary.low = std::min(summary.low, *value);
  summary.high = std::max(summary.high, *value);
}

/// Shared memory is known only from the followed block, and so is where that block went.
void replay_block(PassRecord& record, const KernelPass& pass, const std::optional<Size3>& watched) {
  const BlockTimeline& timeline = pass.trace.timeline;
  const Dim3 block = pass.options.selected->block;
  for (unsigned event = 0; event < timeline.events.size(); ++event) {
    for_each_touch(timeline, event, record.arrays, [&](const ElementTouch& touch) {
      const TracedArray& array = record.arrays[touch.array];
      ArraySummary& summary = record.summaries[touch.array];
      const Size3 place = unravel(touch.index, array.size);
      summary.from = min(summary.from, place);
      summary.to = max(summary.to, place);
      widen(summary, touch.value);
      if (!array.shared) return;
      Usage& usage = record.usage[touch.array];
      usage.elements[touch.index].append(use_by(*touch.access, block, touch.lane, touch.bytes));
      if (place != watched || usage.visits.size() == Usage::most_visits) return;
      usage.visits.push_back(
          {touch.access->kind,
           {thread_at(block, touch.thread(), pass.options.launch.block), touch.access->line}});
    });
  }
}

std::uint64_t padding_of(const TracedArray& array, const KernelPass& pass) {
  if (pass.real == nullptr) return 0;
  const auto rows = pass.real->pitched.find(array.region);
  if (rows == pass.real->pitched.end() || rows->second.row_bytes == 0 ||
      rows->second.pitch != array.size.x * array.element.size)
    return 0;
  return (rows->second.pitch - rows->second.row_bytes) / array.element.size;
}

void summarise(ArraySummary& summary, const TracedArray& array, const Usage& usage) {
  summary.unwritten = (array.size.x - summary.padding) * array.size.y * array.size.z;
  usage.elements.for_each([&](std::uint64_t index, const Use& use) {
    if (summary.padding > 0 && summary.is_padding(array, index)) {
      summary.padding_touched |= use.first_reader || use.last_writer;
    } else if (use.last_writer) {
      --summary.unwritten;
    }
    summary.read += use.first_reader ? 1 : 0;
    summary.written += use.last_writer ? 1 : 0;
    summary.stored += use.stored ? 1 : 0;
    summary.rewritten += use.rewritten(array) ? 1 : 0;
    summary.most_accesses = std::max(summary.most_accesses, use.accesses(array));
  });
}

/// The colours of a large array come from a sample of it. An odd stride meets every column.
void find_range(ArraySummary& summary, const TracedArray& array, std::span<const std::byte> bytes) {
  const std::uint64_t stride = (array.count() >> 16U) | 1U;
  for (std::uint64_t i = 0; i < array.count(); i += stride)
    widen(summary, array.value_in(bytes, 0, i));
}

void find_worst_requests(PassRecord& record, const KernelPass& pass) {
  constexpr unsigned enough = 64;
  std::map<decltype(record.worst)::key_type, unsigned> tried;
  for (const BlockTimeline::Event& event : pass.trace.timeline.events) {
    const auto* access = std::get_if<sim::Access>(&event);
    if (access == nullptr) continue;
    const std::tuple key{access->line, access->space, access->kind};
    if (++tried[key] > enough) continue;
    const WorstRequest request = judge_request(*access, pass.trace.state.device.memory);
    WorstRequest& worst = record.worst[key];
    if (worst.access == nullptr || request.cost * worst.least > worst.cost * request.least)
      worst = request;
  }
}

}  // namespace

Arithmetic arithmetic_of(const KernelPass& pass) {
  Arithmetic whole;
  const double times = static_cast<double>(pass.options.launch.blocks()) /
                       static_cast<double>(std::max<std::uint64_t>(1, pass.trace.blocks_run));
  for (const ArithmeticCounter* counter : pass.trace.recorded<ArithmeticCounter>())
    whole.add(counter->counts, times);
  return whole;
}

PassRecord make_record(const KernelPass& pass, const std::optional<Size3>& watched,
                       Progress& progress) {
  const Trace& trace = pass.trace;
  const bool has_race = std::ranges::any_of(
      trace.faults, [](const sim::Fault& fault) { return fault.finding.code == Code::race; });
  PassRecord record{.arrays = TracedArrays(*pass.kernel, trace.state),
                    .before = load_arguments(pass, progress),
                    .usage = UsageRecorder::gather(trace.recorded<UsageRecorder>()),
                    .moments = moments_of(trace.timeline, *pass.program,
                                          pass.options.launch.warps_per_block(), has_race)};
  record.summaries.resize(record.usage.size());
  replay_block(record, pass, watched);
  for (std::size_t i = 0; i < record.usage.size(); ++i) {
    const TracedArray& array = record.arrays[i];
    ArraySummary& summary = record.summaries[i];
    summary.padding = padding_of(array, pass);
    summarise(summary, array, record.usage[i]);
    if (array.shared) continue;
    find_range(summary, array, trace.state.device.memory.bytes(array.region));
    if (!summary.is_output())
      find_range(summary, array, record.before.device.memory.bytes(array.region));
  }
  find_worst_requests(record, pass);
  record.product = find_product(pass, record, progress);
  return record;
}

}  // namespace dim3viz
