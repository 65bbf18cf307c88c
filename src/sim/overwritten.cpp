#include "sim/overwritten.h"

#include <array>
#include <cstring>

#include "base/numbers.h"

namespace dim3viz::sim {
namespace {

/// Stands for every page that nothing had set, so that those take no room.
const std::array<std::byte, Overwritten::page_size> blank_page{};

}  // namespace

void Overwritten::restart(std::size_t regions) {
  regions_.clear();
  by_region_.assign(regions, nullptr);
  ignored_.assign(regions, false);
  used_ = 0;
}

void Overwritten::ignore(unsigned region) { ignored_[region] = true; }

Overwritten::Keeper Overwritten::keeper(unsigned region, std::span<std::byte> bytes) {
  if (region >= by_region_.size() || ignored_[region] || bytes.empty()) return {};
  const std::atomic_ref known(by_region_[region]);
  if (known.load(std::memory_order_acquire) == nullptr) {
    const std::scoped_lock lock(mutex_);
    const auto [place, fresh] = regions_.try_emplace(region);
    if (fresh) place->second = {bytes, decltype(Pages::kept)(ceil_div(bytes.size(), page_size))};
    known.store(&place->second, std::memory_order_release);
  }
  return {*this, *known.load(std::memory_order_acquire)};
}

void Overwritten::keep(Pages& pages, std::size_t page) {
  const std::scoped_lock lock(mutex_);
  if (pages.kept[page] != nullptr) return;
  const std::span bytes = page_of(pages.bytes, page);
  const std::byte* copy = blank_page.data();
  if (std::memcmp(bytes.data(), copy, bytes.size()) != 0) {
    if (used_ == copies_.size())
      copies_.push_back(std::make_unique_for_overwrite<std::byte[]>(page_size));
    std::memcpy(copies_[used_].get(), bytes.data(), bytes.size());
    copy = copies_[used_++].get();
  }
  pages.kept[page].store(copy, std::memory_order_release);
}

std::span<const std::byte> Overwritten::before(unsigned region, std::size_t page) const {
  const Pages* pages = by_region_.at(region);
  if (pages == nullptr || pages->kept[page] == nullptr) return {};
  return {pages->kept[page].load(), page_of(pages->bytes, page).size()};
}

void Overwritten::restore() const {
  for (const auto& [region, pages] : regions_) {
    for (std::size_t page = 0; page < pages.kept.size(); ++page) {
      if (const std::span old = before(region, page); !old.empty())
        std::memcpy(page_of(pages.bytes, page).data(), old.data(), old.size());
    }
  }
}

}  // namespace dim3viz::sim
