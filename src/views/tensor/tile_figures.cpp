// The tiles of blocks, warps and threads, and the order in which blocks take theirs.

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/parts/legend.h"
#include "views/tensor/table.h"
#include "views/tensor/tiling.h"

namespace dim3viz {
namespace {

constexpr unsigned most_samples = 128;
constexpr std::uint64_t no_writer = ~std::uint64_t{0};

std::string sides_of(glm::uvec2 size) { return fmt::format("{} × {}", size.y, size.x); }

/// Who writes a patch, as rectangles that have one writer each.
class WriterMap {
 public:
  using Key = std::function<std::uint64_t(const TileWriters::Writer&)>;

  WriterMap(const TileWriters& tiling, const ElementBox& patch, const Key& key)
      : patch_(patch),
        step_((patch.size() + most_samples - 1U) / most_samples),
        size_((patch.size() + step_ - 1U) / step_) {
    for (unsigned i = 0; i < size_.x * size_.y; ++i) {
      const auto writer =
          tiling.writer_at(patch.first + glm::uvec2(i % size_.x, i / size_.x) * step_);
      keys_.push_back(writer ? key(*writer) : no_writer);
    }
  }

  /// The table has a cell for each element. Those from `first` to `last` stand out. The others are
  /// grey, unless they are `coloured`.
  void draw(Page& page, const Table& table, std::uint64_t first, std::uint64_t last,
            bool coloured) && {
    page.add(Rect{.box = table.box(), .colour = page.style().surface});
    const std::string widest =
        std::to_string(std::ranges::max(keys_, {}, [](std::uint64_t key) { return key + 1; }));
    for (unsigned i = 0; i < keys_.size(); ++i) {
      const std::uint64_t key = keys_[i];
      if (key == no_writer) continue;
      const glm::uvec2 at(i % size_.x, i / size_.x), count = take_rectangle(at);
      const bool strong = key >= first && key <= last;
      const Box box = table.cell(at * step_, min(count * step_, patch_.size() - at * step_));
      table.fill(box,
                 cell_colour(coloured ? key % category_count
                             : strong ? 1
                                      : 7,
                             strong),
                 {strong || width(widest, {smallest_text, Face::bold}) + 4 < box.size().x
                      ? std::to_string(key)
                      : ""});
    }
  }

 private:
  glm::uvec2 take_rectangle(glm::uvec2 at) {
    const auto row = [&](unsigned y) { return &keys_[(at.y + y) * size_.x + at.x]; };
    const std::uint64_t key = *row(0);
    glm::uvec2 count(1, 0);
    while (at.x + count.x < size_.x && row(0)[count.x] == key) ++count.x;
    while (at.y + count.y < size_.y &&
           std::cmp_equal(std::count(row(count.y), row(count.y) + count.x, key), count.x))
      std::fill_n(row(count.y++), count.x, no_writer);
    return count;
  }

  ElementBox patch_;
  glm::uvec2 step_, size_;
  std::vector<std::uint64_t> keys_;
};

std::string small_print_for(const TileWriters& tiling) {
  return tiling.is_sample ? "Only a sample of the blocks was traced." : "";
}

}  // namespace

void add_tile_hierarchy(Page& page, const TensorCase& shown) {
  const std::optional<TileWriters> tiling = tiling_of(shown);
  if (!tiling) return shown.add_excuse(page, "writes no buffer");
  if (tiling->thread.empty()) return shown.add_excuse(page, "writes nothing in the selected block");
  const auto [block, thread] = tiling->followed;
  const unsigned warp = thread / warp_size;
  const std::array patches{ElementBox{{0, 0}, tiling->size}, tiling->blocks.at(block),
                           tiling->warp};
  const glm::uvec2 own = tiling->thread.size();
  const bool is_dense = tiling->thread_elements == std::uint64_t{own.x} * own.y;
  shown.add_heading(
      page,
      fmt::format("Block {}, warp {}, thread {}", sides_of(patches[1].size()),
                  sides_of(patches[2].size()),
                  is_dense ? sides_of(own) : counted(tiling->thread_elements, "element")),
      shown.pass != nullptr
          ? fmt::format("Who writes each element of {}, in rows × columns.", tiling->name)
          : fmt::format("For each step along k, a thread loads {} numbers and does {}.",
                        own.x + own.y, counted(tiling->thread_elements, "multiply-add")),
      small_print_for(*tiling));

  using Writer = TileWriters::Writer;
  const std::array<WriterMap::Key, 3> keys{
      [](const Writer& w) { return w.block; },
      [&](const Writer& w) { return w.block == block ? w.thread / warp_size : no_writer; },
      [&](const Writer& w) {
        return w.block == block && w.thread / warp_size == warp ? w.thread % warp_size : no_writer;
      }};
  const std::array<std::uint64_t, 3> chosen{block, warp, thread % warp_size};
  const std::array names{fmt::format("{}, by block", tiling->name),
                         fmt::format("Block {}, by warp", block),
                         fmt::format("Warp {}, by lane", warp)};
  page.line_up();
  std::vector<Box> rooms =
      side_by_side({page.remaining().min + glm::vec2(0, 36), page.remaining().max}, {3, 3, 4}, 30);
  std::optional<Box> enlarged;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const ElementBox& patch = patches.at(i);
    const float spare =
        rooms[i].max.y - Table::of_squares(page, rooms[i], patch.size()).box().max.y;
    const Table table = Table::of_squares(page, rooms[i].moved({0, spare / 2}), patch.size());
    WriterMap(*tiling, patch, keys.at(i))
        .draw(page, table, chosen.at(i), chosen.at(i), i < 2 || is_dense);
    table.name(names.at(i), 16);
    const ElementBox& inner = i + 1 < patches.size() ? patches.at(i + 1) : tiling->thread;
    if (enlarged) {
      page.add(Path{{{rooms[i - 1].max.x + 8, table.box().centre().y - 9},
                     {rooms[i].min.x - 10, table.box().centre().y},
                     {rooms[i - 1].max.x + 8, table.box().centre().y + 9}},
                    page.style().ink,
                    2.5F});
    }
    enlarged = table.cell(inner.first - patch.first, inner.size());
    if (i + 1 < patches.size() || is_dense) table.outline(*enlarged);
  }
}

void add_block_order(Page& page, const TensorCase& shown) {
  const std::optional<TileWriters> tiling = tiling_of(shown);
  if (!tiling || tiling->blocks.empty()) return shown.add_excuse(page, "writes no buffer");
  const Wave wave(*tiling, shown.settings.wave);
  shown.add_heading(
      page,
      fmt::format("{} {} {} strips", counted(wave.blocks.size(), "block"),
                  wave.blocks.size() == 1 ? "needs" : "need",
                  wave.rows.size() + wave.columns.size()),
      fmt::format("In a product, they would share {} of A and {} of B in the L2 cache.",
                  counted(wave.rows.size(), "strip"), wave.columns.size()),
      tiling->is_sample ? small_print_for(*tiling)
                        : "GPUs tend to start blocks in this order, but CUDA does not promise it.");
  Legend legend(page, 32);
  legend.add_swatch(cell_colour(1), "running together");
  legend.add_swatch(cell_colour(4), "strips that they read");
  legend.add_note("Numbers: blocks, with x counted first.");

  page.line_up();
  constexpr float strip = 64, gap = 10;
  const Box room{page.remaining().min + glm::vec2(strip + gap, strip + gap + 6),
                 page.remaining().max};
  const Table table = Table::of_squares(page, room, tiling->size);
  WriterMap(*tiling, {{0, 0}, tiling->size}, [](const TileWriters::Writer& w) {
    return w.block;
  }).draw(page, table, wave.blocks.front(), wave.blocks.back(), false);
  const Box& c = table.box();
  const Box a{{c.min.x - strip - gap, c.min.y}, {c.min.x - gap, c.max.y}},
      b{{c.min.x, c.min.y - strip - gap}, {c.max.x, c.min.y - gap}};
  table.fill(a, page.style().surface);
  table.fill(b, page.style().surface);
  for (const auto& [first, end] : wave.rows) {
    const Box rows = table.cell({0, first}, {1, end - first});
    table.fill({{a.min.x, rows.min.y}, {a.max.x, rows.max.y}}, cell_colour(4), {"A"});
  }
  for (const auto& [first, end] : wave.columns) {
    const Box columns = table.cell({first, 0}, {end - first, 1});
    table.fill({{columns.min.x, b.min.y}, {columns.max.x, b.max.y}}, cell_colour(4), {"B"});
  }
}

}  // namespace dim3viz
