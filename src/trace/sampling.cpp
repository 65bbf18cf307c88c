#include "trace/sampling.h"

#include <fmt/format.h>

#include <set>

#include "base/numbers.h"

namespace dim3viz {
namespace {

std::set<unsigned> landmarks(unsigned size) {
  return {0, std::min(1U, size - 1), size / 2, std::max(size, 2U) - 2, size - 1};
}

}  // namespace

BlockList::BlockList(const Launch& launch, bool all, const std::optional<Thread>& selected)
    : grid_(launch.grid) {
  if (all && launch.threads() > Count{1} << 31U) {
    throw std::invalid_argument(
        fmt::format("Running every block is limited to 2^31 threads, and this launch has {}. Make "
                    "it smaller, or "
                    "leave out --all-blocks and --dump.",
                    grouped(launch.threads())));
  }
  if (all || launch.threads() <= Count{1} << 20U) {
    size_ = static_cast<std::uint64_t>(launch.blocks());
    return;
  }
  take_sample(selected);
}

void BlockList::limit(std::uint64_t most, const std::optional<Thread>& selected) {
  if (size_ > most && sample_.empty()) take_sample(selected);
  if (size_ <= most) return;
  std::erase_if(sample_, [&](Dim3 block) {
    return block != Dim3(0) && block != grid_ - 1U && !(selected && block == selected->block);
  });
  size_ = sample_.size();
}

void BlockList::take_sample(const std::optional<Thread>& selected) {
  for (const unsigned z : landmarks(grid_.z)) {
    for (const unsigned y : landmarks(grid_.y)) {
      for (const unsigned x : landmarks(grid_.x)) sample_.emplace_back(x, y, z);
    }
  }
  if (selected && std::ranges::count(sample_, selected->block) == 0)
    sample_.push_back(selected->block);
  std::ranges::sort(sample_, {}, [&](Dim3 block) { return linear<Count>(block, grid_); });
  size_ = sample_.size();
}

Dim3 BlockList::operator[](std::uint64_t index) const {
  if (!sample_.empty()) return sample_[index];
  return unravel(index, grid_);
}

}  // namespace dim3viz
