#include "sim/readings.h"

#include <fmt/format.h>

namespace dim3viz::sim {
namespace {

std::size_t checksum_of(const Block& block, const std::vector<Access>& loads) {
  std::size_t sum = 0;
  for (const Access& load : loads) {
    for (const unsigned lane : Lanes{load.lanes}) {
      const std::byte* bytes =
          &block.shared[block.memory.regions()[load.regions[lane]].shared_offset +
                        load.offsets[lane]];
      sum = 31 * sum +
            std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes), load.size});
    }
  }
  return sum;
}

void report_overwritten(Warp& warp, const Copies::Reading& reading) {
  Block& block = warp.block;
  const Access& load = reading.loads.front();
  block.faults.add({Code::unwaited_copy, load.line, nowhere}, [&] {
    Site site = warp.site(reading.lane);
    site.line = load.line;
    return block.fault(
        Severity::error, site,
        fmt::format(
            "starts {}, whose shared memory is overwritten before anyone has waited for it.",
            reading.operands != nullptr ? "a wgmma" : "a bulk store"),
        fmt::format(
            "Commit it and wait with {} first; __syncthreads() does not wait for it.",
            reading.operands != nullptr ? "wgmma.wait_group" : "cp.async.bulk.wait_group.read"));
  });
}

/// Returns whether its shared memory was left alone.
bool end_reads(Warp& warp, Copies::Reading& reading) {
  const bool intact =
      reading.loads.empty() || checksum_of(warp.block, reading.loads) == reading.checksum;
  if (!intact) report_overwritten(warp, reading);
  for (const Access& load : std::exchange(reading.loads, {})) {
    for (Observer* observer : warp.block.observers) observer->read_until_now(load);
  }
  return intact;
}

}  // namespace

Copies& copies_of(Warp& warp) {
  if (!warp.copies) warp.copies = std::make_unique<Copies>();
  return *warp.copies;
}

void start_reading(Warp& warp, Copies::Readings& readings, Copies::Reading reading) {
  constexpr std::size_t most = 256;
  std::erase_if(reading.loads,
                [](const Access& load) { return load.lanes == 0 || load.space != Space::shared; });
  reading.checksum = checksum_of(warp.block, reading.loads);
  reading.group = readings.committed[reading.lane];
  readings.pending.push_back(std::move(reading));
  if (readings.pending.size() <= most) return;
  for (const Access& store : readings.pending.front().stores) warp.block.landed(store, true);
  readings.pending.pop_front();
}

void commit_readings(Copies::Readings& readings, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) ++readings.committed[lane];
}

void wait_for_readings(Warp& warp, Copies::Readings& readings, Mask lanes, std::uint64_t spared,
                       bool only_reads) {
  const auto is_due = [&](const Copies::Reading& reading) {
    return has(lanes, reading.lane) && readings.committed[reading.lane] - reading.group > spared;
  };
  for (Copies::Reading& reading : readings.pending) {
    if (!is_due(reading)) continue;
    end_reads(warp, reading);
    if (only_reads) continue;
    for (const Access& store : reading.stores) warp.block.landed(store, true);
  }
  if (!only_reads) std::erase_if(readings.pending, is_due);
}

void check_readings_are_over(Warp& warp) {
  for (const Copies::Reading& reading : warp.copies->products.pending) {
    if (reading.loads.empty()) continue;
    Site site = warp.site(reading.lane);
    site.line = reading.loads.front().line;
    warp.block.faults.add({Code::unwaited_copy, site.line, nowhere - 2}, [&] {
      return warp.block.fault(
          Severity::error, site, "starts a wgmma, and never waits for it.",
          "Put wgmma.commit_group and wgmma.wait_group before the first use of its result.");
    });
  }
  for (Copies::Reading& reading : warp.copies->bulk_stores.pending) {
    if (reading.loads.empty()) continue;
    Site site = warp.site(reading.lane);
    site.line = reading.loads.front().line;
    if (!end_reads(warp, reading)) continue;
    warp.block.faults.add({Code::unwaited_copy, site.line, nowhere - 1}, [&] {
      return warp.block.fault(
          Severity::warning, site,
          "starts a bulk store, but its block ends while that may still be reading its shared "
          "memory.",
          "Commit it, and wait with cp.async.bulk.wait_group.read before the thread ends.");
    });
  }
}

}  // namespace dim3viz::sim
