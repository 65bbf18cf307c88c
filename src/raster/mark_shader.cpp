#include "raster/mark_shader.h"

#include <mutex>
#include <numeric>

namespace dim3viz {
namespace {

using GlyphKey = std::tuple<char32_t, Face, float, float, bool>;

/// Drawing a glyph costs far more than copying it, and most are the same from frame to frame.
GlyphImage cached_glyph(const GlyphKey& key) {
  constexpr std::size_t most_bytes = std::size_t{8} << 20U;
  static std::mutex mutex;
  static std::map<GlyphKey, GlyphImage> cache;
  static std::size_t bytes = 0;

  const std::scoped_lock lock(mutex);
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  if (bytes > most_bytes) {
    cache.clear();
    bytes = 0;
  }
  const auto& [character, face, size, shift, upward] = key;
  const GlyphImage& image = cache[key] = draw_glyph(character, {size, face}, shift, upward);
  bytes += image.coverage.size() + sizeof key + sizeof image;
  return image;
}

/// Calls `visit(tile number)` for each tile of `shader` that the mark may touch.
template <class Visit>
void for_each_tile(const Mark& mark, const MarkShader& shader, const Visit& visit) {
  constexpr int tile = MarkShader::tile;
  const glm::ivec2 first = (mark.region.min - shader.region.min) / tile;
  const glm::ivec2 last = (mark.region.max - 1 - shader.region.min) / tile;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      if (mark.kind != Mark::Kind::glyph) {
        const glm::vec2 centre = shader.region.min + glm::ivec2(x, y) * tile + tile / 2;
        // Outlines and slanting lines miss most of the tiles in their bounds.
        const float clear = mark.distance(centre) / tile - 0.75F;
        if (clear > 0) {
          x += static_cast<int>(clear);
          continue;
        }
      }
      visit(static_cast<std::size_t>(y) * shader.tiles_across + x);
    }
  }
}

}  // namespace

void MarkList::add(Mark mark, const Box& bounds, const Region& clip) {
  const Box inside = bounds.within({clip.min, clip.max});
  if (inside.empty()) return;
  mark.region = {floor(inside.min), ceil(inside.max)};
  marks_.push_back(mark);
}

void MarkList::add(const Rect& rect, const Region& clip) {
  const Box box{rect.box.min * scale_, rect.box.max * scale_};
  const glm::vec2 half = box.size() / 2.0F;
  add({.a = box.centre(),
       .b = half,
       .radius = std::min({rect.radius * scale_, half.x, half.y}),
       .stroke = rect.stroke * scale_,
       .colour = pack(paint(rect.colour, rect.opacity))},
      box.grown(rect.stroke * scale_ / 2 + 1), clip);
}

void MarkList::add(const Path& path, const Region& clip) {
  const float radius = path.width * scale_ / 2;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    const glm::vec2 a = path.points[i - 1] * scale_;
    const glm::vec2 b = path.points[i] * scale_;
    add({.a = a,
         .b = b,
         .radius = radius,
         .colour = pack({path.colour, 1}),
         .kind = Mark::Kind::segment},
        Box{min(a, b), max(a, b)}.grown(radius + 1), clip);
  }
}

void MarkList::add(const Text& text, const Region& clip) {
  const Font font{text.font.size * scale_, text.font.face};
  // Small text needs fractions of a pixel to be evenly spaced.
  const float shifts = font.size < 28 && !text.upward ? 4 : 1;
  glm::vec2 pen = text.pen * scale_;
  for (const char32_t character : decode_utf8(text.text)) {
    const float x = std::round(pen.x * shifts) / shifts;
    const Glyph& image = glyph(character, font, glm::fract(x), text.upward);
    const glm::vec2 corner = glm::vec2(std::floor(x), std::round(pen.y)) + glm::vec2(image.corner);
    add({.a = corner,
         .b = image.size,
         .colour = pack({text.colour, 1}),
         .kind = Mark::Kind::glyph,
         .coverage = image.coverage},
        {corner, corner + glm::vec2(image.size)}, clip);
    pen += advance(character, font) * (text.upward ? glm::vec2(0, -1) : glm::vec2(1, 0));
  }
}

const MarkList::Glyph& MarkList::glyph(char32_t character, Font font, float shift, bool upward) {
  const GlyphKey key{character, font.face, font.size, shift, upward};
  const auto [entry, added] = glyphs_.try_emplace(key);
  if (added) {
    const GlyphImage image = cached_glyph(key);
    entry->second = {image.size, image.corner, tables_->add(image.coverage)};
  }
  return entry->second;
}

MarkShader MarkList::take() {
  MarkShader shader{.region = marks_.front().region};
  for (const Mark& mark : marks_) {
    shader.region = {min(shader.region.min, mark.region.min),
                     max(shader.region.max, mark.region.max)};
  }
  const glm::ivec2 tiles = (shader.region.size() + MarkShader::tile - 1) / MarkShader::tile;
  shader.tiles_across = tiles.x;

  // A counting sort. Filling each list from its end, last mark first, leaves `starts` as the
  // starts.
  std::vector<unsigned> starts(static_cast<std::size_t>(tiles.x) * tiles.y + 1);
  for (const Mark& mark : marks_)
    for_each_tile(mark, shader, [&](std::size_t tile) { ++starts[tile]; });
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<unsigned> lists(starts.back());
  for (auto i = static_cast<unsigned>(marks_.size()); i-- > 0;) {
    for_each_tile(marks_[i], shader, [&](std::size_t tile) { lists[--starts[tile]] = i; });
  }

  shader.marks = tables_->add(marks_);
  shader.starts = tables_->add(starts);
  shader.lists = tables_->add(lists);
  marks_.clear();
  return shader;
}

}  // namespace dim3viz
