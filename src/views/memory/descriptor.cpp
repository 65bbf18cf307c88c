#include "views/memory/memory_view.h"

namespace dim3viz {
namespace {

constexpr Tab memory_tabs[] = {{"Memory", [](Scene& scene) { memory_of(scene).lanes.reset(); }}};
constexpr std::string_view memory_options[] = {"memory", "lanes"};

Needs memory_needs(const Scene& scene) {
  const MemorySettings& memory = memory_of(scene);
  const bool pitch = memory.topic == MemoryTopic::pitch;
  return {.data = pitch, .allocation = true, .pitched_element = pitch ? memory.element().size : 0};
}

Traits memory_traits(const Scene& scene) {
  using enum Traits::Callouts;
  return {.launch = false,
          .callouts = memory_of(scene).topic == MemoryTopic::pitch ? on_element : on_typed_thread,
          .strip = Section::view};
}

}  // namespace

const View memory_view{
    .name = "memory",
    .label = "Memory",
    .tabs = memory_tabs,
    .implied_by = memory_options,
    .fields = memory_fields,
    .needs = memory_needs,
    .traits = memory_traits,
    .draw = draw_memory,
};

}  // namespace dim3viz
