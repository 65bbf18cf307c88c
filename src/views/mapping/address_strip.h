#pragma once

#include "views/mapping/territory.h"
#include "views/parts/page.h"

namespace dim3viz {

inline constexpr float address_strip_height = 66;

/// The data as it lies in memory: the addresses around `element`, over a bar of them all.
void add_address_strip(Page& page, const Box& box, const Territory& territory,
                       const std::optional<Size3>& element);

}  // namespace dim3viz
