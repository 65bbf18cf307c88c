#include "views/tensor/tiling.h"

namespace dim3viz {
namespace {

/// A warp's lanes lie 8 across and 4 down.
TileWriters tiling_by_sliders(const TensorSettings& settings) {
  const bool in_order = settings.topic == TensorTopic::order;
  const unsigned side = in_order ? settings.side : 4;
  const unsigned group = in_order ? std::min(settings.group, side) : 1;
  const glm::uvec2 thread(settings.thread_columns, settings.thread_rows),
      warp = thread * glm::uvec2(8, 4),
      block = warp * glm::uvec2(settings.warps_across, settings.warps_down),
      tile = in_order ? glm::uvec2(1) : block;
  TileWriters tiling{.size = tile * side, .warp = {{0, 0}, warp}, .thread = {{0, 0}, thread}};
  tiling.thread_elements = std::uint64_t{thread.x} * thread.y;
  const auto block_at = [=](glm::uvec2 at) {
    const unsigned top = at.y / group * group;
    return top * side + at.x * std::min(group, side - top) + at.y - top;
  };
  tiling.writer_at = [=, across = settings.warps_across](glm::uvec2 at) {
    const glm::uvec2 which = at % block / warp, lane = at % warp / thread;
    return TileWriters::Writer{block_at(at / tile),
                               (which.y * across + which.x) * warp_size + lane.y * 8 + lane.x};
  };
  for (unsigned i = 0; i < side * side; ++i) {
    const glm::uvec2 at(i % side, i / side);
    tiling.blocks[block_at(at)] = {at * tile, (at + 1U) * tile};
  }
  return tiling;
}

/// The product's result, or else the last buffer that is written.
std::optional<unsigned> output_of(const PassRecord& record) {
  if (record.product) return record.product->matrices[2].array;
  for (auto i = static_cast<unsigned>(record.summaries.size()); i-- > 0;) {
    if (!record.arrays[i].shared && record.summaries[i].written > 0) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<TileWriters> tiling_of(const TensorCase& shown) {
  if (shown.pass == nullptr) return tiling_by_sliders(shown.settings);
  const PassRecord& record = *shown.record;
  const std::optional<unsigned> output = output_of(record);
  if (!output) return std::nullopt;
  const TracedArray& array = record.arrays[*output];
  const std::uint64_t width = record.product ? record.product->matrices[2].size.x : array.size.x;
  const TraceOptions& options = shown.pass->options;
  const Thread followed = options.selected.value_or(Thread{});
  const Sparse<Use>& uses = record.usage[*output].elements;
  const auto writer_of = [grid = options.launch.grid](const Use& use) {
    const Toucher& last = use.last_writer;
    return last ? std::optional(
                      TileWriters::Writer{linear<std::uint64_t>(last.block(), grid), last.thread})
                : std::nullopt;
  };
  TileWriters tiling{
      .name = array.name,
      .size = {width, array.count() / width},
      .followed = {linear<std::uint64_t>(followed.block, options.launch.grid),
                   linear<unsigned>(followed.thread, options.launch.block)},
      .is_sample = !options.sample.empty(),
      .writer_at = [=, &uses](glm::uvec2 at) { return writer_of(uses.at(at.y * width + at.x)); }};
  // A producer writes nothing, so the block's next thread that does is shown.
  unsigned next = ~0U;
  uses.for_each([&](std::uint64_t, const Use& use) {
    const auto writer = writer_of(use);
    if (writer && writer->block == tiling.followed.block)
      next = std::min(next, writer->thread - tiling.followed.thread);
  });
  tiling.followed.thread += next;
  uses.for_each([&](std::uint64_t index, const Use& use) {
    const auto writer = writer_of(use);
    if (!writer) return;
    const glm::uvec2 at(index % width, index / width);
    tiling.blocks[writer->block].include(at);
    if (writer->block != tiling.followed.block) return;
    if (writer->thread / warp_size == tiling.followed.thread / warp_size) tiling.warp.include(at);
    if (writer->thread != tiling.followed.thread) return;
    tiling.thread.include(at);
    ++tiling.thread_elements;
  });
  return tiling;
}

Wave::Wave(const TileWriters& tiling, unsigned most) {
  for (const auto& [block, patch] : tiling.blocks) {
    if (blocks.size() == most) break;
    blocks.push_back(block);
    rows.emplace(patch.first.y, patch.end.y);
    columns.emplace(patch.first.x, patch.end.x);
  }
}

}  // namespace dim3viz
