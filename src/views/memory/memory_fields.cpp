#include "base/text.h"
#include "scene/field_parts.h"
#include "views/memory/memory_view.h"

namespace dim3viz {
namespace {

template <MemoryTopic... topics>
bool teaches(const Scene& scene) {
  return ((memory_of(scene).topic == topics) || ...);
}

void parse_lanes(Scene& scene, std::string_view text) {
  memory_of(scene).lanes.reset();
  if (folded(text) == "none") return;
  const std::vector<std::string> items = split_arguments(text);
  if (items.size() > warp_size || std::ranges::count(items, "-") == std::ssize(items))
    throw std::invalid_argument("give up to 32 indices, with - for a lane that is idle: 0,2,-,6.");
  LaneIndices& lanes = memory_of(scene).lanes.emplace();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i] != "-") lanes.at(i) = parse_unsigned(items[i]);
  }
}

std::string print_lanes(const Scene& scene) {
  if (!memory_of(scene).lanes) return "none";
  std::string text;
  for (const auto& index : *memory_of(scene).lanes)
    text += (text.empty() ? "" : ",") + (index ? std::to_string(*index) : "-");
  return text;
}

bool has_stride(const Scene& scene) {
  return teaches<MemoryTopic::coalescing, MemoryTopic::banks>(scene) && !memory_of(scene).lanes;
}

Choice type_choice() {
  Choice types = choice(OWN_MEMBER(MemorySettings, type), {});
  for (const ElementType& type : element_types)
    types.options.push_back(
        {std::string(type.name), fmt::format("{} ({} B)", type.name, type.size)});
  return types;
}

}  // namespace

std::vector<Field> memory_fields() {
  using enum MemoryTopic;
  return {
      {"memory", "Topic", Section::view, "What the memory view shows",
       choice(OWN_MEMBER(MemorySettings, topic), {{"coalescing", "Coalescing"},
                                                  {"structs", "Structs or arrays"},
                                                  {"banks", "Shared banks"},
                                                  {"pitch", "Pitch"},
                                                  {"spaces", "Memory spaces"}})},
      {"type", "Type", Section::view, "The elements' type", type_choice(),
       teaches<coalescing, structs, banks, pitch>},
      {"stride", "Stride", Section::view, "Elements from one lane's index to the next",
       Whole{OWN_MEMBER(MemorySettings, stride), 0, 4096}, has_stride},
      {"offset", "Offset", Section::view, "The index that lane 0 reads",
       Whole{OWN_MEMBER(MemorySettings, offset), 0, 128}, has_stride},
      {"lanes", "Indices", Section::custom,
       "Each lane's index, in place of the stride: 0,2,-,6; or none",
       Typed{"LIST", parse_lanes, print_lanes}},
      {"origin", "Origin", Section::custom, "With --lanes, the words that say where they come from",
       sentence(OWN_MEMBER(MemorySettings, origin), 600)},
      {"pairs", "Pairs", Section::custom,
       "Whether neighbouring lanes can share a wide load of shared memory; stores and -G builds "
       "cannot",
       Toggle{OWN_MEMBER(MemorySettings, pairs)}},
      {"fields", "Struct fields", Section::view, "Fields of the struct, each of --type",
       Whole{OWN_MEMBER(MemorySettings, fields), 1, 8}, teaches<structs>},
      {"fields-read", "Fields read", Section::view, "How many of them the kernel reads",
       Whole{OWN_MEMBER(MemorySettings, fields_read), 1, 8}, teaches<structs>},
      {"padding", "Padding", Section::view, "Elements added to each row of 32 in shared memory",
       Whole{OWN_MEMBER(MemorySettings, padding), 0, 8}, teaches<banks>},
      {"pitch-error", "Pitch mistake", Section::view, "A wrong way to step between pitched rows",
       choice(OWN_MEMBER(MemorySettings, mistake), {{"none", "None"},
                                                    {"wrong-sizeof", "pitch / sizeof(T*)"},
                                                    {"as-elements", "pitch as elements"},
                                                    {"indivisible", "pitch / sizeof(T)"}}),
       teaches<pitch>},
  };
}

}  // namespace dim3viz
