// Each memory space as a row of bars under the threads: those over one bar share what is in it.

#include <fmt/format.h>

#include "views/memory/memory_view.h"
#include "views/parts/captions.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr unsigned blocks = 2, threads_each = 2, threads = blocks * threads_each;

struct Space {
  std::string name, code;
  unsigned sharers = 1;  ///< Of the threads that are drawn.
  std::string use;
  bool host_copies = false;
  std::string place, size;
  Colour colour{0};
};

std::array<Space, 6> spaces_of(const Arch& arch) {
  constexpr Colour own = hex(0x56b4e9), of_block = hex(0xe69f00), of_grid = hex(0x009e73);
  const bool first_gpus = arch.capability < 20;
  return {{
      {"Registers", "float sum;", 1, "its own", false, "On the SM",
       fmt::format("up to {} a thread", arch.regs_per_thread), own},
      {"Local", "float a[64];", 1, "its own", false, "In device memory",
       fmt::format("up to {} KiB a thread", first_gpus ? 16 : 512), own},
      {"Shared", "__shared__", threads_each, "read and write", false, "On the SM",
       fmt::format("up to {} KiB a block", arch.shared_with_opt_in() >> 10U), of_block},
      {"Constant", "__constant__", threads, "all read, none writes", true, "In device memory",
       "64 KiB, cached", mix(of_grid, Colour(1), 0.55F)},
      {"Global", "cudaMalloc", threads, "all read and write", true, "In device memory",
       "until cudaFree", of_grid},
      {"Heap", "malloc, new", threads,
       first_gpus ? "not on " + arch.name() : "all that have the pointer", false,
       "In device memory", first_gpus ? "" : "8 MiB by default", of_grid},
  }};
}

/// A column for each thread, and one more for the host.
struct Columns {
  float left = 0, pitch = 1;

  Box span(unsigned first, unsigned count, float top, float bottom) const {
    return {{left + pitch * static_cast<float>(first) + 3, top},
            {left + pitch * static_cast<float>(first + count) - 3, bottom}};
  }
};

/// With the first of `wordings` that fits.
void add_bar(Page& page, const Box& box, Colour colour, const std::vector<std::string>& wordings,
             Face face = Face::regular) {
  page.add(Rect{.box = box, .colour = colour, .radius = 6});
  for (const std::string& words : wordings) {
    const Font font = fitted(words, {18, face}, box.size().x - 8);
    if (width(words, font) > box.size().x - 4) continue;
    page.add(placed(words, box.centre(), anchor::centre, font, ink_on(colour)));
    return;
  }
}

void add_owners(Page& page, const Columns& columns, const Box& strip) {
  const Colour surface = page.style().surface;
  const float middle = strip.centre().y;
  for (unsigned block = 0; block < blocks; ++block) {
    add_bar(page, columns.span(block * threads_each, threads_each, strip.min.y, middle - 2),
            surface, {fmt::format("Block {}", block)}, Face::bold);
  }
  for (unsigned thread = 0; thread < threads; ++thread) {
    add_bar(page, columns.span(thread, 1, middle + 1, strip.max.y), surface,
            {fmt::format("Thread {}", thread % threads_each),
             fmt::format("T{}", thread % threads_each)});
  }
  add_bar(page, columns.span(threads, 1, strip.min.y, strip.max.y), surface, {"Host"}, Face::bold);
}

/// A line and, if there is room, a quieter one under it.
void add_pair(Page& page, glm::vec2 at, float height, Text upper, const std::string& lower,
              Face lower_face) {
  const float part = height >= 42 ? 10.5F : 0;
  page.add(placed(std::move(upper.text), at - glm::vec2(0, part), anchor::left, upper.font,
                  page.style().ink));
  if (part > 0) {
    page.add(placed(lower, at + glm::vec2(0, part), anchor::left,
                    {page.narrow() ? 14.0F : 16.0F, lower_face}, page.style().muted));
  }
}

void add_space(Page& page, const Space& space, const Columns& columns, const Box& row) {
  const float y = row.centre().y, half = std::min(27.0F, row.size().y / 2 - 4);
  add_pair(page, {row.min.x, y}, row.size().y, {.text = space.name, .font = {20, Face::bold}},
           space.code, Face::mono);
  for (unsigned first = 0; first < threads; first += space.sharers)
    add_bar(page, columns.span(first, space.sharers, y - half, y + half), space.colour,
            {space.use});
  const Box host = columns.span(threads, 1, y - half, y + half);
  if (space.host_copies) add_bar(page, host, hex(0xcc79a7), {"copies"});
  if (!page.narrow()) {
    add_pair(page, {host.max.x + 16, y}, row.size().y, {.text = space.place, .font = {17}},
             space.size, Face::regular);
  }
}

}  // namespace

void add_spaces(Page& page, const Scene& scene) {
  add_heading(page, "Who sees which memory",
              fmt::format("Each bar is one copy, seen by the threads above it. Sizes are for {}.",
                          scene.arch.label()));
  const float left = page.remaining().min.x + (page.narrow() ? 106.0F : 136.0F);
  const float right = page.remaining().max.x - (page.narrow() ? 0.0F : 190.0F);
  const Columns columns{left, (right - left) / (threads + 1)};
  add_owners(page, columns, page.take_top(58));
  page.take_top(4);
  const auto spaces = spaces_of(scene.arch);
  const float pitch = page.remaining().size().y / spaces.size();
  for (const Space& space : spaces) add_space(page, space, columns, page.take_top(pitch));
}

}  // namespace dim3viz
