#include "trace/arrivals.h"

#include <algorithm>

namespace dim3viz {
namespace {

void merge(std::vector<std::uint32_t>& into, const std::vector<std::uint32_t>& from) {
  for (std::size_t i = 0; i < into.size(); ++i) into[i] = std::max(into[i], from[i]);
}

}  // namespace

void Arrivals::reset(unsigned threads, unsigned blocks) {
  per_block_ = round_up(threads, warp_size);
  threads_ = per_block_ * blocks;
  barriers_.clear();
  learnt_.clear();
}

void Arrivals::arrive(const sim::Signal& signal, std::uint32_t now, std::uint32_t warp_known,
                      std::uint32_t block_known) {
  learnt_.resize(threads_);
  Clocks& clocks = barriers_[signal.object].arriving;
  clocks.resize(threads_);
  // Within one block, the tick of its last barrier tells that by itself.
  for (unsigned thread = first_; threads_ > per_block_ && thread < first_ + per_block_; ++thread)
    clocks[thread] = std::max(clocks[thread], block_known);
  const Clocks* merged = nullptr;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned thread = first_ + signal.warp * warp_size + lane;
    const bool arrives = sim::has(signal.lanes, lane);
    clocks[thread] = std::max(clocks[thread], arrives ? now : warp_known);
    if (!arrives || !learnt_[thread] || learnt_[thread].get() == merged) continue;
    merged = learnt_[thread].get();
    merge(clocks, *merged);
  }
}

void Arrivals::complete(const sim::Signal& signal) {
  Barrier& barrier = barriers_[signal.object];
  barrier.arriving.resize(threads_);
  barrier.complete = std::make_shared<const Clocks>(barrier.arriving);
  // A numbered barrier is no object in memory, and may join other warps the next time.
  if (signal.object < sim::address::of_shared(0)) barrier.arriving.clear();
}

void Arrivals::wait(const sim::Signal& signal) {
  learnt_.resize(threads_);
  const std::shared_ptr<const Clocks> news = barriers_[signal.object].complete;
  if (!news) return;
  // Lanes that knew the same go on sharing it.
  std::shared_ptr<const Clocks> before, after = news;
  for (const unsigned lane : sim::Lanes{signal.lanes}) {
    auto& known = learnt_[first_ + signal.warp * warp_size + lane];
    if (known != before) {
      before = known;
      Clocks both = *news;
      if (known) merge(both, *known);
      after = std::make_shared<const Clocks>(std::move(both));
    }
    known = after;
  }
}

void Arrivals::pool(unsigned first_warp, unsigned warps, sim::Mask lanes) {
  if (learnt_.empty()) return;
  const auto for_each_thread = [&](const auto& use) {
    for (unsigned warp = first_warp; warp < first_warp + warps; ++warp) {
      for (const unsigned lane : sim::Lanes{lanes}) use(learnt_[first_ + warp * warp_size + lane]);
    }
  };
  std::shared_ptr<const Clocks> all, last;
  for_each_thread([&](const std::shared_ptr<const Clocks>& known) {
    if (!known || known == std::exchange(last, known)) return;
    if (!all) {
      all = known;
      return;
    }
    Clocks both = *all;
    merge(both, *known);
    all = std::make_shared<const Clocks>(std::move(both));
  });
  for_each_thread([&](std::shared_ptr<const Clocks>& known) { known = all; });
}

}  // namespace dim3viz
