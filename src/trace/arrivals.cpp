#include "trace/arrivals.h"

#include <algorithm>

namespace dim3viz {
namespace {

void merge(std::vector<std::uint32_t>& into, const std::vector<std::uint32_t>& from) {
  for (std::size_t i = 0; i < into.size(); ++i) into[i] = std::max(into[i], from[i]);
}

}  // namespace

void Arrivals::reset(unsigned threads) {
  threads_ = round_up(threads, warp_size);
  barriers_.clear();
  learnt_.clear();
}

void Arrivals::arrive(const sim::Signal& signal, std::uint32_t now, std::uint32_t warp_known) {
  learnt_.resize(threads_);
  Clocks& clocks = barriers_[signal.object].arriving;
  clocks.resize(threads_);
  const Clocks* merged = nullptr;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned thread = signal.warp * warp_size + lane;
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
    auto& known = learnt_[signal.warp * warp_size + lane];
    if (known != before) {
      before = known;
      Clocks both = *news;
      if (known) merge(both, *known);
      after = std::make_shared<const Clocks>(std::move(both));
    }
    known = after;
  }
}

}  // namespace dim3viz
