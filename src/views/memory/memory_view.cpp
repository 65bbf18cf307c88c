#include "views/memory/memory_view.h"

#include <fmt/format.h>

namespace dim3viz {

Viewport draw_memory(Page& page, const Subject& subject) {
  switch (memory_of(subject.scene).topic) {
    case MemoryTopic::coalescing:
      add_coalescing(page, subject.scene);
      break;
    case MemoryTopic::structs:
      add_structs(page, subject.scene);
      break;
    case MemoryTopic::banks:
      add_banks(page, subject.scene);
      break;
    case MemoryTopic::pitch:
      add_pitch(page, subject);
      break;
    case MemoryTopic::spaces:
      add_spaces(page, subject.scene);
      break;
  }
  return fixed_viewport(page.remaining());
}

LaneIndices lane_indices(unsigned stride, unsigned offset) {
  LaneIndices indices{};
  for (std::uint64_t lane = 0; lane < warp_size; ++lane) indices.at(lane) = lane * stride + offset;
  return indices;
}

LaneIndices lane_indices(const MemorySettings& memory) {
  return memory.lanes.value_or(lane_indices(memory.stride, memory.offset));
}

std::string index_code(const MemorySettings& memory) {
  const unsigned stride = memory.stride, offset = memory.offset;
  if (memory.lanes) return "index[lane]";
  if (stride == 0) return std::to_string(offset);
  return fmt::format("lane{}{}", stride == 1 ? "" : fmt::format(" * {}", stride),
                     offset == 0 ? "" : fmt::format(" + {}", offset));
}

}  // namespace dim3viz
