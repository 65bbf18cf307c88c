#include "guess/survey.h"

#include <algorithm>

namespace dim3viz {
namespace {

constexpr std::uint64_t survey_budget = 2'000'000;

}  // namespace

Survey::Survey(const Plan& plan, Size3 size, Progress& progress)
    : plan_(&plan), size_(size), progress_(&progress), state_(load_arguments(plan, progress)) {
  one_.resize(state_.device.memory.regions().size());
  if (!can_launch(*plan.program, plan.options)) {
    endless_ = true;
    return;
  }
  // A block on the data's edge may have nothing to do, and one further in may be outside.
  const Dim3 last = plan.options.launch.grid - 1U;
  for (const Dim3 block : {Dim3(1), Dim3(2), Dim3(4), Dim3(1, 1, 0), Dim3(1, 0, 0), Dim3(0)}) {
    one_ = sound(base_ = min(block, last));
    if (std::ranges::any_of(one_, &Sounding::written)) return;
  }
}

Soundings Survey::sound(Dim3 block) {
  const TraceOptions& options = plan_->options;
  Launch launch = options.launch;
  launch.grid = max(launch.grid, block + 1U);
  if (!endless_) {
    const auto found = sound_blocks(*plan_->program, state_,
                                    {launch, options.arch, survey_budget, {block}}, *progress_);
    if (found) return *found;
  }
  endless_ = true;
  return Soundings(one_.size());
}

unsigned Survey::region_of(const std::string& buffer) const {
  return std::ranges::find(state_.buffers, buffer, [](const Buffer& b) { return b.input.name; })
      ->region;
}

double Survey::scatter() {
  double widest = 0;
  for (const Buffer& buffer : state_.buffers) {
    const Sounding& found = one_[buffer.region];
    if (!found.touched()) continue;
    Size3 low(~std::uint64_t{0}), high(0);
    const std::set<std::uint32_t> places(found.places.begin(), found.places.end());
    for (const std::uint32_t place : places) {
      const Size3 point = unravel(place / buffer.input.element.size, size_);
      low = min(low, point);
      high = max(high, point);
    }
    // A block that a wrong size leaves little to do has a small box too, so its work counts twice.
    const auto count = static_cast<double>(places.size());
    widest = std::max(widest, static_cast<double>(product(high - low + Size3(1))) / count / count);
  }
  return widest > 0 ? widest : HUGE_VAL;
}

const Sounding& Survey::of_one(const std::string& buffer) const { return one_[region_of(buffer)]; }

const Sounding& Survey::of_all(const std::string& buffer) {
  constexpr unsigned parts = 16;
  if (!all_.empty()) return all_[region_of(buffer)];
  all_ = one_;
  const Dim3 grid = plan_->options.launch.grid;
  for (int axis = 0; axis < 3; ++axis) {
    std::set<unsigned> places{std::max(grid[axis], 2U) - 2, grid[axis] - 1};
    for (std::uint64_t part = 0; part < parts; ++part) places.insert(grid[axis] * part / parts);
    places.erase(base_[axis]);
    for (Dim3 block = base_; const unsigned place : places) {
      block[axis] = place;
      const Soundings found = sound(block);
      for (std::size_t i = 0; i < all_.size(); ++i) all_[i].add(found[i]);
    }
  }
  return all_[region_of(buffer)];
}

std::optional<std::uint64_t> Survey::first_point(Dim3 block, unsigned region,
                                                 const Layout& layout) {
  const Sounding found = sound(block)[region];
  const std::uint64_t byte = one_[region].written ? found.lowest_written : found.lowest;
  if (byte >= found.end) return std::nullopt;
  return byte / layout.stride;
}

Dim3 Survey::covering(const std::string& buffer, const Layout& layout) {
  const unsigned region = region_of(buffer);
  Dim3 grid = plan_->options.launch.grid;
  if (!one_[region].touched()) return grid;

  // The points from one block to the next, on each axis of the grid; 0 where that is not known.
  Size3 apart(0);
  for (int axis = 0; axis < plan_->program->dimensions; ++axis) {
    std::array<std::optional<std::uint64_t>, 3> firsts;
    for (Dim3 block = base_; auto& first : firsts) {
      first = first_point(block, region, layout);
      ++block[axis];
    }
    // The first block may leave out an edge.
    const int pair = firsts[2] ? 1 : 0;
    if (firsts[pair] && firsts[pair + 1] > firsts[pair] && (pair == 1 || base_[axis] > 0)) {
      apart[axis] = *firsts[pair + 1] - *firsts[pair];
    } else if (const unsigned working = base_[axis] + (firsts[1] ? 2 : 1);
               !firsts[2] && !endless_ && (grid[axis] < working || grid[axis] > working + 1)) {
      grid[axis] = working;
    }
  }

  const Size3 spans{size_.x, size_.x * size_.y, size_.x * size_.y * size_.z};
  const bool loops_over_planes =
      one_[region].end - one_[region].lowest > spans.z / 2 * layout.stride;
  for (int axis = 0; axis < 3; ++axis) {
    if (apart[axis] == 0) continue;
    const auto blocks_over = [&](int along) {
      return static_cast<unsigned>(ceil_div(spans[along], apart[axis]));
    };
    int along = apart[axis] < spans.x ? 0 : (apart[axis] < spans.y ? 1 : 2);
    // With fewer axes than the data, the grid's last may run on through the rest.
    const bool is_last = apart[axis] == std::max({apart.x, apart.y, apart.z});
    for (Dim3 beyond = base_; is_last && plan_->program->dimensions < rank(size_) &&
                              along + 1 < rank(size_) - (loops_over_planes && size_.z > 1 ? 1 : 0);
         ++along) {
      beyond[axis] = blocks_over(along) + blocks_over(along) / 2;
      if (blocks_over(along) > 1 && !first_point(beyond, region, layout)) break;
    }
    grid[axis] = blocks_over(along);
  }
  return grid;
}

}  // namespace dim3viz
