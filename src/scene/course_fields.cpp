// The fields of the mapping, memory and schedule views.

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

template <MemoryTopic... topics>
bool teaches(const Scene& scene) {
  return ((scene.memory.topic == topics) || ...);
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

void parse_lanes(Scene& scene, Text text) {
  scene.memory.lanes.reset();
  if (folded(text) == "none") return;
  const std::vector<std::string> items = split_arguments(text);
  if (items.size() > warp_size || std::ranges::count(items, "-") == std::ssize(items))
    throw std::invalid_argument("give up to 32 indices, with - for a lane that is idle: 0,2,-,6.");
  LaneIndices& lanes = scene.memory.lanes.emplace();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i] != "-") lanes.at(i) = parse_unsigned(items[i]);
  }
}

std::string print_lanes(const Scene& scene) {
  if (!scene.memory.lanes) return "none";
  std::string text;
  for (const auto& index : *scene.memory.lanes)
    text += (text.empty() ? "" : ",") + (index ? std::to_string(*index) : "-");
  return text;
}

bool has_stride(const Scene& scene) {
  return teaches<MemoryTopic::coalescing, MemoryTopic::banks>(scene) && !scene.memory.lanes;
}

Choice type_choice() {
  Choice types = choice(MEMBER(memory.type), {});
  for (const ElementType& type : element_types)
    types.options.push_back(
        {std::string(type.name), fmt::format("{} ({} B)", type.name, type.size)});
  return types;
}

}  // namespace

std::vector<Field> mapping_fields() {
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
      {"shade", "Shade by", Section::mapping,
       "Colour the data by what happens to it, or by --colour of its thread",
       choice(MEMBER(shade),
              {{"auto", "Automatic"}, {"role", "What happens"}, {"thread", "Its thread"}})},
      {"element", "Element", Section::custom, "The element of the data to explain, or none",
       Typed{"X,Y,Z",
             [](Scene& s, Text t) {
               s.element = folded(t) == "none" ? std::nullopt : std::optional(parse_element(t));
             },
             [](const Scene& s) { return s.element ? join(*s.element, 3, ",") : "none"; }}},
  };
}

std::vector<Field> memory_fields() {
  using enum MemoryTopic;
  return {
      {"memory", "Topic", Section::memory, "What the memory view shows",
       choice(MEMBER(memory.topic), {{"coalescing", "Coalescing"},
                                     {"structs", "Structs or arrays"},
                                     {"banks", "Shared banks"},
                                     {"pitch", "Pitch"},
                                     {"spaces", "Memory spaces"}})},
      {"type", "Type", Section::memory, "The elements' type", type_choice(),
       teaches<coalescing, structs, banks, pitch>},
      {"stride", "Stride", Section::memory, "Elements from one lane's index to the next",
       Whole{MEMBER(memory.stride), 0, 4096}, has_stride},
      {"offset", "Offset", Section::memory, "Lane 0's index", Whole{MEMBER(memory.offset), 0, 128},
       has_stride},
      {"lanes", "Indices", Section::custom,
       "Each lane's index, in place of the stride: 0,2,-,6; or none",
       Typed{"LIST", parse_lanes, print_lanes}},
      {"origin", "Origin", Section::custom, "With --lanes, the words that say where they come from",
       sentence(MEMBER(memory.origin), 600)},
      {"pairs", "Pairs", Section::custom,
       "Whether neighbouring lanes can share a wide load of shared memory; stores and -G builds "
       "cannot",
       Toggle{MEMBER(memory.pairs)}},
      {"fields", "Fields", Section::memory, "Fields of the struct, each of --type",
       Whole{MEMBER(memory.fields), 1, 8}, teaches<structs>},
      {"fields-read", "Fields read", Section::memory, "How many of them the kernel reads",
       Whole{MEMBER(memory.fields_read), 1, 8}, teaches<structs>},
      {"padding", "Padding", Section::memory, "Elements added to each row of 32 in shared memory",
       Whole{MEMBER(memory.padding), 0, 8}, teaches<banks>},
      {"pitch-error", "Error", Section::memory, "A wrong way to step between pitched rows",
       choice(MEMBER(memory.mistake), {{"none", "None"},
                                       {"wrong-sizeof", "pitch / sizeof(T*)"},
                                       {"as-elements", "pitch as elements"},
                                       {"indivisible", "pitch / sizeof(T)"}}),
       teaches<pitch>},
  };
}

std::vector<Field> schedule_fields() {
  return {
      {"gpu", "GPU", Section::custom,
       "A name such as A100; present; or limits: 'sms=4, threads=1536, blocks=8, regs=65536, "
       "shared=49152'",
       Typed{"GPU",
             [](Scene& s, Text t) {
               s.gpu = folded(t) == "auto" ? std::nullopt : std::optional(parse_gpu(t, s.arch));
               s.arch = s.gpu ? s.gpu->arch : arch_for(s.arch.capability);
             },
             [](const Scene& s) { return s.gpu ? print_gpu(*s.gpu) : "auto"; }}},
      {"schedule", "Topic", Section::schedule, "What the schedule view shows",
       choice(MEMBER(schedule), {{"waves", "Waves of blocks"}, {"occupancy", "One SM"}})},
      {"measure", "Measure on this GPU", Section::schedule,
       "Run the launch, and show where and when each block ran", Toggle{MEMBER(measure)},
       [](const Scene& s) { return s.schedule == ScheduleTopic::waves; }},
  };
}

}  // namespace dim3viz
