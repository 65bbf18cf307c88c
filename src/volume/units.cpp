#include "volume/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace dim3viz {
namespace {

/// In lower case and the singular, with `u` for each way of writing the micro sign.
std::string plain_unit(std::string_view name) {
  std::string unit = folded(name);
  for (const std::string_view micro : {"\xc2\xb5", "\xce\xbc", "\xb5", "\\u00b5", "\\u03bc"}) {
    if (unit.starts_with(micro)) unit.replace(0, micro.size(), "u");
  }
  if (unit.size() > 3 && unit.ends_with('s')) unit.pop_back();
  if (unit.ends_with("meter")) unit.replace(unit.size() - 2, 2, "re");
  return unit;
}

std::optional<double> metres_in(std::string_view name) {
  static const std::vector<std::pair<double, std::vector<std::string_view>>> units{
      {1e3, {"km", "kilometre"}},
      {1, {"m", "metre"}},
      {0.3048, {"ft", "foot", "feet"}},
      {0.1, {"dm", "decimetre"}},
      {0.0254, {"in", "inch", "inche"}},
      {1e-2, {"cm", "centimetre"}},
      {1e-3, {"mm", "millimetre"}},
      {1e-6, {"um", "micron", "micrometre"}},
      {1e-9, {"nm", "nanometre"}},
      {1e-10,
       {"a", "angstrom", "\xc3\x85", "\xc3\xa5", "\xe2\x84\xab", "\xc5", "\\u00c5", "\\u212b"}},
      {1e-12, {"pm", "picometre"}}};
  for (const auto& [metres, names] : units) {
    if (std::ranges::count(names, plain_unit(name)) > 0) return metres;
  }
  return std::nullopt;
}

}  // namespace

bool is_unit_of_time(std::string_view name) {
  constexpr std::array units{"ns",     "us",  "ms",     "msec", "s",   "sec",
                             "second", "min", "minute", "h",    "hour"};
  return std::ranges::count(units, plain_unit(name)) > 0;
}

CommonUnit common_unit(const std::array<std::string, 3>& units) {
  CommonUnit common;
  const auto* first =
      std::ranges::find_if(units, [](const std::string& unit) { return !trimmed(unit).empty(); });
  for (int axis = 0; axis < 3; ++axis) {
    const std::string& unit = units.at(static_cast<std::size_t>(axis));
    if (trimmed(unit).empty() || plain_unit(unit) == plain_unit(*first)) continue;
    if (const auto own = metres_in(unit), base = metres_in(*first); own && base) {
      common.factors[axis] = *own / *base;
    } else {
      common.note = fmt::format(
          "Its axes are in {} and in {}, which dim3viz cannot convert, so its proportions may be "
          "wrong.",
          excerpt(*first), excerpt(unit));
    }
  }
  return common;
}

}  // namespace dim3viz
