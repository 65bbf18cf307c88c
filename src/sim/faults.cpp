#include "sim/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "launch/notation.h"

namespace dim3viz::sim {

void FaultLog::append(const FaultLog& later) {
  for (const auto& [key, fault] : later.faults_) {
    const bool is_known = places_.contains(key);
    Fault& kept = add(key, [&] { return fault; }, fault.count);
    if (is_known) kept.complain(fault.complaint);
    kept.reach = std::max(kept.reach, fault.reach);
    kept.lead = std::max(kept.lead, fault.lead);
  }
}

std::vector<Fault> FaultLog::faults() const {
  std::vector<Fault> list;
  list.reserve(faults_.size());
  for (const auto& entry : faults_) list.push_back(entry.second);
  std::ranges::stable_sort(list, {}, [](const Fault& fault) { return fault.finding.severity; });
  return list;
}

std::string describe(const Thread& thread, const Launch& launch) {
  return fmt::format("thread {} of block {}", tuple(thread.thread, rank(launch.block)),
                     tuple(thread.block, rank(launch.grid)));
}

std::int64_t element_at(std::uint64_t element_size, std::int64_t offset) {
  const auto stride = static_cast<std::int64_t>(element_size);
  return offset / stride - (offset % stride < 0 ? 1 : 0);
}

std::int64_t element_at(const Region& region, std::int64_t offset, unsigned size) {
  return element_at(region.element_size != 0 ? region.element_size : size, offset);
}

Shape shape_of(const Memory& memory, const Region& region, unsigned size) {
  const auto declared = memory.shapes.find(region.name);
  if (region.role == Region::variable && declared != memory.shapes.end()) return declared->second;
  return {region.element_size != 0 ? region.element_size : size};
}

std::string element_name(const std::string& array, const Shape& shape, std::int64_t index) {
  std::string inner;
  for (std::size_t axis = shape.extents.size(); axis > 1 && shape.extents[axis - 1] != 0; --axis) {
    // This rounds towards zero, so that the element before the first is [0][-1].
    const auto extent = static_cast<std::int64_t>(shape.extents[axis - 1]);
    inner.insert(0, fmt::format("[{}]", index % extent));
    index /= extent;
  }
  return fmt::format("{}[{}]{}", array, index, inner);
}

}  // namespace dim3viz::sim
