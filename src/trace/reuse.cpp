#include "trace/reuse.h"

namespace dim3viz {

void ReuseSampler::extend(Piece& piece, const Piece& later) {
  const auto width = [](std::uint32_t a, std::uint32_t b) {
    return std::bit_width(std::max(a, b) - std::min(a, b));
  };
  if (piece.first.block == 0) {
    piece.first = later.first;
  } else {
    ++returns_[width(piece.last.block, later.first.block)]
              [width(piece.last.clock, later.first.clock)];
  }
  piece.last = later.last;
}

void ReuseSampler::touch(std::uint32_t first, std::uint32_t last, Time now) {
  std::array<Piece, pieces_per_stretch>* pieces = nullptr;
  for (std::uint32_t i = first / Reuse::piece; i <= last / Reuse::piece; ++i) {
    if (!is_watched(i / pieces_per_stretch)) continue;
    if (pieces == nullptr || i % pieces_per_stretch == 0)
      pieces = &stretches_[i / pieces_per_stretch];
    extend((*pieces)[i % pieces_per_stretch], {now, now});
  }
}

void ReuseSampler::append(const ReuseSampler& later) {
  for (const auto& [stretch, pieces] : later.stretches_) {
    auto& own = stretches_[stretch];
    for (unsigned i = 0; i < pieces_per_stretch; ++i) {
      if (pieces[i].first.block != 0) extend(own[i], pieces[i]);
    }
  }
  for (std::size_t blocks = 0; blocks < returns_.size(); ++blocks) {
    for (std::size_t clock = 0; clock < returns_.size(); ++clock)
      returns_[blocks][clock] += later.returns_[blocks][clock];
  }
}

Reuse ReuseSampler::result() const {
  Reuse reuse;
  for (const auto& [stretch, pieces] : stretches_) {
    for (const Piece& piece : pieces) reuse.pieces += piece.first.block != 0 ? group_size : 0;
  }
  for (unsigned blocks = 0; blocks < returns_.size(); ++blocks) {
    for (unsigned clock = 0; clock < returns_.size(); ++clock) {
      if (returns_[blocks][clock] == 0) continue;
      reuse.returns.push_back({distance_of_width(blocks), distance_of_width(clock),
                               static_cast<double>(returns_[blocks][clock]) * group_size});
    }
  }
  return reuse;
}

}  // namespace dim3viz
