#pragma once

#include <chrono>

#include "base/child.h"
#include "compile/compile.h"

namespace dim3viz {

/// The start of a command that runs nvcc: $DIM3VIZ_NVCC, else the one that built this program with
/// its host compiler, else the one on PATH. Throws std::runtime_error if there is none.
std::vector<std::string> find_nvcc();

/// CUDA 13 compiles for nothing older.
inline constexpr int oldest_target = 75;

/// Runs of nvcc in one folder, which share one time limit.
class Nvcc {
 public:
  /// `subject` names what is compiled, for messages.
  Nvcc(std::string subject, Progress& progress,
       std::chrono::seconds limit = std::chrono::seconds(60));

  const std::filesystem::path& folder() const { return folder_.path(); }
  const std::string& program() const { return command_.front(); }
  std::filesystem::path write(const char* name, std::string_view text) const;

  /// Throws std::runtime_error at the time limit.
  ChildResult run(const std::vector<std::string>& arguments) const;

 private:
  std::string subject_;
  Progress& progress_;
  std::chrono::seconds limit_;
  std::vector<std::string> command_ = find_nvcc();
  TemporaryFolder folder_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// One error or warning, with the lines that nvcc prints after it.
struct NvccError {
  struct Place {
    std::string file;
    unsigned line = 0;
  };

  std::vector<Place> places;  ///< Its own, then those of the instantiations that led to it.
  std::string message, text;
  bool is_warning = false;
  unsigned number = 0;  ///< 549 for `warning #549-D`.
};

std::vector<NvccError> read_errors(std::string_view output);
std::vector<NvccError> read_warnings(std::string_view output);

}  // namespace dim3viz
