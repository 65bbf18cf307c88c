#pragma once

#include <string>
#include <vector>

namespace dim3viz {

struct CaptureOptions {
  std::vector<std::string> command;
  std::string record, report;
};

/// Returns the command's own exit status, or 2 if that is 0 and nothing could be recorded.
int run_capture(const CaptureOptions& options);

}  // namespace dim3viz
