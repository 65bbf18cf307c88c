#include "recording/run_settings.h"

#include <nlohmann/json.hpp>

#include "base/system.h"

namespace dim3viz {
namespace {

constexpr const char* run_variable = "DIM3VIZ_RUN";

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSettings, gpu, checks_races, keeps_launches,
                                   per_thread_streams, budget, journal, code, prints_by_line)

std::string as_environment_entry(const RunSettings& settings) {
  return run_variable + ("=" + nlohmann::json(settings).dump(
                                   -1, ' ', false, nlohmann::json::error_handler_t::replace));
}

bool has_run_settings() { return !environment(run_variable).empty(); }

RunSettings current_run_settings() {
  // The runtime first asks as it is loaded, before the program can change its environment.
  static const std::string text = environment(run_variable);
  if (text.empty()) throw std::runtime_error("This program must be started by `dim3viz run`.");
  return nlohmann::json::parse(text);
}

}  // namespace dim3viz
