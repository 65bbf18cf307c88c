#pragma once

// Buffers and shared memory as arrays of numbers, which is how figures draw them.

#include <bit>
#include <unordered_map>
#include "trace/state.h"

namespace dim3viz {

struct TracedArray {
  std::string name;
  ptx::Element element;
  Size3 size{1};
  unsigned region = 0;
  bool shared = false;
  bool read_only = false;

  std::uint64_t count() const { return size.x * size.y * size.z; }

  /// An element's first number, given the bytes from `offset` on. Empty if they do not hold it.
  std::optional<double> value_in(std::span<const std::byte> bytes, std::uint64_t offset,
                                 std::uint64_t index) const;

  /// Calls `visit(index, bytes)` for each element that an access overlaps.
  template <class Visit>
  void for_each_in(std::uint64_t offset, unsigned size, const Visit& visit) const {
    const std::uint64_t each = element.size, end = offset + size;
    for (std::uint64_t index = offset / each; index * each < end; ++index)
      visit(index, std::min(end, (index + 1) * each) - std::max(offset, index * each));
  }
};

/// The buffers in the order of `state.buffers`, then the shared arrays.
class TracedArrays {
 public:
  TracedArrays(const ptx::Kernel& kernel, const DeviceState& state);

  const std::vector<TracedArray>& all() const { return arrays_; }
  const TracedArray& operator[](std::size_t index) const { return arrays_[index]; }

  /// Empty for the heap, and for the library's own memory.
  std::optional<unsigned> of_region(unsigned region) const {
    return region < by_region_.size() ? by_region_[region] : std::nullopt;
  }

  /// Calls `visit(array, lane, index, bytes)` for each element that a lane's access overlaps.
  template <class Visit>
  void for_each_in(const sim::Access& access, const Visit& visit) const {
    for (sim::Mask rest = access.lanes; rest != 0;) {
      const unsigned region = access.regions[sim::first_of(rest)];
      sim::Mask lanes = 0;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        lanes |= access.regions[lane] == region ? sim::bit(lane) : 0;
      lanes &= rest;
      rest &= ~lanes;
      const auto which = of_region(region);
      if (!which) continue;
      const TracedArray& array = arrays_[*which];
      // The usual case needs no division, since such an access is aligned to its size.
      if (array.element.size == access.size && std::has_single_bit(access.size) &&
          access.route == sim::Access::direct) {
        const int shift = std::countr_zero(access.size);
        for (const unsigned lane : sim::Lanes{lanes})
          visit(*which, lane, access.offsets[lane] >> shift, access.size);
        continue;
      }
      for (const unsigned lane : sim::Lanes{lanes}) {
        array.for_each_in(
            access.offsets[lane], access.size,
            [&](std::uint64_t index, std::uint64_t bytes) { visit(*which, lane, index, bytes); });
      }
    }
  }

 private:
  std::vector<TracedArray> arrays_;
  std::vector<std::optional<unsigned>> by_region_;
};

/// A `T` for each element of an array. Only the parts that are changed take room.
template <class T>
class Sparse {
 public:
  static constexpr std::uint64_t page_size = 256;

  T& operator[](std::uint64_t index) {
    if (last_ == nullptr || index / page_size != last_page_) turn_to(index / page_size);
    return last_[index % page_size];
  }

  T at(std::uint64_t index) const {
    const auto page = pages_.find(index / page_size);
    return page == pages_.end() ? T{} : page->second[index % page_size];
  }

  /// In no order, and with some that were never changed.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [number, page] : pages_) {
      for (std::uint64_t i = 0; i < page_size; ++i) visit(number * page_size + i, page[i]);
    }
  }

  std::uint64_t bytes() const { return pages_.size() * page_size * sizeof(T); }

  Sparse() = default;
  Sparse(Sparse&&) noexcept = default;
  Sparse& operator=(Sparse&&) noexcept = default;

 private:
  // Out of line, so that a loop over the lanes stays small enough to be inlined.
  [[gnu::noinline]] void turn_to(std::uint64_t page) {
    last_page_ = page;
    last_ = pages_.try_emplace(page, page_size).first->second.data();
  }

  std::unordered_map<std::uint64_t, std::vector<T>> pages_;
  std::uint64_t last_page_ = 0;
  T* last_ = nullptr;
};

}  // namespace dim3viz
