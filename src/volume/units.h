#pragma once

// Units of length as files name them. A volume's spacing has one unit, which is that of its x axis.

#include <array>
#include <glm/vec3.hpp>
#include <string>

namespace dim3viz {

bool is_unit_of_time(std::string_view name);

struct CommonUnit {
  glm::dvec3 factors{1};  ///< Each takes a length along its axis into the common unit.
  std::string note;       ///< If the units differ, and one of them is unknown.
};

/// An axis whose unit is empty has that of the first one that has any.
CommonUnit common_unit(const std::array<std::string, 3>& units);

}  // namespace dim3viz
