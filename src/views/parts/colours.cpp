#include "views/parts/colours.h"

#include <array>

#include "subject/subject.h"

namespace dim3viz {
namespace {

/// The longest cycle of colours in which no block of either grid matches the one below or behind
/// it.
unsigned block_period(Dim3 one, Dim3 other) {
  for (unsigned period = category_count; period >= 3; --period) {
    const auto suits = [&](Dim3 grid) {
      return (grid.y == 1 || grid.x % period != 0) &&
             (grid.z == 1 || std::uint64_t{grid.x} * grid.y % period != 0);
    };
    if (suits(one) && suits(other)) return period;
  }
  return category_count;
}

}  // namespace

Colouring make_colouring(Quantity quantity, const Launch& launch, const Launch* other) {
  if (other == nullptr) other = &launch;
  Colouring colouring{.by = quantity, .grid = launch.grid, .block = launch.block};
  if (quantity == Quantity::block || quantity == Quantity::warp) {
    const unsigned period =
        quantity == Quantity::block ? block_period(launch.grid, other->grid) : category_count;
    colouring.colours = categories();
    colouring.period = period;
    colouring.stride = {1, launch.grid.x % period,
                        std::uint64_t{launch.grid.x} * launch.grid.y % period};
  } else {
    const Count last = std::max(value_count(quantity, launch), value_count(quantity, *other)) - 1;
    colouring.colours = ramp_of(ColourMap::viridis);
    colouring.step = last == 0 ? 0 : 1 / static_cast<float>(last);
  }
  return colouring;
}

const Launch* launch_alike(const Page& page, const Scene& scene) {
  const Subject* other = page.partner;
  return other != nullptr && other->scene.view == scene.view && other->scene.colour == scene.colour
             ? &other->launch
             : nullptr;
}

Count value_count(Quantity quantity, const Launch& launch) {
  switch (quantity) {
    case Quantity::block:
      return launch.blocks();
    case Quantity::warp:
      return launch.warps_per_block();
    case Quantity::lane:
      return std::min(warp_size, launch.threads_per_block());
    case Quantity::thread_x:
      return launch.block.x;
    case Quantity::thread_y:
      return launch.block.y;
    case Quantity::thread_z:
      return launch.block.z;
    case Quantity::block_x:
      return launch.grid.x;
    case Quantity::block_y:
      return launch.grid.y;
    case Quantity::block_z:
      return launch.grid.z;
    case Quantity::global_id:
      break;
  }
  return launch.threads();
}

std::string name_of(Quantity quantity) {
  constexpr std::array names{"Block id",    "Warp",        "Lane",       "threadIdx.x",
                             "threadIdx.y", "threadIdx.z", "blockIdx.x", "blockIdx.y",
                             "blockIdx.z",  "Global id"};
  return names.at(static_cast<std::size_t>(quantity));
}

Quantity visible_quantity(Quantity wanted, const Launch& launch, const Grain& grain) {
  constexpr double finest_thread = 1.2, finest_block = 4;
  if (value_count(wanted, launch) == 1) return wanted;
  switch (wanted) {
    case Quantity::block_x:
    case Quantity::block_y:
      return grain.slice >= finest_block ? wanted : Quantity::global_id;
    case Quantity::block_z:
    case Quantity::global_id:
      return wanted;
    case Quantity::block:
      break;
    default:
      if (grain.thread >= finest_thread && grain.block >= finest_block) return wanted;
  }
  return grain.block >= finest_block ? Quantity::block : Quantity::global_id;
}

}  // namespace dim3viz
