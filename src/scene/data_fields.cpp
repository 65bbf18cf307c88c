// The fields that say how threads take the data.

#include <fmt/format.h>
#include <bit>
#include "base/text.h"
#include "launch/expression.h"
#include "launch/notation.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

using Text = std::string_view;

template <Mapping... mappings>
bool maps(const Scene& scene) {
  return ((scene.mapping == mappings) || ...);
}

void parse_per_thread(Scene& scene, Text text) {
  const Size3 each = parse_size(text);
  if (any(greaterThan(each, Size3(most_per_thread)))) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is too many. Use up to {} on each axis.", text, most_per_thread));
  }
  scene.tiling.per_thread = each;
}

Choice lanes_choice() {
  Choice lanes{.get =
                   [](const Scene& s) {
                     return static_cast<std::size_t>(std::countr_zero(s.tiling.lanes_across));
                   },
               .set = [](Scene& s, std::size_t i) { s.tiling.lanes_across = 1U << i; }};
  for (unsigned across = 1; across <= warp_size; across *= 2)
    lanes.options.push_back(
        {std::to_string(across), fmt::format("{} × {}", across, warp_size / across)});
  return lanes;
}

}  // namespace

std::vector<Field> data_fields() {
  using enum Mapping;
  return {
      {"index", "Index", Section::custom,
       "Index expressions, which choose the typed mapping: 'x = threadIdx.x; y = blockIdx.x'",
       Typed{"C",
             [](Scene& s, Text t) {
               parse_index_program(t);
               s.index = t;
               s.mapping = typed;
             },
             [](const Scene& s) { return s.index; }}},
      {"mapping", "Mapping", Section::data, "How threads take elements",
       choice(MEMBER(mapping), {{"direct", "One each"},
                                {"grid-stride", "Grid-stride loop"},
                                {"adjacent", "Several, adjacent"},
                                {"strided", "Several, strided"},
                                {"halo", "Tiles with a halo"},
                                {"tiles", "Nested tiles"},
                                {"typed", "Typed index"}})},
      {"per-thread", "Per thread", Section::data, "Elements that each thread takes, on each axis",
       Typed{"D", parse_per_thread,
             [](const Scene& s) { return join(s.tiling.per_thread, 3, ","); }},
       maps<adjacent, strided, tiles>},
      {"halo", "Halo", Section::data, "The stencil's radius", Whole{MEMBER(tiling.halo), 0, 15},
       maps<halo>},
      {"lanes-across", "Warp's lanes", Section::data,
       "In nested tiles, the lanes across a warp's tile", lanes_choice(), maps<tiles>},
      {"warps-across", "Warps across", Section::data,
       "In nested tiles, the warps across a block's tile",
       Whole{MEMBER(tiling.warps_across), 1, 32}, maps<tiles>},
      {"element", "Element", Section::custom, "The element of the data to explain, or none",
       Typed{"X,Y,Z",
             [](Scene& s, Text t) {
               s.element = folded(t) == "none" ? std::nullopt : std::optional(parse_element(t));
             },
             [](const Scene& s) { return s.element ? join(*s.element, 3, ",") : "none"; }}},
  };
}

}  // namespace dim3viz
