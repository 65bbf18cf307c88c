#include <fmt/format.h>
#include "base/numbers.h"
#include "launch/notation.h"
#include "views/memory/memory_view.h"
#include "views/parts/captions.h"
#include "views/parts/framing.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

using fmt::format;

constexpr Colour data_colour = hex(0x8ccbf0), odd_row_colour = hex(0x5b2a86),
                 astray_colour = hex(0xf0e442);

/// Consecutive slices of the allocation, side by side, each as rows of `pitch` bytes.
struct Slices {
  PitchedAllocation memory;
  std::uint64_t first = 0, count = 1;
  Box area;
  static constexpr float gap = 26;

  Box slice(std::uint64_t z) const {
    const float pitch = (area.size().x + gap) / static_cast<float>(count),
                left = area.min.x + pitch * static_cast<float>(z - first);
    return {{left, area.min.y}, {left + pitch - gap, area.max.y}};
  }

  /// The bytes from `address` on, as far as its row goes.
  std::optional<Box> box_of(std::uint64_t address, std::uint64_t bytes) const {
    const Size3 at = unravel(address, {memory.pitch, memory.size.y, 1});
    if (at.z < first || at.z >= first + count) return std::nullopt;
    const Box box = slice(at.z);
    const auto point = [&](std::uint64_t x, std::uint64_t y) {
      return box.min +
             box.size() * glm::vec2(glm::dvec2(x, y) / glm::dvec2(memory.pitch, memory.size.y));
    };
    return Box{point(at.x, at.y), point(std::min(at.x + bytes, memory.pitch), at.y + 1)};
  }

  float row_height() const { return area.size().y / static_cast<float>(memory.size.y); }
};

/// "|— 304 —|"
void add_measure(Page& page, float left, float right, float y,
                 const std::vector<std::string>& wordings) {
  const Style& style = page.style();
  if (right - left < 2) return;
  page.add(Path{{{left + 1, y - 4},
                 {left + 1, y + 4},
                 {left + 1, y},
                 {right - 1, y},
                 {right - 1, y + 4},
                 {right - 1, y - 4}},
                style.muted,
                1.5F});
  for (const std::string& words : wordings) {
    const Text text =
        placed(words, {(left + right) / 2, y}, anchor::centre, {16, Face::bold}, style.ink);
    if (text.box().size().x + 18 > right - left) continue;
    page.add(Rect{.box = text.box().grown(glm::vec2(5, 3)), .colour = style.background});
    page.add(text);
    return;
  }
}

void add_slice(Page& page, const Slices& slices, std::uint64_t z) {
  const Style& style = page.style();
  const PitchedAllocation& memory = slices.memory;
  const Box box = slices.slice(z);
  const float edge = std::max(box.min.x + 1.5F,
                              slices.box_of(z * memory.slice_pitch(), memory.row_bytes())->max.x);
  page.add(Rect{.box = box, .colour = mix(style.surface, style.rule, 0.3F)});
  page.add(Rect{.box = {box.min, {edge, box.max.y}}, .colour = data_colour});
  for (std::uint64_t y = 1; slices.row_height() >= 4 && y < memory.size.y; ++y) {
    const float at = box.min.y + slices.row_height() * static_cast<float>(y);
    page.add(
        Rect{.box = {{box.min.x, at - 0.5F}, {box.max.x, at + 0.5F}}, .colour = style.background});
  }
  const float column = (edge - box.min.x) / static_cast<float>(memory.size.x);
  for (std::uint64_t x = 1; column >= 4 && x < memory.size.x; ++x) {
    const float at = box.min.x + column * static_cast<float>(x);
    page.add(
        Rect{.box = {{at - 0.4F, box.min.y}, {at + 0.4F, box.max.y}}, .colour = style.background});
  }
  page.add(Rect{.box = box, .colour = style.ink, .stroke = 1.5F});

  if (memory.size.z > 1) {
    const std::string name = format("z = {}", z),
                      place = format("{}, from byte {}", name,
                                     grouped(Count{z} * memory.slice_pitch()));
    const auto below = [&](const std::string& words) {
      return page.add_if_clear(
          placed(words, {box.min.x, box.max.y + 14}, anchor::left, {15, Face::bold}, style.ink),
          {box.min, box.max + glm::vec2(0, 30)});
    };
    if (!below(place)) below(name);
  }
  const auto wordings = [](std::string_view name, std::uint64_t bytes) {
    return std::vector{format("{} {} bytes", name, grouped(bytes)), format("{} {}", name, bytes),
                       std::to_string(bytes)};
  };
  add_measure(page, box.min.x, box.max.x, box.min.y - 34, wordings("pitch", memory.pitch));
  add_measure(page, box.min.x, edge, box.min.y - 13, wordings("width", memory.row_bytes()));
  add_measure(page, edge, box.max.x, box.min.y - 13,
              wordings("padding", memory.pitch - memory.row_bytes()));
}

/// Where the wrong formula puts the rows, as bars through the rows that they land in.
void add_wrong_rows(Page& page, const Slices& slices, PitchMistake mistake) {
  const PitchedAllocation& memory = slices.memory;
  const std::uint64_t step = memory.row_step(mistake), rows = memory.size.y * memory.size.z;
  const std::uint64_t low = slices.first * memory.slice_pitch(),
                      high = low + slices.count * memory.slice_pitch();
  const std::uint64_t first = low / step, end = std::min(rows, high / step + 1);
  // An odd number, so that the rows which are drawn still show how they drift.
  const std::uint64_t skip = (end - std::min(first, end)) / 600 | 1U;
  for (std::uint64_t row = first; row < end; row += skip) {
    for (std::uint64_t at = row * step, stop = at + memory.row_bytes(); at < stop;
         at = (at / memory.pitch + 1) * memory.pitch) {
      const auto box = slices.box_of(at, stop - at);
      if (!box) continue;
      // Rows that overlap take turns in the upper and the lower half.
      const float thick = std::clamp(box->size().y * 0.3F, 0.8F, 8.0F);
      const float y =
          box->centre().y + (step < memory.row_bytes() ? (row % 2 == 0 ? -0.6F : 0.6F) * thick : 0);
      page.add(Rect{.box = {{box->min.x, y - thick / 2},
                            {std::max(box->max.x - 1, box->min.x + 1), y + thick / 2}},
                    .colour = row % 2 == 0 ? bad_colour : odd_row_colour});
    }
  }
}

std::string landing(const PitchedAllocation& memory, std::uint64_t address) {
  if (address >= memory.bytes()) return "past the end of the allocation";
  const Size3 at = unravel(address, {memory.pitch, memory.size.y, 1});
  if (at.x >= memory.row_bytes()) return format("in the padding of row {}", at.y);
  return format("{} element {}", at.x % memory.element == 0 ? "on" : "part-way into",
                tuple({at.x / memory.element, at.y, at.z}, std::max(2, rank(memory.size))));
}

std::vector<std::string> formulas(const PitchedAllocation& memory, const MemorySettings& settings,
                                  Size3 at) {
  const std::string_view type = settings.element().name;
  const bool deep = memory.size.z > 1;
  std::vector lines{format("{}({}*)((char*)p + {}y * pitch) + x is at {}{} * {} + {} * {} = {}",
                           settings.mistake == PitchMistake::none ? "" : "Right: ", type,
                           deep ? "z * slicePitch + " : "",
                           deep ? format("{} * {} + ", at.z, memory.slice_pitch()) : "", at.y,
                           memory.pitch, at.x, memory.element, memory.address(at))};
  if (settings.mistake == PitchMistake::none) return lines;
  const std::string step = settings.mistake == PitchMistake::as_elements
                               ? "pitch"
                               : format("(pitch / sizeof({}{}))", type,
                                        settings.mistake == PitchMistake::wrong_sizeof ? "*" : "");
  const std::string code = format("p + {} * {} + x", deep ? "(z * height + y)" : "y", step);
  const std::uint64_t wrong = memory.address(at, settings.mistake);
  lines.push_back(memory.row_step(settings.mistake) == memory.pitch
                      ? format("Lucky: {} works for this type and pitch, but not for all", code)
                      : format("Wrong: {} steps {} bytes a row: at {}, {}", code,
                               memory.row_step(settings.mistake), wrong, landing(memory, wrong)));
  return lines;
}

void add_row_ticks(Page& page, const Slices& slices) {
  const std::uint64_t step = round_step(26 / slices.row_height());
  for (std::uint64_t y = 0; y < slices.memory.size.y; y += step) {
    const glm::vec2 at =
        slices.area.min + glm::vec2(-7, slices.row_height() * (static_cast<float>(y) + 0.5F));
    page.add_if_clear(
        placed(y == 0 ? "y = 0" : std::to_string(y), at, anchor::right, {15}, page.style().muted),
        page.remaining());
  }
}

void add_marks(Page& page, const Slices& slices, Size3 element, PitchMistake mistake) {
  const auto mark = [&](PitchMistake by) {
    const auto box = slices.box_of(slices.memory.address(element, by), slices.memory.element);
    return box ? std::optional(box->grown(max(glm::vec2(0), 6.0F - box->size() / 2.0F)))
               : std::nullopt;
  };
  const Box right = *mark(PitchMistake::none), clip = slices.area.grown(10);
  if (const auto wrong = mark(mistake); wrong && wrong->centre() != right.centre()) {
    page.add(Path{{right.centre(), wrong->centre()}, page.style().background, 5});
    page.add(Path{{right.centre(), wrong->centre()}, page.style().ink, 2});
    page.add(Rect{.box = *wrong, .colour = astray_colour});
    page.add_highlight(*wrong, 2, clip);
  }
  page.add(Rect{.box = right, .colour = good_colour});
  page.add_highlight(right, 2, clip);
}

/// The figure shows the slices around it.
Size3 explained_element(const Scene& scene, Size3 size) {
  if (scene.element) return *scene.element;
  for (const Callout& callout : scene.words.callouts) {
    if (const auto* element = std::get_if<Size3>(&callout.target)) return *element;
  }
  return {size.x / 4, (size.y + 1) / 3, 1};
}

/// Gives bytes and rows the size that they have beside this figure, unless that would be a sliver.
bool share_byte_scale(Page& page, Slices& slices) {
  constexpr double most_shrinking = 8;
  const glm::dvec2 size = slices.slice(slices.first).size();
  const glm::dvec2 own = size / glm::dvec2(slices.memory.pitch, slices.memory.size.y);
  const glm::dvec2 part = glm::dvec2(page.least("byte", own.x), page.least("row", own.y)) / own;
  if (page.most("shrinking", 1 / std::min(part.x, part.y)) > most_shrinking) return false;
  slices.area.max -= size * (1.0 - part) * glm::dvec2(slices.count, 1);
  return true;
}

}  // namespace

void add_pitch(Page& page, const Subject& subject) {
  const MemorySettings& settings = memory_of(subject.scene);
  const Size3 size = subject.data->size;
  const std::string title = format("{}: {} of {}", size.z > 1 ? "cudaMalloc3D" : "cudaMallocPitch",
                                   shape(size), settings.element().name);
  if (!subject.pitch) {
    add_excuse(page, title, "No GPU can allocate that much. Use data of up to 2^40 elements.");
    return;
  }
  const PitchedAllocation memory{size, settings.element().size, subject.pitch->bytes};
  const Size3 element = min(explained_element(subject.scene, size), size - Size3(1));
  add_heading(
      page, title,
      subject.pitch->gpu.empty()
          ? "Each row is padded to a multiple of 512 bytes, as an H100's allocator does."
          : format("The pitch is what the allocator of this {} returned.", subject.pitch->gpu));
  std::vector<Statistic> numbers{
      {grouped(memory.row_bytes()), "bytes of data in a row", data_colour},
      {grouped(memory.pitch - memory.row_bytes()), "bytes of padding",
       mix(page.style().surface, page.style().rule, 0.3F)},
      {grouped(memory.pitch), "pitch"}};
  numbers.push_back(size.z > 1 ? Statistic{grouped(memory.slice_pitch()), "slice pitch"}
                               : Statistic{grouped(memory.bytes()), "bytes in all"});
  add_statistics(page, numbers);
  add_code_card(page, subject.scene,
                "Element " + tuple(element, std::max(2, rank(size))) + ", in bytes from p",
                formulas(memory, settings, element));
  const bool wrong = memory.row_step(settings.mistake) != memory.pitch;
  Legend legend(page, 34);
  legend.add_swatch(good_colour, "the element");
  if (wrong) {
    legend.add_swatch(astray_colour, "by the wrong formula");
    legend.add_swatch(bad_colour, "its even rows");
    legend.add_swatch(odd_row_colour, "its odd rows");
  }

  page.line_up();
  Slices slices{.memory = memory,
                .count = std::min<std::uint64_t>(size.z, page.narrow() ? 2 : 3),
                .area = page.remaining()};
  slices.first = std::min(element.z - std::min<std::uint64_t>(element.z, 1), size.z - slices.count);
  slices.area.min += glm::vec2(std::max(48.0F, width(std::to_string(size.y), {15}) + 12), 50);
  slices.area.max.y =
      std::clamp(slices.area.max.y - (size.z > 1 ? 24.0F : 4.0F), slices.area.min.y + 1,
                 slices.area.min.y + 60 * static_cast<float>(size.y));
  if (!share_byte_scale(page, slices)) legend.add_title(scales_differ);
  if (slices.count < size.z)
    legend.add_note(format("{} of {} slices", slices.count, grouped(size.z)));
  for (std::uint64_t z = slices.first; z < slices.first + slices.count; ++z)
    add_slice(page, slices, z);
  add_row_ticks(page, slices);
  if (wrong) add_wrong_rows(page, slices, settings.mistake);
  add_marks(page, slices, element, settings.mistake);
  page.locate_element = [slices](Size3 at) -> std::optional<glm::vec2> {
    const auto box = all(lessThan(at, slices.memory.size))
                         ? slices.box_of(slices.memory.address(at), slices.memory.element)
                         : std::nullopt;
    return box ? std::optional(box->centre()) : std::nullopt;
  };
}

}  // namespace dim3viz
