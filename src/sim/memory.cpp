#include "sim/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

namespace dim3viz::sim {
namespace {

std::uint64_t heap_cost(std::uint64_t size) { return std::max<std::uint64_t>(size, 16); }

/// A freed address is given out again only after this many others, so that a late use is caught.
constexpr std::size_t heap_quarantine = 1U << 16U, buffer_quarantine = 1U << 10U;

using Contents = std::unique_ptr<std::byte, void (*)(void*)>;

Contents zeroed(std::uint64_t size) {
  Contents contents(static_cast<std::byte*>(std::calloc(size + 1, 1)), std::free);
  if (!contents) throw std::bad_alloc();
  // The system hands out large pages several times as quickly.
  constexpr std::size_t large_page = 2U << 20U;
  void* start = contents.get();
  std::size_t room = size;
  if (std::align(large_page, large_page, start, room) != nullptr)
    madvise(start, room - room % large_page, MADV_HUGEPAGE);
  return contents;
}

}  // namespace

unsigned Memory::add(Region region) {
  contents_.push_back(zeroed(region.space == Space::shared ? 0 : region.size));
  regions_.push_back(std::move(region));
  return static_cast<unsigned>(regions_.size() - 1);
}

unsigned Memory::add_or_reuse(Region region) {
  if (removed_.size() <= buffer_quarantine) return add(std::move(region));
  const unsigned index = removed_.front();
  removed_.pop_front();
  unmap(index);
  contents_[index] = zeroed(region.size);
  regions_[index] = std::move(region);
  return index;
}

void Memory::remove(unsigned region) {
  regions_[region].role = Region::freed;
  regions_[region].size = 0;
  contents_[region].reset();
  removed_.push_back(region);
}

void Memory::map(unsigned region, std::uint64_t host_address, std::uint64_t margin,
                 std::byte* bytes) {
  regions_[region].host_address = host_address;
  regions_[region].margin = margin;
  mapped_[host_address - margin] = region;
  if (bytes != nullptr) contents_[region] = Contents(bytes, [](void*) {});
}

void Memory::unmap(unsigned region) {
  Region& unmapped = regions_[region];
  if (unmapped.host_address != 0) mapped_.erase(unmapped.host_address - unmapped.margin);
  unmapped.host_address = unmapped.margin = 0;
}

std::optional<Memory::Found> Memory::find_mapped(std::uint64_t generic) const {
  const auto next = mapped_.upper_bound(generic);
  if (next == mapped_.begin()) return std::nullopt;
  const auto [start, index] = *std::prev(next);
  const Region& region = regions_[index];
  if (generic - start >= region.size + 2 * region.margin) return std::nullopt;
  return Found{index, region.host_address};
}

void Memory::set_checkpoint() {
  if (!checkpoint_) checkpoint_ = std::make_unique<Checkpoint>();
  checkpoint_->regions = regions_.size();
  checkpoint_->pages.restart(regions_.size());
  checkpoint_->heap.reset();
  checkpoint_->replaced.clear();
}

void Memory::roll_back() {
  const auto count = static_cast<std::ptrdiff_t>(checkpoint_->regions);
  regions_.erase(regions_.begin() + count, regions_.end());
  contents_.erase(contents_.begin() + count, contents_.end());
  for (auto& [index, old] : checkpoint_->replaced)
    std::tie(regions_[index], contents_[index]) = std::move(old);
  if (checkpoint_->heap) heap_ = std::move(*checkpoint_->heap);
  checkpoint_->pages.restore();
  set_checkpoint();
}

const Region& Memory::region_before(unsigned region) const {
  const auto old = checkpoint_->replaced.find(region);
  return old == checkpoint_->replaced.end() ? regions_[region] : old->second.first;
}

std::span<const std::byte> Memory::page_before(unsigned region, std::size_t page) const {
  if (const auto kept = checkpoint_->pages.before(region, page); !kept.empty()) return kept;
  const auto old = checkpoint_->replaced.find(region);
  return Overwritten::page_of(old == checkpoint_->replaced.end()
                                  ? bytes(region)
                                  : std::span(old->second.second.get(), old->second.first.size),
                              page);
}

void Memory::replace(unsigned index, Region region) {
  if (checkpoint_ && index < checkpoint_->regions && !checkpoint_->replaced.contains(index)) {
    checkpoint_->pages.ignore(index);
    checkpoint_->replaced.try_emplace(index, regions_[index], std::move(contents_[index]));
  }
  contents_[index] =
      region.role == Region::freed ? Contents(nullptr, std::free) : zeroed(region.size);
  regions_[index] = std::move(region);
}

Memory::Heap& Memory::changed_heap() {
  if (checkpoint_ && !checkpoint_->heap) checkpoint_->heap = heap_;
  return heap_;
}

Memory Memory::copy() const {
  static constexpr std::array<std::byte, 4096> zeros{};
  Memory other;
  other.images = images;
  other.shapes = shapes;
  other.mapped_ = mapped_;
  other.heap_ = heap_;
  other.removed_ = removed_;
  for (const Region& region : regions_) {
    const unsigned index = other.add(region);
    for (std::uint64_t at = 0; region.space != Space::shared && at < region.size;
         at += zeros.size()) {
      const std::size_t size = std::min<std::uint64_t>(zeros.size(), region.size - at);
      if (std::memcmp(&bytes(index)[at], zeros.data(), size) != 0)
        std::memcpy(&other.bytes(index)[at], &bytes(index)[at], size);
    }
  }
  return other;
}

void Memory::rename(unsigned region, std::string name, std::uint64_t element_size) {
  regions_[region].name = std::move(name);
  regions_[region].element_size = element_size;
}

std::uint64_t Memory::allocate(std::uint64_t size) {
  if (heap_cost(size) > heap_.size - std::min(heap_.used, heap_.size) || size >= largest_region ||
      regions_.size() == address::most_regions)
    return 0;
  Heap& heap = changed_heap();
  heap.used += heap_cost(size);
  const Region region{.name = std::string(heap_name), .role = Region::heap, .size = size};
  if (heap.freed.size() <= heap_quarantine) return address::of_region(add(region));
  const unsigned index = heap.freed.front();
  heap.freed.pop_front();
  replace(index, region);
  return address::of_region(index);
}

std::optional<unsigned> Memory::release(std::uint64_t address) {
  const std::uint64_t index = (address >> address::slot_bits) - address::first_region_slot;
  if (index >= regions_.size() || address != address::of_region(index) ||
      regions_[index].role != Region::heap)
    return std::nullopt;
  Heap& heap = changed_heap();
  heap.used -= std::min(heap.used, heap_cost(regions_[index].size));
  replace(index, {.name = regions_[index].name, .role = Region::freed});
  return heap.freed.emplace_back(index);
}

void Memory::lay_out_shared(const std::vector<unsigned>& shared_regions,
                            const std::vector<Region>& layout) {
  for (Region& region : regions_) {
    if (region.space == Space::shared) region.size = 0;
  }
  for (std::size_t i = 0; i < layout.size(); ++i) regions_[shared_regions[i]] = layout[i];
}

void Memory::set_dynamic_shared(const std::vector<unsigned>& shared_regions, unsigned size) {
  for (const unsigned region : shared_regions) {
    if (regions_[region].role == Region::dynamic_shared) regions_[region].size = size;
  }
}

}  // namespace dim3viz::sim
