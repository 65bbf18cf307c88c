#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/files.h"
#include "tests/trace/tracing.h"

namespace dim3viz::test {

/// A kernel of ours whose line with a mistake ends in a comment with its name.
struct Mistake {
  std::string kernel;
  unsigned blocks, threads;
  std::string arguments, code, says;
};

/// In both modes, each gets that fault at that line, and no other.
inline void check_mistakes(const char* file, const std::vector<Mistake>& mistakes) {
  const std::string text = read_file(kernel_file(file));
  for (const Mode mode : both_modes) {
    for (const Mistake& each : mistakes) {
      INFO(each.kernel, " ", each.arguments, ", ", name_of(mode));
      const Traced traced =
          trace(compiled(file, mode), each.kernel,
                launched({each.blocks, 1, 1}, {each.threads, 1, 1}, each.arguments));
      CHECK(traced.codes() == each.code);
      if (traced.trace.faults.empty()) continue;
      const sim::Fault& fault = traced.trace.faults.front();
      INFO(fault.finding.message());
      CHECK(mentions(fault.finding.message(), each.says));
      const auto line =
          1 + std::ranges::count(text.substr(0, text.find("// " + each.kernel + "\n")), '\n');
      const auto is_marked = [&](const sim::Site& site) {
        return traced.program->lines[site.line].number == line;
      };
      CHECK((is_marked(fault.site) || (fault.other && is_marked(*fault.other))));
    }
  }
}

}  // namespace dim3viz::test
