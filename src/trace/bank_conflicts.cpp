#include "trace/bank_conflicts.h"

#include <fmt/format.h>

#include "trace/traffic.h"

namespace dim3viz {
namespace {

constexpr unsigned most_judged_requests = 256;

/// The distance in bytes between most pairs of neighbouring lanes; 0 if there is no such distance.
std::uint64_t usual_stride(const sim::Access& access) {
  std::map<std::uint64_t, unsigned> distances;
  unsigned pairs = 0;
  for (const unsigned lane : sim::Lanes{access.lanes & access.lanes >> 1U}) {
    const std::uint64_t one = access.offsets[lane], next = access.offsets[lane + 1];
    ++distances[std::max(one, next) - std::min(one, next)];
    ++pairs;
  }
  for (const auto& [distance, times] : distances) {
    if (2 * times > pairs) return distance;
  }
  return 0;
}

std::string conflict_fix(const sim::Shape& shape, const std::string& name, std::uint64_t stride) {
  const std::uint64_t element = shape.element_size;
  const std::vector<std::uint64_t>& extents = shape.extents;
  if (stride == element) return "Keep each field in an array of its own.";
  if (extents.size() > 1 && stride == extents.back() * element) {
    std::string padded = name;

    for (const std::uint64_t extent : std::span(extents).first(extents.size() - 1))
      padded += fmt::format("[{}]", extent);
    return fmt::format("Pad each row so that a column spreads over the banks: {}[{}].", padded,
                       extents.back() + std::max<std::uint64_t>(1, bank_bytes / element));
  }
  return "Let neighbouring threads use neighbouring elements, or pad the array so that the stride "
         "is odd.";
}

}  // namespace

void BankWatcher::accessed(const sim::Access& access) {
  if (access.space != sim::Space::shared || access.route > sim::Access::matrix ||
      access.kind == sim::Access::atomic || access.size > 16 || access.line == 0)
    return;
  Worst& worst = worst_[{access.line, access.regions[sim::first_of(access.lanes)]}];
  if (++worst.tried > most_judged_requests) return;
  const BankService service = serve_from_banks(request_of(access, *memory_));
  const unsigned ways = service.wavefronts / service.phases;
  if (ways <= worst.ways) return;
  // Any other conflict depends on the data or on the block's shape, and has no such simple cure.
  const std::uint64_t stride = usual_stride(access);
  if (stride > 0 && stride % (std::uint64_t{2} * std::max(access.size, bank_bytes)) == 0)
    worst = {worst.tried, ways, stride, block_, access};
}

sim::Fault BankWatcher::describe(unsigned region, const Worst& worst) const {
  const sim::Access& access = worst.access;
  const sim::Region& array = memory_->regions()[region];
  const sim::Shape shape = shape_of(*memory_, array, access.size);
  const std::uint64_t element = shape.element_size;
  const unsigned lane = sim::first_of(access.lanes & access.lanes >> 1U);
  const auto index = [&](unsigned of) { return sim::element_at(element, access.offsets[of]); };
  const auto name = [&](unsigned of) { return element_name(array.name, shape, index(of)); };
  const std::string cause = fmt::format(
      "At {}, a warp {} {} with a stride of {} ({}, {}, …), which is {} {}-way bank conflict.",
      program_->place(access.line), access.kind == sim::Access::load ? "reads" : "writes",
      array.name,
      worst.stride % element == 0 ? counted(worst.stride / element, "element")
                                  : counted(worst.stride, "byte"),
      name(lane), name(lane + 1),
      worst.ways == 8 || worst.ways == 11 || worst.ways == 18 ? "an" : "a", worst.ways);
  const Dim3 thread = unravel(access.warp * warp_size + lane, block_size_);
  return {.finding = {Severity::note, Code::bank_conflict, cause,
                      access.moves_matrices()
                          ? "Each eight rows must lie in different banks. Pad each row by 16 "
                            "bytes, or XOR the number of its 16-byte chunk with that of the row."
                          : conflict_fix(shape, array.name, worst.stride)},
          .site = {{worst.block, thread}, access.line},
          .region = region,
          .index = index(lane),
          .count = 1};
}

std::vector<sim::Fault> BankWatcher::conflicts() const {
  std::vector<sim::Fault> notes;
  for (const auto& [key, worst] : worst_) {
    const sim::Region& region = memory_->regions()[key.second];
    if (worst.ways > 1 && region.role != sim::Region::reserved_shared)
      notes.push_back(describe(key.second, worst));
  }
  return notes;
}

}  // namespace dim3viz
