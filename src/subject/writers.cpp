#include "subject/writers.h"

#include <atomic>

namespace dim3viz {

class Writers::Recorder : public sim::Observer {
 public:
  explicit Recorder(Writers& writers)
      : all_(&writers), count_(static_cast<std::uint64_t>(product(writers.size_))) {}

  bool reads_patterns() const override { return true; }

  void entered(const sim::Block& block) override {
    first_id_ =
        linear<std::uint32_t>(block.index, block.launch.grid) * block.launch.threads_per_block();
  }

  void accessed(const sim::Access& access) override {
    if (access.kind == sim::Access::load || access.space != sim::Space::global) return;
    const Layout& layout = all_->layout_;
    const std::uint32_t warp = first_id_ + access.warp * warp_size;
    // The usual case needs no division, since such an access is aligned to its size.
    const bool is_plain = access.size == layout.stride && std::has_single_bit(access.size) &&
                          layout.elements == 1 && !all_->table_.empty();
    const int shift = std::countr_zero(access.size);
    for (const unsigned lane : sim::Lanes{access.lanes}) {
      if (access.regions[lane] != all_->region_) continue;
      const std::uint64_t byte = access.offset(lane);
      if (is_plain) {
        put(byte >> shift, warp + lane);
        continue;
      }
      for (std::uint64_t point = layout.point_at(byte, count_);
           point <= layout.point_at(byte + access.size - 1, count_); ++point)
        all_->table_.empty() ? list(point, warp + lane) : put(point, warp + lane);
    }
  }

 private:
  void put(std::uint64_t point, std::uint32_t id) const {
    std::atomic_ref(all_->table_[point]).store(id, std::memory_order_relaxed);
  }

  void list(std::uint64_t point, std::uint32_t id) const {
    const std::scoped_lock lock(all_->mutex_);
    all_->sample_.emplace_back(point, id);
  }

  Writers* all_;
  std::uint64_t count_;
  std::uint32_t first_id_ = 0;
};

std::optional<Thread> Division::writer(const Launch& launch, Size3 point) const {
  if (census) return census->taker(row_major(point, census->question().size));
  const auto taker = boxes ? Assignment(launch, *boxes).taker(point) : Assignment::Taker{};
  return taker.exists ? std::optional(taker.thread) : std::nullopt;
}

Writers::Writers(unsigned region, Layout layout, Size3 size, bool few)
    : region_(region),
      layout_(std::move(layout)),
      size_(size),
      table_(few ? 0 : static_cast<std::size_t>(product(size)), Census::nobody) {}

decltype(TraceOptions::recorders) Writers::recorders() {
  return {[this](const DeviceState&) { return std::make_shared<Recorder>(*this); }};
}

/// The far corner of what the first block wrote.
std::optional<Size3> Writers::first_tile(const Launch& launch) const {
  Size3 tile(0);
  const unsigned threads = launch.threads_per_block();
  const auto add = [&](std::uint64_t point) { tile = max(tile, unravel(point, size_) + Size3(1)); };
  for (std::size_t point = 0; point < table_.size(); ++point) {
    if (table_[point] < threads) add(point);
  }
  for (const auto& [point, id] : sample_) {
    if (id < threads) add(point);
  }
  return tile.x > 0 ? std::optional(tile) : std::nullopt;
}

bool Writers::follows(const Assignment& assignment) const {
  // In these mappings a thread's id is a sum of one part for each axis.
  constexpr std::uint64_t outside = std::uint64_t{1} << 40U;
  const Launch launch{assignment.grid, assignment.block};
  const auto id_at = [&](Size3 point) {
    const auto [thread, exists] = assignment.taker(point);
    return exists ? static_cast<std::uint64_t>(global_id(launch, thread)) : outside;
  };
  std::array<std::vector<std::uint64_t>, 3> parts;
  for (int axis = 0; axis < 3; ++axis) {
    for (Size3 point(0); point[axis] < size_[axis]; ++point[axis])
      parts[axis].push_back(id_at(point) - (axis == 0 ? 0 : id_at(Size3(0))));
  }
  for (std::size_t row = 0; row * size_.x < table_.size(); ++row) {
    const std::uint32_t* ids = &table_[row * size_.x];
    const std::uint64_t rest = parts[1][row % size_.y] + parts[2][row / size_.y];
    bool same = true;
    for (std::size_t x = 0; x < size_.x; ++x)
      same &= ids[x] == Census::nobody || ids[x] == rest + parts[0][x];
    if (!same) return false;
  }
  return std::ranges::all_of(
      sample_, [&](const auto& each) { return id_at(unravel(each.first, size_)) == each.second; });
}

Division Writers::divide(const Launch& launch) && {
  using enum Mapping;
  Division division;
  const auto fits = [&](Mapping mapping, const Tiling& tiling) {
    const Data data{size_, mapping, tiling};
    if (follows({launch, data})) division.boxes = data;
    return division.boxes.has_value();
  };
  if (!fits(direct, {})) {
    const Size3 block(launch.block), tile = first_tile(launch).value_or(block);
    const Tiling tiling{.per_thread = Dim3((tile + block - Size3(1)) / block),
                        .halo = static_cast<unsigned>(block.x - std::min(block.x, tile.x)) / 2};
    for (const Mapping mapping : {halo, adjacent, strided, grid_stride}) {
      if (fits(mapping, tiling)) break;
    }
  }
  const Count left_out = division.boxes ? coverage(launch, *division.boxes).uncovered_elements : 0;
  if (table_.empty()) {
    if (sample_.empty()) division.boxes.reset();
    division.unwritten = left_out;
    return division;
  }
  division.unwritten = static_cast<Count>(std::ranges::count(table_, Census::nobody));
  if (!division.boxes || division.unwritten != left_out)
    division.census = std::make_shared<const Census>(launch, size_, std::move(table_));
  return division;
}

}  // namespace dim3viz
