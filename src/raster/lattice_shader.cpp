#include "raster/lattice_shader.h"

#include <algorithm>

namespace dim3viz {
namespace {

/// The pitch, in hairlines, from which gaps are drawn at full strength.
constexpr double gaps_in_full = 7;

/// How much of a sample of width `width` at `position` lies between `low` and `high`.
float coverage(double position, double width, double low, double high) {
  const double inside = std::min(position + width / 2, high) - std::max(position - width / 2, low);
  return saturate(static_cast<float>(inside / width));
}

std::vector<LatticeShader::Line> sample_lines(const Ruler& ruler, int first, int end,
                                              const Resolution& resolution) {
  const double sample = resolution.units_per_sample / ruler.scale;
  const double hairline =
      std::max({1.0F, resolution.units_per_pixel, resolution.units_per_sample}) / ruler.scale;

  // Gaps are at least a hairline wide, and fade away before they come close enough to shimmer.
  std::array<double, 4> inset{};
  std::array<float, 4> strength{};
  for (std::size_t d = 0; d < ruler.levels.size(); ++d) {
    const Level& level = ruler.levels[d];
    inset[d] = level.count > 1 ? std::max(0.0, (hairline - (level.pitch - level.size)) / 2) : 0;
    strength[d] = static_cast<float>(glm::smoothstep(3.0, gaps_in_full, level.pitch / hairline));
  }
  const auto detail =
      static_cast<float>(glm::smoothstep(5.0, 10.0, ruler.levels[block_depth].pitch / hairline));
  strength[block_panel_depth] = ruler.levels[block_panel_depth].count > 1
                                    ? std::min(detail, strength[block_panel_depth])
                                    : detail;
  const double outline = std::max(1.25 * hairline, 0.03);

  std::vector<LatticeShader::Line> lines;
  lines.reserve(static_cast<std::size_t>(end - first));
  for (int i = first; i < end; ++i) {
    double position = ruler.to_position((i + 0.5) * resolution.units_per_sample);
    LatticeShader::Line line{.address = ruler.nearest(position),
                             .block = coverage(position, sample, 0, ruler.extent()),
                             .cell = 1,
                             .detail = detail};
    for (std::size_t d = 0; d < ruler.levels.size(); ++d) {
      position -= ruler.levels[d].start(line.address[d]);
      const float inside = coverage(position, sample, inset[d], ruler.levels[d].size - inset[d]);
      (d <= block_depth ? line.block : line.cell) *= glm::mix(1.0F, inside, strength[d]);
    }
    const double rim = inset[thread_depth] + outline;
    line.hollow =
        glm::mix(0.75F, coverage(position, sample, rim, ruler.levels[thread_depth].size - rim),
                 strength[thread_depth]);
    lines.push_back(line);
  }
  return lines;
}

}  // namespace

bool needs_supersampling(const Lattice& lattice, float pixels_per_unit) {
  const Quantity by = lattice.colouring.by;
  const bool by_thread = by != Quantity::block && by < Quantity::block_x;
  if (lattice.colouring.period == 0 && !by_thread) return false;  // A smooth ramp.
  return std::ranges::any_of(lattice.rulers, [&](const Ruler& ruler) {
    return ruler.levels[by_thread ? thread_depth : block_depth].pitch * ruler.scale *
               std::min(1.0F, pixels_per_unit) <
           gaps_in_full;
  });
}

LatticeShader prepare(const Lattice& lattice, const Resolution& resolution, Tables& tables) {
  const Region& samples = resolution.samples;
  return {
      .lattice = lattice,
      .columns =
          tables.add(sample_lines(lattice.rulers[0], samples.min.x, samples.max.x, resolution)),
      .rows = tables.add(sample_lines(lattice.rulers[1], samples.min.y, samples.max.y, resolution)),
      .first_sample = samples.min};
}

}  // namespace dim3viz
