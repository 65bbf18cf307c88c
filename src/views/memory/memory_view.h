#pragma once

// The memory view: what a warp's addresses cost, and how pitched rows lie.

#include "subject/subject.h"
#include "views/memory/memory_settings.h"
#include "views/parts/page.h"

namespace dim3viz {

extern const View memory_view;

std::vector<Field> memory_fields();
Viewport draw_memory(Page& page, const Subject& subject);

// Its topics.
void add_coalescing(Page& page, const Scene& scene);
void add_structs(Page& page, const Scene& scene);
void add_banks(Page& page, const Scene& scene);
void add_pitch(Page& page, const Subject& subject);
void add_spaces(Page& page, const Scene& scene);

/// Each lane's index: `lane * stride + offset`.
LaneIndices lane_indices(unsigned stride, unsigned offset);

/// That, unless the settings list them.
LaneIndices lane_indices(const MemorySettings& memory);

/// The same as C.
std::string index_code(const MemorySettings& memory);

inline constexpr Colour good_colour = hex(0x0072b2), wasted_colour = hex(0xf7d9a0),
                        bad_colour = hex(0xc4161c);

}  // namespace dim3viz
