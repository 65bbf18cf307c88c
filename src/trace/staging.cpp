#include "trace/staging.h"

#include "launch/swizzle.h"

namespace dim3viz {
namespace {

std::uint64_t chunk_of(const sim::Access& access, unsigned lane) {
  return std::uint64_t{access.regions[lane]} << 32U | access.offset(lane) / chunk_bytes;
}

}  // namespace

void StagingFollower::accessed(const sim::Access& access, Staging& staging) {
  if (access.space != sim::Space::shared || staging.has_more) return;
  if (access.kind == sim::Access::load && !pieces_.empty()) use(access, staging);
  if (access.kind == sim::Access::store && access.route >= sim::Access::copy) copy(access, staging);
}

void StagingFollower::pause(std::uint32_t warps) { in_step_ &= ~warps; }

void StagingFollower::awaited(const sim::Access& store) {
  pause(1U << store.warp);
  for (const unsigned lane : sim::Lanes{store.lanes}) {
    const auto piece = pieces_.find(chunk_of(store, lane));
    if (piece != pieces_.end()) piece->second.awaited_before = steps_[store.warp];
  }
}

void StagingFollower::copy(const sim::Access& store, Staging& staging) {
  staging.producers |= 1U << store.warp;
  staging.copy_line = store.line;
  staging.in_bulk = store.route == sim::Access::bulk_copy;
  for (const unsigned lane : sim::Lanes{store.lanes}) {
    Piece& piece = pieces_[chunk_of(store, lane)];
    piece = {.bytes = std::min(piece.bytes + store.size, chunk_bytes),
             .issued_after = std::max(steps_[store.warp], piece.free_after),
             .free_after = piece.free_after};
  }
}

void StagingFollower::use(const sim::Access& load, Staging& staging) {
  const std::uint32_t warp = 1U << load.warp;
  for (const unsigned lane : sim::Lanes{load.lanes}) {
    const auto found = pieces_.find(chunk_of(load, lane));
    if (found == pieces_.end()) continue;
    if ((in_step_ & warp) == 0) ++steps_[load.warp];
    in_step_ |= warp;
    const unsigned steps = steps_[load.warp];
    staging.has_more = steps > Staging::most_tiles;
    if (staging.has_more) return;
    if (staging.tiles.empty()) staging.use_line = load.line;
    staging.consumers |= warp;
    Piece& piece = found->second;
    piece.free_after = std::max(piece.free_after, steps);
    if (piece.bytes == 0) continue;
    staging.tiles.resize(std::max<std::size_t>(staging.tiles.size(), steps));
    Staging::Tile& tile = staging.tiles[steps - 1];
    tile.bytes += std::exchange(piece.bytes, 0);
    tile.place = std::min(tile.place, found->first);
    tile.issued_after = std::min(std::max(tile.issued_after, piece.issued_after), steps - 1);
    tile.awaited_before = std::min({tile.awaited_before, piece.awaited_before, steps - 1});
  }
}

}  // namespace dim3viz
