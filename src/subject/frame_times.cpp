#include "subject/frame_times.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace dim3viz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameTimes::Path, stages, lack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameTimes, paths, gpu, failure, has_display)

double FrameTimes::Path::total() const {
  double sum = 0;
  for (const auto& stage : stages) sum += stage.second;
  return sum;
}

std::string milliseconds_text(double milliseconds) {
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 10 ? 2 : 1);
}

std::string to_json(const FrameTimes& times) {
  return nlohmann::json(times).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

FrameTimes frame_times_from_json(std::string_view text) { return nlohmann::json::parse(text); }

}  // namespace dim3viz
