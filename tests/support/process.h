#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace dim3viz::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = 0;
  std::string out, err;

  nlohmann::json json() const;
};

Outcome run(const Words& command);

/// The `dim3viz` beside this test program, with these arguments.
Words program(Words arguments);

/// Runs it with no display to reach.
Outcome run_headless(const Words& arguments);

Words operator+(Words first, const Words& second);

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace dim3viz::test
