#include <fmt/format.h>
#include "base/numbers.h"
#include "views/memory/cache_lines.h"
#include "views/memory/memory_view.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

struct Fetched {
  std::size_t requests, sectors, requested, lines, used;

  explicit Fetched(std::span<const Request> all)
      : requests(all.size()),
        sectors(touched(all, sector_bytes).size()),
        requested(requested_sectors(all)),
        lines(touched(all, line_bytes).size()),
        used(touched(all, 1).size()) {}

  std::size_t moved() const { return sectors * sector_bytes; }
  std::string efficiency() const {
    return percent(static_cast<double>(used) / static_cast<double>(moved()));
  }
};

Colour request_colour(std::size_t number) {
  constexpr std::array colours{hex(0xf0e442), hex(0xcc79a7), hex(0x56b4e9)};
  return colours.at(number % colours.size());
}

void add_keys(Page& page, const std::string& note, std::size_t requests = 1) {
  Legend legend(page, 36);
  for (std::size_t i = 0; requests > 1 && i < requests; ++i)
    legend.add_swatch(request_colour(i), fmt::format("request {}", i + 1));
  legend.add_swatch(good_colour, "used");
  legend.add_swatch(wasted_colour, "moved but not used");
  legend.add_swatch(page.style().surface, "not moved");
  legend.add_note(note);
}

/// The warp as a row of lanes, joined to what they read in the first line.
void add_lanes(Page& page, const Box& strip, const CacheLines& lines, const Request& first,
               unsigned bytes) {
  const Box bounds = lines.bounds();
  const float pitch = bounds.size().x / warp_size;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const glm::vec2 corner(bounds.min.x + pitch * static_cast<float>(lane), strip.min.y);
    const Box box{corner + glm::vec2(1, 0), corner + glm::vec2(pitch - 1, 28)};
    if (!first.has(lane)) {
      page.add(Rect{.box = box, .colour = page.style().surface, .radius = 4});
      continue;
    }
    const Box target = lines.box_of(first.address.at(lane), bytes);
    // A line to a later row would seem to end on the row that it passes behind.
    if (target.min.y == bounds.min.y)
      page.add(Path{{{box.centre().x, box.max.y}, {target.centre().x, target.min.y}},
                    mix(page.style().accent, page.style().background, 0.45F),
                    1.3F});
    page.add(Rect{.box = box, .colour = good_colour, .radius = 4});
    if (pitch >= 20)
      page.add(placed(std::to_string(lane), box.centre(), anchor::centre, {15, Face::bold},
                      ink_on(good_colour)));
  }
  page.add_if_clear(placed("Lane", {bounds.min.x - 8, strip.min.y + 14}, anchor::right,
                           {16, Face::bold}, page.style().ink),
                    strip);
}

/// Underlines the bytes of each request in its colour.
void add_request_marks(Page& page, const CacheLines& lines, const std::vector<Request>& requests) {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (!requests[i].has(lane)) continue;
      Box box = lines.box_of(requests[i].address.at(lane), requests[i].bytes);
      box.min.y = glm::mix(box.min.y, box.max.y, 0.72F);
      page.add(Rect{.box = box.grown(-min(box.size() / 8.0F, glm::vec2(1.5F, 4))),
                    .colour = request_colour(i)});
    }
  }
}

/// In order of address. Lanes that share an element share a piece.
std::vector<Piece> pieces_of(const LaneIndices& indices, unsigned bytes) {
  std::vector<Piece> pieces;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto& index = indices.at(lane);
    if (!index || std::ranges::find(indices, index) != &index) continue;
    const auto sharers = std::ranges::count(indices, index);
    pieces.push_back(
        {*index * bytes, bytes, good_colour,
         sharers == warp_size ? "all" : fmt::format("{}{}", lane, sharers > 1 ? "+" : "")});
  }
  std::ranges::sort(pieces, {}, &Piece::address);
  return pieces;
}

struct StructLayout {
  std::string title, code;
  std::vector<Request> requests;
  std::vector<Piece> pieces;
};

/// Far enough apart that no two arrays share a line.
constexpr std::uint64_t array_spacing = 1U << 20U;

StructLayout lay_out(const MemorySettings& memory, bool interleaved) {
  const ElementType& type = memory.element();
  StructLayout layout{interleaved ? "Array of structs" : "Struct of arrays",
                      interleaved ? "p[lane].a" : "p.a[lane]"};
  for (unsigned field = 0; field < std::min(memory.fields_read, memory.fields); ++field) {
    const unsigned shade = field % 2 * 4 + field / 2;  // Neighbours differ most.
    const std::uint64_t base = interleaved ? 0 : field * array_spacing;
    const auto indices = interleaved ? lane_indices(memory.fields, field) : lane_indices(1, 0);
    for (const Request& request : element_requests(type, indices, base))
      layout.requests.push_back(request);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      layout.pieces.push_back({base + *indices.at(lane) * type.size, type.size,
                               mix(good_colour, Colour(1), 0.085F * static_cast<float>(shade)),
                               fmt::format("{}{}", static_cast<char>('a' + field), lane)});
    }
  }
  std::ranges::sort(layout.pieces, {}, &Piece::address);
  return layout;
}

void add_layout(Page& page, const StructLayout& layout, Box area, bool by_array,
                std::size_t most_lines, float tallest) {
  const Fetched traffic(layout.requests);
  const float most = area.size().x;
  const std::string cost =
      fmt::format("{}, {} in all; {} of {} bytes used", counted(traffic.requests, "request"),
                  counted(traffic.requested, "sector"), traffic.used, traffic.moved());
  const std::string title = fmt::format("{}: {} used", layout.title, traffic.efficiency());
  page.add(
      placed(title, area.min + glm::vec2(0, 14), anchor::left, {20, Face::bold}, page.style().ink));
  page.add_if_clear(placed(layout.code, {area.max.x, area.min.y + 14}, anchor::right,
                           {18, Face::mono}, page.style().ink),
                    {{area.min.x + width(title, {20, Face::bold}) + 10, area.min.y}, area.max});
  page.add(placed(shortened(cost, {16}, most), area.min + glm::vec2(0, 38), anchor::left, {16},
                  page.style().muted));
  area.min.y += 54;
  CacheLines(layout.requests, area, tallest, most_lines)
      .add_to(page, layout.pieces, [&](std::uint64_t address) {
        return by_array ? fmt::format("{} + {}", static_cast<char>('a' + address / array_spacing),
                                      address % array_spacing)
                        : std::to_string(address);
      });
}

}  // namespace

void add_coalescing(Page& page, const Scene& scene) {
  const MemorySettings& memory = memory_of(scene);
  const ElementType& type = memory.element();
  const auto indices = lane_indices(memory);
  const std::vector<Request> requests = element_requests(type, indices);
  const Fetched traffic(requests);

  add_heading(page,
              memory.origin.empty() ? fmt::format("{} a[{}]", type.name, index_code(memory))
                                    : memory.origin,
              requests.size() == 1
                  ? fmt::format("One warp {} global memory, which moves whole 32-byte sectors, "
                                "four to a 128-byte line.",
                                memory.lanes ? "uses" : "reads")
                  : fmt::format("A {} takes {} requests of {}, and a profiler counts {} in all. "
                                "The cache serves the repeats.",
                                type.name, requests.size(), counted(type.load, "byte"),
                                counted(traffic.requested, "sector")));
  std::vector<Statistic> numbers{
      {traffic.efficiency(), "of the bytes are used"},
      {fmt::format("{} / {}", traffic.used, traffic.moved()), "bytes used / moved"},
      {std::to_string(traffic.sectors), traffic.sectors == 1 ? "sector" : "sectors"},
      {std::to_string(traffic.lines), traffic.lines == 1 ? "line" : "lines"}};
  if (page.most("requests", static_cast<double>(requests.size())) > 1)
    numbers.insert(numbers.begin(), {std::to_string(requests.size()),
                                     requests.size() == 1 ? "request" : "requests"});
  add_statistics(page, numbers);
  add_code_card(page, scene, "",
                {fmt::format("address = ({}) * {} bytes, from a 256-byte boundary",
                             index_code(memory), type.size)});
  add_keys(page, "Rows: lines, by first address. Numbers: lanes.", requests.size());

  page.line_up();
  Box area = page.remaining();
  area.min.y += 10;
  // Side by side, a byte has the same area in both figures.
  const double most_lines = page.most("cache lines", static_cast<double>(traffic.lines));
  const bool joined = most_lines <= 2 && area.size().y > 250;
  constexpr float tallest = 88, drop = 130;
  area.min.y += std::max(0.0F, area.size().y - (joined ? drop : 0) -
                                   tallest * static_cast<float>(most_lines)) /
                2;
  const Box lanes = area;
  if (joined) area.min.y += drop;
  const CacheLines lines(requests, area, tallest, static_cast<std::size_t>(most_lines));
  if (joined) add_lanes(page, lanes, lines, requests.front(), type.size);

  lines.add_to(page, pieces_of(indices, type.size),
               [](std::uint64_t address) { return std::to_string(address); });

  if (requests.size() > 1) add_request_marks(page, lines, requests);

  page.locate_element = [=](Size3 element) {
    const bool read = std::ranges::count(indices, element.x) > 0;
    return read ? std::optional(lines.box_of(element.x * type.size, type.size).centre())
                : std::nullopt;
  };
  page.locate_thread = [=, locate = page.locate_element](const Thread& t) {
    const auto index = t.thread.x < warp_size ? indices.at(t.thread.x) : std::nullopt;
    return index ? locate({*index, 0, 0}) : std::nullopt;
  };
}

void add_structs(Page& page, const Scene& scene) {
  const MemorySettings& memory = memory_of(scene);
  std::string fields = "a";
  for (unsigned field = 1; field < memory.fields; ++field)
    fields += fmt::format(", {}", static_cast<char>('a' + field));
  add_heading(
      page, fmt::format("struct {{ {} {}; }}", memory.element().name, fields),
      fmt::format("Each lane of a warp reads {} of its {}, a field at a time.",
                  std::min(memory.fields_read, memory.fields), counted(memory.fields, "field")));
  add_keys(page, "Rows: 128-byte lines. Labels: field and lane.");

  const StructLayout structs = lay_out(memory, true), arrays = lay_out(memory, false);
  page.line_up();
  const auto rows = [&](const StructLayout& layout) {
    const auto lines = static_cast<double>(touched(layout.requests, line_bytes).size());
    return static_cast<float>(page.most(layout.title, lines));
  };
  Box upper = page.remaining(), lower = upper;
  const float headings = 2 * 54 + 12;
  upper.max.y =
      upper.min.y + 54 +
      (upper.size().y - headings) * std::min(0.8F, rows(structs) / (rows(structs) + rows(arrays)));
  lower.min.y = upper.max.y + 12;
  // A byte is then about as large in both layouts.
  const float tallest = std::clamp(
      std::min((upper.size().y - 54) / rows(structs), (lower.size().y - 54) / rows(arrays)), 19.0F,
      70.0F);
  add_layout(page, structs, upper, false, static_cast<std::size_t>(rows(structs)), tallest);
  add_layout(page, arrays, lower, true, static_cast<std::size_t>(rows(arrays)), tallest);
}

}  // namespace dim3viz
