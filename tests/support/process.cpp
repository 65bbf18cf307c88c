#include "tests/support/process.h"

#include <nlohmann/json.hpp>
#include <reproc++/run.hpp>

#include "base/system.h"

namespace dim3viz::test {

nlohmann::json Outcome::json() const { return nlohmann::json::parse(out); }

Outcome run(const Words& command) {
  Outcome outcome;
  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  const auto [status, error] = reproc::run(command, options, reproc::sink::string(outcome.out),
                                           reproc::sink::string(outcome.err));
  if (error) throw std::system_error(error, command.front());
  outcome.status = status;
  return outcome;
}

Words program(Words arguments) {
  arguments.insert(arguments.begin(), program_path().replace_filename("dim3viz"));
  return arguments;
}

Outcome run_headless(const Words& arguments) {
  return run(Words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"} + program(arguments));
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace dim3viz::test
