#include "figure/bricks.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "figure/voxels.h"

namespace dim3viz {
namespace {

constexpr unsigned longest_row = 4096;  // Of bricks.

/// A brick runs from one voxel's centre to another's, so filtering in it reads `side + 1` a side.
std::pair<unsigned, unsigned> voxels_read(unsigned brick, unsigned side, unsigned size) {
  return {std::max(brick * side, 1U) - 1, std::min(brick * side + side, size)};
}

template <class T>
void find_peaks(const Texels& texels, Dim3 count, unsigned side, unsigned z, std::uint16_t* peaks) {
  using Number = std::conditional_t<std::is_integral_v<T>, T, float>;
  const Dim3 size = texels.size;
  std::vector<Number> columns(size.x);
  Number* const column = columns.data();
  const auto [z_first, z_end] = voxels_read(z, side, size.z);
  for (unsigned y = 0; y < count.y; ++y) {
    std::ranges::fill(columns, std::numeric_limits<Number>::lowest());
    const auto [y_first, y_end] = voxels_read(y, side, size.y);
    for (unsigned k = z_first; k < z_end; ++k) {
      for (unsigned j = y_first; j < y_end; ++j) {
        const std::byte* row = &texels.bytes[linear<std::size_t>({0, j, k}, size) * sizeof(T)];
        for (std::size_t i = 0; i < size.x; ++i)
          column[i] = std::max(column[i], static_cast<Number>(texel_at<T>(row, i)));
      }
    }
    for (unsigned x = 0; x < count.x; ++x) {
      const auto [first, end] = voxels_read(x, side, size.x);
      const float peak = static_cast<float>(*std::max_element(column + first, column + end));
      peaks[linear<std::size_t>({x, y, z}, count)] = static_cast<std::uint16_t>(
          glm::clamp((peak * texels.scale + texels.offset) * 65535 + 1, 0.0F, 65535.0F));
    }
  }
}

constexpr std::uint8_t widest = 254;

/// One row of cubes, from its peaks and the three rows that rays reach next. Returns the first and
/// last bricks that are not clear.
std::pair<int, int> fill_row(std::span<std::uint8_t> row, const std::uint16_t* peaks,
                             std::uint16_t clear_below,
                             const std::array<const std::uint8_t*, 3> next, bool backward) {
  const int length = static_cast<int>(row.size());
  std::array<std::uint8_t, longest_row + 2> padded;
  std::uint8_t* const least = padded.data() + 1;
  least[-1] = least[length] = widest;
  for (int x = 0; x < length; ++x) least[x] = std::min({next[0][x], next[1][x], next[2][x]});
  const std::uint8_t* const onward = least + (backward ? -1 : 1);
  for (int x = 0; x < length; ++x) {
    const std::uint8_t cube = std::min(std::min(least[x], onward[x]), std::uint8_t{widest - 1}) + 1;
    row[x] = peaks[x] < clear_below ? cube : 0;
  }
  const auto* first = static_cast<const std::uint8_t*>(std::memchr(row.data(), 0, row.size()));
  if (first == nullptr) return {length, -1};
  // Only a brick of this row can make a cube smaller than the rows ahead allow.
  int run = widest, last = 0;
  for (int i = 0; i < length; ++i) {
    const int x = backward ? i : length - 1 - i;
    run = std::min<int>(run + 1, row[x]);
    row[x] = static_cast<std::uint8_t>(run);
    last = std::max(last, run == 0 ? x : 0);
  }
  return {static_cast<int>(first - row.data()), last};
}

Clearance find_clearance(const Sight& sight, const BrickGrid& grid,
                         const std::vector<std::uint16_t>& peaks) {
  Clearance found{sight, grid, std::vector<std::uint8_t>(peaks.size())};
  const glm::ivec3 count(grid.count), onward = 1 - 2 * glm::ivec3(sight.backward);
  const auto clear_below =
      static_cast<std::uint16_t>(glm::clamp(sight.threshold, 0.0F, 1.0F) * 65535);
  const std::vector<std::uint8_t> outside(grid.count.x, widest);
  const auto start = [&](int y, int z) { return linear<std::size_t>(Dim3(0, y, z), grid.count); };
  const auto row = [&](int y, int z) {
    return y < 0 || z < 0 || y == count.y || z == count.z ? outside.data()
                                                          : &found.cubes[start(y, z)];
  };
  glm::ivec3 low = count, high(-1);
  for (int k = 0; k < count.z; ++k) {
    for (int j = 0; j < count.y; ++j) {
      const int y = sight.backward.y ? j : count.y - 1 - j;
      const int z = sight.backward.z ? k : count.z - 1 - k;
      const auto [first, last] =
          fill_row({&found.cubes[start(y, z)], grid.count.x}, &peaks[start(y, z)], clear_below,
                   {row(y + onward.y, z), row(y, z + onward.z), row(y + onward.y, z + onward.z)},
                   sight.backward.x);
      if (last < 0) continue;
      low = min(low, {first, y, z});
      high = max(high, {last, y, z});
    }
  }
  found.grid.low = grid.origin + glm::vec3(min(low, high + 1)) * grid.pitch;
  found.grid.high = grid.origin + glm::vec3(high + 1) * grid.pitch;
  return found;
}

}  // namespace

Bricks::Bricks(const Texels& texels) {
  unsigned side = 2;
  while (product(texels.size / side + 1U) > most || texels.size.x / side >= longest_row) side *= 2;
  grid_ = {.count = texels.size / side + 1U, .pitch = static_cast<float>(side)};
  peaks_.resize(static_cast<std::size_t>(product(grid_.count)));
  tbb::parallel_for(0U, grid_.count.z, [&](unsigned z) {
    with_texel(texels.type, [&](auto zero) {
      find_peaks<decltype(zero)>(texels, grid_.count, side, z, peaks_.data());
    });
  });
}

std::shared_ptr<const Clearance> Bricks::clearance(const Sight& sight) const {
  constexpr std::size_t kept = 6;  // An orbit needs four.
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(recent_, sight, &Clearance::sight);
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
  } else {
    if (recent_.size() == kept) recent_.pop_back();
    recent_.push_front(std::make_shared<Clearance>(find_clearance(sight, grid_, peaks_)));
  }
  return recent_.front();
}

}  // namespace dim3viz
