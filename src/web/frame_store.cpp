#include "web/frame_store.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "export/svg_file.h"

namespace dim3viz::web {
namespace {

using Json = nlohmann::json;

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

double tenths(float value) { return std::round(double{value} * 10) / 10; }

Json box_json(const Box& box) {
  return {tenths(box.min.x), tenths(box.min.y), tenths(box.size().x), tenths(box.size().y)};
}

Json bands_json(const std::vector<HoverGrid::Band>& bands) {
  Json list = Json::array();
  for (const HoverGrid::Band band : bands) list.push_back({tenths(band.x), tenths(band.y)});
  return list;
}

}  // namespace

std::size_t FrameStore::place_in(Pool& pool, std::string key, bool is_json) {
  const auto [found, is_new] = pool.places.try_emplace(std::move(key), pool.places.size());
  if (is_new) {
    if (!pool.items.empty()) pool.items += ',';
    pool.items += is_json ? found->first : json_text(found->first);
    bytes_ += found->first.size();
  }
  return found->second;
}

std::vector<std::size_t> FrameStore::add_pieces(const Drawing::Group& group) {
  // A piece ends where its last shape says so, and not after some count. A shape that comes or goes
  // then changes one piece, and leaves all the later ones as they were.
  constexpr std::size_t usual_shapes = 24, most_shapes = 200;
  // An inner <svg> clips what it holds.
  std::string opening = "<g>";
  if (const auto& clip = group.clip) {
    opening = fmt::format(
        "<svg x='{0:.2f}' y='{1:.2f}' width='{2:.2f}' height='{3:.2f}' viewBox='{0:.2f} {1:.2f} "
        "{2:.2f} {3:.2f}'>",
        clip->min.x, clip->min.y, clip->size().x, clip->size().y);
  }
  std::vector<std::size_t> pieces;
  std::string piece;
  std::size_t count = 0;
  for (const Shape& shape : group.shapes) {
    const std::string markup = svg_markup(shape);
    piece += markup;
    if (std::hash<std::string>()(markup) % usual_shapes != 0 && ++count < most_shapes &&
        !std::holds_alternative<Bitmap>(shape) && &shape != &group.shapes.back())
      continue;
    pieces.push_back(place_in(
        pieces_, fmt::format("{}{}</{}>", opening, piece, group.clip ? "svg" : "g"), false));
    piece.clear();
    count = 0;
  }
  return pieces;
}

std::size_t FrameStore::add_grid(const HoverGrid& grid) {
  std::vector<std::size_t> lines;
  for (const HoverGrid::Band row : grid.rows) {
    std::string line;
    for (const HoverGrid::Band column : grid.columns) {
      ReadOut read_out = grid.at(glm::vec2(column.x + column.y, row.x + row.y) / 2.0F);
      const std::size_t text = place_in(texts_, std::move(read_out.text), false);
      line += line.empty() ? '[' : ',';
      line += read_out.step ? fmt::format("[{},{}]", text, *read_out.step) : std::to_string(text);
    }
    lines.push_back(place_in(lines_, line + ']', true));
  }
  return place_in(grids_,
                  json_text({{"box", box_json(grid.box)},
                             {"columns", bands_json(grid.columns)},
                             {"rows", bands_json(grid.rows)},
                             {"lines", lines}}),
                  true);
}

std::size_t FrameStore::add(const Drawing& drawing, const Box& view, const Annotations& words,
                            const std::vector<HoverGrid>& grids) {
  std::vector<std::size_t> pieces, grid_places;
  for (const Drawing::Group& group : drawing.groups)
    std::ranges::copy(add_pieces(group), std::back_inserter(pieces));
  for (const HoverGrid& grid : grids) grid_places.push_back(add_grid(grid));
  return place_in(frames_,
                  json_text({{"view", box_json(view)},
                             {"title", words.title},
                             {"caption", words.caption},
                             {"pieces", pieces},
                             {"grids", grid_places}}),
                  true);
}

std::string FrameStore::json_with(const Json& others) const {
  return fmt::format(R"({{"pieces":[{}],"texts":[{}],"lines":[{}],"grids":[{}],"frames":[{}],{})",
                     pieces_.items, texts_.items, lines_.items, grids_.items, frames_.items,
                     json_text(others).substr(1));
}

}  // namespace dim3viz::web
