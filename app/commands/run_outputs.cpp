#include "app/commands/run_outputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/output_file.h"

namespace dim3viz {

void check_run_outputs(const std::string& report, const std::string& record) {
  namespace fs = std::filesystem;
  for (const std::string& path : {report, record}) {
    if (path.empty()) continue;
    const fs::path extension = fs::path(path).extension();
    if (std::ranges::count(std::array{".cu", ".cuh", ".cpp", ".c", ".h", ".py"}, extension) > 0) {
      throw std::invalid_argument(
          fmt::format("{} is named as a source file, and would be written over. Give --report or "
                      "--record a name of its own.",
                      path));
    }
    const OutputFile trial(path);
  }
  if (!report.empty() && !record.empty() &&
      fs::weakly_canonical(fs::absolute(report)) == fs::weakly_canonical(fs::absolute(record)))
    throw std::invalid_argument("--report and --record name the same file. Give each its own.");
}

void write_run_report(const std::string& path, const Json& report) {
  if (path.empty()) return;
  OutputFile file(path);
  file.write(report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  file.commit();
}

}  // namespace dim3viz
