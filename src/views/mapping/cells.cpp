#include "views/mapping/cells.h"

#include <tbb/parallel_for.h>
#include "base/numbers.h"
#include "launch/notation.h"
#include "views/parts/thread_labels.h"

namespace dim3viz {
namespace {

struct Samples {
  glm::ivec2 size{0};
  std::vector<Occupant> occupants;

  const Occupant& at(glm::ivec2 p) const {
    static const Occupant outside;
    if (p.x < 0 || p.y < 0 || p.x >= size.x || p.y >= size.y) return outside;
    return occupants[static_cast<std::size_t>(p.y) * size.x + p.x];
  }
};

/// How much of a photo each role's colour hides.
float opacity_over_photo(Role role, bool by_thread) {
  if (role == Role::working || role == Role::split)
    return by_thread || role == Role::split ? 0.5F : 0;
  return role == Role::unreached || role == Role::repeated || role == Role::halo ? 0.75F : 1;
}

Samples add_mosaic(Page& page, const Territory& territory, const SheetWindow& window,
                   bool over_photo) {
  const glm::ivec2 size = window.samples();
  const std::size_t count = static_cast<std::size_t>(size.x) * size.y;
  const auto scale = static_cast<float>(window.scale().x);
  Samples samples{size, std::vector<Occupant>(count)};
  Mosaic mosaic{.box = {window.corner_of({0, 0}), window.corner_of(size)},
                .size = size,
                .cells = std::vector<std::uint32_t>(count),
                .gap = scale >= 4.5F && !over_photo ? std::clamp(scale / 14, 0.7F, 3.0F) : 0,
                .element_at = [window](glm::vec2 point) { return window.element_at(point); }};
  tbb::parallel_for(0, size.y, [&](int y) {
    for (int x = 0; x < size.x; ++x) {
      const auto element = window.sheet().element_at(window.cell_of({x, y}));
      const std::size_t i = static_cast<std::size_t>(y) * size.x + x;
      const Occupant& occupant = samples.occupants[i] =
          element ? territory.at(*element) : Occupant{};
      const float opacity =
          over_photo ? opacity_over_photo(occupant.role, territory.colouring().has_value()) : 1;
      if (occupant.role != Role::nothing)
        mosaic.cells[i] = glm::packUnorm4x8({territory.colour_of(occupant), opacity});
    }
  });
  page.add(std::move(mosaic), window.area());
  return samples;
}

/// The part in sight of the level whose pixels are about half a unit or more.
void add_photo(Page& page, const Photo& photo, const SheetWindow& window) {
  std::size_t number = 0;
  double step = 1;
  for (; number + 1 < photo.levels.size() && step * window.scale().x < 0.4; ++number) step *= 2;
  const Photo::Level& level = photo.levels[number];
  const glm::dvec2 origin(window.sheet().origin()), size(level.size);
  const auto pixel_at = [&](glm::vec2 point) {
    return clamp((window.position_at(point) - origin) / step, glm::dvec2(0), size);
  };
  const glm::ivec2 low = floor(pixel_at(window.area().min)),
                   high = ceil(pixel_at(window.area().max));
  if (!all(lessThan(low, high))) return;
  Mosaic mosaic{.box = {window.point_at(origin + glm::dvec2(low) * step),
                        window.point_at(origin + glm::dvec2(high) * step)},
                .size = high - low,
                .is_photo = true};
  for (int y = low.y; y < high.y; ++y) {
    const auto row = level.pixels.begin() + static_cast<std::ptrdiff_t>(y) * level.size.x;
    mosaic.cells.insert(mosaic.cells.end(), row + low.x, row + high.x);
  }
  page.add(std::move(mosaic), window.area());
}

/// Lines between neighbouring samples that `differ`, unless there are so many that they would hide
/// the cells.
template <class Differ>
void add_borders(Page& page, const Samples& samples, const SheetWindow& window, Colour colour,
                 float width, const Differ& differ) {
  constexpr std::size_t most_lines = 3000;
  std::vector<Path> lines;
  float length = 0;
  for (int along = 0; along < 2; ++along) {
    glm::ivec2 at{0}, back{0};
    back[1 - along] = 1;
    for (; at[1 - along] <= samples.size[1 - along]; ++at[1 - along]) {
      std::optional<glm::ivec2> start;
      for (at[along] = 0; at[along] <= samples.size[along]; ++at[along]) {
        const bool border = differ(samples.at(at), samples.at(at - back));
        if (border && !start) start = at;
        if (border || !start) continue;
        lines.push_back({{window.corner_of(*start), window.corner_of(at)}, colour, width});
        length += distance(lines.back().points[0], lines.back().points[1]);
        start.reset();
      }
      if (lines.size() > most_lines) return;
    }
  }
  const glm::vec2 size = window.corner_of(samples.size) - window.corner_of({0, 0});
  if (length * width > 0.22F * size.x * size.y + 4 * width * (size.x + size.y)) return;
  for (Path& line : lines) page.add(std::move(line), window.area().grown(width / 2));
}

bool same_block(const Occupant& a, const Occupant& b) {
  return a.thread && b.thread ? a.thread->block == b.thread->block : !a.thread && !b.thread;
}

void add_all_borders(Page& page, const Samples& samples, const Territory& territory,
                     const SheetWindow& window, bool over_photo) {
  using Side = const Occupant&;
  const Assignment& assignment = territory.assignment();
  const Colour ink = over_photo ? Colour(1) : style_of(Theme::light).ink;
  const double scale = window.scale().x;
  const bool grouped =
      assignment.mapping == Mapping::tiles || assignment.mapping == Mapping::adjacent;
  if (grouped && scale * assignment.each.x >= 9 && product(assignment.each) > 1)
    add_borders(page, samples, window, mix(ink, Colour(1), 0.35F), 0.8F,
                [](Side a, Side b) { return a.thread != b.thread; });
  if (scale * static_cast<double>(assignment.tile().x) >= 9 &&
      (scale >= 1 || !window.sheet().wraps()))
    add_borders(page, samples, window, ink, over_photo ? 1 : 1.6F,
                [](Side a, Side b) { return !same_block(a, b); });
  add_borders(page, samples, window, page.style().ink, 3,
              [](Side a, Side b) { return a.on_data() != b.on_data(); });
}

/// Names each patch of one block that is large enough.
void add_block_names(Page& page, const Samples& samples, const Launch& launch,
                     const SheetWindow& window) {
  for (int y = 0; y < samples.size.y; ++y) {
    for (int x = 0; x < samples.size.x; ++x) {
      const Occupant& first = samples.at({x, y});
      const auto same = [&](int column, int row) {
        return same_block(first, samples.at({column, row}));
      };
      if (!first.thread || same(x - 1, y) || same(x, y - 1)) continue;
      glm::ivec2 end(x, y);
      while (same(end.x, y)) ++end.x;
      while (same(x, end.y)) ++end.y;
      const Box patch = Box{window.corner_of({x, y}), window.corner_of(end)}.within(window.area());
      if (patch.size().x < 30 || patch.size().y < 19) continue;
      const std::string name = tuple(first.thread->block, launch.dimensions());
      const Text text =
          placed(launch.dimensions() == 1 && patch.size().x > 120 ? "block " + name : name,
                 patch.centre(), anchor::centre, {15, Face::bold}, page.style().ink);
      const Box pill = text.box().grown(4);
      if (!patch.grown(glm::vec2(-2, 0)).contains(pill) || !page.reserve(pill.grown(-5))) continue;
      page.add(Rect{.box = pill, .colour = page.style().background, .radius = 5, .opacity = 0.9F});
      page.add(text);
    }
  }
}

/// Returns the legend's note, or "" if no label fits.
std::string add_thread_labels(Page& page, const Samples& samples, const Subject& subject,
                              const Territory& territory, const SheetWindow& window) {
  const auto side = static_cast<float>(0.93 * window.scale().x);
  // Left to choose, the blocks' names say more than a crowd of small numbers.
  if (side < (subject.scene.labels == Labels::automatic ? 26 : smallest_text) || subject.photo)
    return "";
  Thread furthest;
  for (const Occupant& occupant : samples.occupants) {
    if (occupant.thread) furthest.block = max(furthest.block, occupant.thread->block);
  }
  const ThreadLabels labels(subject.scene.labels, subject.launch, furthest, side);
  for (int i = 0; labels.fit() && i < samples.size.x * samples.size.y; ++i) {
    const glm::ivec2 at(i % samples.size.x, i / samples.size.x);
    const Occupant& occupant = samples.at(at);
    if (!occupant.thread) continue;
    for (Text& text :
         labels.texts(*occupant.thread, (window.corner_of(at) + window.corner_of(at + 1)) / 2.0F,
                      territory.colour_of(occupant))) {
      if (window.area().contains(text.box())) page.add(std::move(text));
    }
  }
  return labels.note();
}

}  // namespace

std::string add_cells(Page& page, const Subject& subject, const Territory& territory,
                      const SheetWindow& window, const std::optional<Thread>& focus) {
  if (window.samples().x == 0 || window.samples().y == 0) return "";
  if (subject.photo) add_photo(page, *subject.photo, window);
  const Samples samples = add_mosaic(page, territory, window, subject.photo != nullptr);
  add_all_borders(page, samples, territory, window, subject.photo != nullptr);
  std::string note = add_thread_labels(page, samples, subject, territory, window);
  if (note.empty() && subject.scene.labels != Labels::none)
    add_block_names(page, samples, subject.launch, window);
  if (focus && window.shows_each_element()) {
    for (const auto& [colour, width] : {std::pair{Colour(1), 4.5F}, {Colour(0), 2.2F}}) {
      add_borders(page, samples, window, colour, width, [&](const Occupant& a, const Occupant& b) {
        return (a.thread == focus) != (b.thread == focus);
      });
    }
  }
  return note;
}

}  // namespace dim3viz
