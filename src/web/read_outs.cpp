#include "web/read_outs.h"

#include <algorithm>

#include "figure/crop.h"
#include "figure/ruler_walk.h"
#include "web/read_out_words.h"

namespace dim3viz::web {
namespace {

using Bands = std::vector<HoverGrid::Band>;

/// Nobody can point at less than this.
constexpr float finest_band = 3;

Bands even_bands(float start, float end, int count) {
  Bands bands;
  const float pitch = (end - start) / static_cast<float>(count);
  for (int i = 0; i < count; ++i)
    bands.emplace_back(start + pitch * static_cast<float>(i),
                       start + pitch * static_cast<float>(i + 1));
  return bands;
}

/// For a picture with no rows or columns of its own.
Bands sample_bands(const Box& box, int axis, float pitch) {
  return even_bands(box.min[axis], box.max[axis],
                    static_cast<int>(std::ceil(box.size()[axis] / pitch)));
}

Bands mosaic_bands(const Mosaic& mosaic, int axis) {
  return even_bands(mosaic.box.min[axis], mosaic.box.max[axis], mosaic.size[axis]);
}

Bands lattice_bands(const Lattice& lattice, const Box& box, int axis) {
  if (lattice.rulers[axis].scale < 1) return sample_bands(box, axis, finest_band);
  Bands bands;
  for (const Span& span :
       visible_spans(lattice.rulers[axis], thread_depth, box.min[axis], box.max[axis]))
    bands.emplace_back(std::max<double>(span.start, box.min[axis]),
                       std::min<double>(span.end, box.max[axis]));
  return bands;
}

/// Finds where the read-out changes, along a line through the middle.
Bands scanned_bands(const HoverGrid& grid, int axis) {
  constexpr float stride = 4;
  const float end = grid.box.max[axis];
  glm::vec2 point = grid.box.centre();
  Bands bands;
  std::optional<ReadOut> last;
  for (int i = 0;
       (point[axis] = grid.box.min[axis] + stride * (static_cast<float>(i) + 0.5F)) < end; ++i) {
    ReadOut here = grid.at(point);
    if (here == last) continue;
    last = std::move(here);
    if (!bands.empty()) bands.back().y = point[axis] - stride / 2;
    bands.emplace_back(point[axis] - stride / 2, end);
  }
  return bands.empty() ? Bands{{grid.box.min[axis], end}} : bands;
}

HoverGrid link_grid(const Link& link, const std::vector<const Mosaic*>& mosaics) {
  HoverGrid grid{.box = link.box, .at = [&link](glm::vec2 point) {
                   const auto target = link.at(point);
                   return target ? read_out_of(*target) : ReadOut{};
                 }};
  const auto same = std::ranges::find_if(mosaics, [&](const Mosaic* mosaic) {
    return mosaic->box.grown(1).contains(link.box) && link.box.grown(1).contains(mosaic->box);
  });
  grid.columns = same != mosaics.end() ? mosaic_bands(**same, 0) : scanned_bands(grid, 0);
  grid.rows = same != mosaics.end() ? mosaic_bands(**same, 1) : scanned_bands(grid, 1);
  return grid;
}

/// Empty for an item in which nothing can be picked.
std::optional<HoverGrid> picture_grid(const Figure& figure, const Figure::Item& item,
                                      const Subject& subject) {
  const auto* mosaic = std::get_if<Mosaic>(&item.primitive);
  const auto* lattice = std::get_if<Lattice>(&item.primitive);
  const bool is_volume = std::holds_alternative<VolumePicture>(item.primitive);
  if (!(mosaic != nullptr && mosaic->element_at) && lattice == nullptr && !is_volume &&
      !std::holds_alternative<Solid>(item.primitive))
    return std::nullopt;
  HoverGrid grid{.box = box_around(item)};
  if (grid.box.empty()) return std::nullopt;
  const auto bands = [&](int axis) {
    if (mosaic != nullptr) return mosaic_bands(*mosaic, axis);
    if (lattice != nullptr) return lattice_bands(*lattice, grid.box, axis);
    return sample_bands(grid.box, axis, is_volume ? 12 : finest_band);
  };
  grid.columns = bands(0);
  grid.rows = bands(1);
  const bool is_beside = subject.beside && grid.box.centre().x > figure.size.x / 2;
  grid.at = [alone = Figure{.size = figure.size, .items = {item}},
             read = pick_reader(is_beside ? *subject.beside : subject)](glm::vec2 point) {
    const auto found = pick(alone, point);
    return found ? read(*found) : ReadOut{};
  };
  return grid;
}

/// Keeps the bands whose middle is in sight, and of those one in every `pitch` units.
void thin_out(Bands& bands, float low, float high, float pitch) {
  float last = -pitch;
  std::erase_if(bands, [&](HoverGrid::Band band) {
    const float middle = (band.x + band.y) / 2;
    if (middle < low || middle > high || band.y <= band.x || middle < last + pitch) return true;
    last = middle;
    return false;
  });
}

std::size_t cells_in(const HoverGrid& grid) { return grid.columns.size() * grid.rows.size(); }

/// Small grids keep all their cells, and the large ones share what is left.
void share_cells(std::vector<HoverGrid>& grids, std::size_t most) {
  std::vector<HoverGrid*> by_size;
  by_size.reserve(grids.size());
  for (HoverGrid& grid : grids) by_size.push_back(&grid);
  std::ranges::stable_sort(by_size, {}, [](const HoverGrid* grid) { return cells_in(*grid); });
  std::size_t others = by_size.size();
  for (HoverGrid* grid : by_size) {
    const std::size_t share = std::max<std::size_t>(most / others--, 16);
    const Bands columns = grid->columns, rows = grid->rows;
    for (int widened = 0; widened == 0 || cells_in(*grid) > share; ++widened) {
      const float pitch = 0.95F * finest_band * std::pow(1.2F, static_cast<float>(widened));
      thin_out(grid->columns = columns, grid->box.min.x, grid->box.max.x, pitch);
      thin_out(grid->rows = rows, grid->box.min.y, grid->box.max.y, pitch);
    }
    most -= std::min(most, cells_in(*grid));
  }
  std::erase_if(grids, [](const HoverGrid& grid) { return cells_in(grid) == 0; });
}

}  // namespace

std::vector<HoverGrid> hover_grids(const Figure& figure, const Subject& subject, std::size_t most) {
  std::vector<HoverGrid> grids;
  std::vector<const Mosaic*> mosaics;
  for (const Figure::Item& item : figure.items) {
    if (const auto* mosaic = std::get_if<Mosaic>(&item.primitive)) mosaics.push_back(mosaic);
    if (auto grid = picture_grid(figure, item, subject)) grids.push_back(std::move(*grid));
  }
  for (const Link& link : figure.links) {
    if (!link.box.empty()) grids.push_back(link_grid(link, mosaics));
  }
  share_cells(grids, most);
  return grids;
}

}  // namespace dim3viz::web
