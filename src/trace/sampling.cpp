#include "trace/sampling.h"

#include <set>

namespace dim3viz {
namespace {

std::set<unsigned> landmarks(unsigned size) {
  return {0, std::min(1U, size - 1), size / 2, std::max(size, 2U) - 2, size - 1};
}

}  // namespace

std::vector<Dim3> blocks_to_sample(Dim3 grid, Dim3 selected, std::uint64_t most) {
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

std::vector<Dim3> leading_blocks(Dim3 grid, std::uint64_t most) {
  std::vector<Dim3> sample;
  for (std::uint64_t i = 0; i < std::clamp<std::uint64_t>(most, 1, 8) && i < product(grid); ++i)
    sample.emplace_back(unravel(i, grid));
  return sample;
}

std::vector<Dim3> scattered_blocks(Dim3 grid, unsigned more) {
  std::vector<Dim3> blocks;
  const auto add = [&](Dim3 block) {
    if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  };
  for (const Dim3 block : {Dim3(0), grid - 1U, grid / 2U}) add(block);
  // Steps that no fraction comes close to, so that they fall in with no pattern of the kernel's.
  const glm::dvec3 step(0.6180339887, 0.4142135624, 0.7320508076);
  for (unsigned i = 1; i <= more; ++i)
    add(Dim3(fract(0.5 + step * static_cast<double>(i)) * glm::dvec3(grid)));
  return blocks;
}

std::vector<Dim3> even_sample(Dim3 grid, unsigned count) {
  if (product(grid) <= count + 2) return {};
  std::vector<Dim3> blocks = scattered_blocks(grid, count - 1);
  blocks.erase(blocks.begin(), blocks.begin() + 2);
  std::ranges::sort(blocks, {}, [&](Dim3 block) { return linear<Count>(block, grid); });
  return blocks;
}

}  // namespace dim3viz
