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

std::vector<Dim3> blocks_to_sample(const TraceOptions& options) {
  const Launch& launch = options.launch;
  if (options.all_blocks && launch.threads() > Count{1} << 31U) {
    throw std::invalid_argument(
        fmt::format("Running every block is limited to 2^31 threads, and this launch has {}. Make "
                    "it smaller, or leave out --all-blocks and --dump.",
                    grouped(launch.threads())));
  }
  const std::uint64_t most = options.most_blocks.value_or(~std::uint64_t{0});
  if (options.all_blocks || (launch.threads() <= Count{1} << 20U && launch.blocks() <= most))
    return {};

  const Dim3 grid = launch.grid, selected = options.selected.value_or(Thread{}).block;
  std::vector<Dim3> sample;
  for (const unsigned z : landmarks(grid.z)) {
    for (const unsigned y : landmarks(grid.y)) {
      for (const unsigned x : landmarks(grid.x)) sample.emplace_back(x, y, z);
    }
  }
  if (std::ranges::count(sample, selected) == 0) sample.push_back(selected);
  std::ranges::sort(sample, {}, [&](Dim3 block) { return linear<Count>(block, grid); });
  if (sample.size() > most) {
    std::erase_if(sample, [&](Dim3 block) {
      return block != Dim3(0) && block != grid - 1U && block != selected;
    });
  }
  return sample;
}

}  // namespace dim3viz
