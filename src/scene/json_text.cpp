#include "scene/json_text.h"

#include <fmt/format.h>

#include <cstdlib>

namespace dim3viz {

using Json = nlohmann::ordered_json;

Json parse_json(std::string_view text, int deepest) {
  try {
    // The callback keeps a deep nest from overflowing the stack when values are copied.
    return Json::parse(
        text, [=](int depth, Json::parse_event_t, Json&) { return depth <= deepest; }, true, true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw std::invalid_argument(
        fmt::format("it is not valid JSON ({:.200}). Correct it, and save it as UTF-8.",
                    what.substr(what.find(' ') + 1)));
  }
}

double number_in(const Json& value) {
  if (value.is_string()) return std::strtod(value.get<std::string>().c_str(), nullptr);
  return value.is_number() ? value.get<double>() : 0;
}

void check_version(const Json& object, const char* key, std::string_view kind, int newest) {
  const double version = object.contains(key) ? number_in(object[key]) : 0;
  if (!(version >= 1)) {
    throw std::invalid_argument(fmt::format(
        "it is not a {0}. A {0} is a JSON object with \"{1}\": {2} in it.", kind, key, newest));
  }
  if (version > newest) {
    throw std::invalid_argument(
        fmt::format("it is a {} of version {}, and this program reads up to {}. Update dim3viz.",
                    kind, version, newest));
  }
}

}  // namespace dim3viz
