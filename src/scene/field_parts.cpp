#include "scene/field_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/text.h"

namespace dim3viz {

double parse_real(std::string_view text, double min, double max) {
  const std::string word = folded(text);
  const char* end = word.data() + word.size();
  double value = 0;
  const auto result = std::from_chars(word.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end || !(value >= min && value <= max)) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" is not a number from {} to {}. Write it with a decimal point.", text, min, max));
  }
  return value;
}

glm::dvec3 parse_fractions(std::string_view text, double min, double max) {
  if (std::ranges::count(text, ',') != 2) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is not three fractions. Write x,y,z, such as 0,0.25,0.5.", text));
  }
  glm::dvec3 value{0};
  int axis = 0;
  for (const auto word : std::views::split(text, ',')) {
    value[axis++] = parse_real({word.begin(), word.end()}, min, max);
  }
  return value;
}

std::string print_fractions(glm::dvec3 v) { return fmt::format("{},{},{}", v.x, v.y, v.z); }

}  // namespace dim3viz
