#pragma once

#include <chrono>

#include "base/child.h"
#include "compile/compile.h"

namespace dim3viz {

/// The start of a command that runs nvcc: $DIM3VIZ_NVCC, else the one that built this program with
/// its host compiler, else the one on PATH. Throws std::runtime_error if there is none.
std::vector<std::string> find_nvcc();

/// Runs of nvcc in one folder, which share one time limit.
class Nvcc {
 public:
  /// `subject` names what is compiled, for messages.
  Nvcc(std::string subject, Progress& progress);

  const std::filesystem::path& folder() const { return folder_.path(); }
  std::filesystem::path write(const char* name, std::string_view text) const;

  /// Throws std::runtime_error at the time limit.
  ChildResult run(const std::vector<std::string>& arguments) const;

 private:
  std::string subject_;
  Progress& progress_;
  std::vector<std::string> command_ = find_nvcc();
  TemporaryFolder folder_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// One error, with the lines that nvcc prints after it.
struct NvccError {
  struct Place {
    std::string file;
    unsigned line = 0;
  };

  std::vector<Place> places;  ///< Its own, then those of the instantiations that led to it.
  std::string message, text;
};

std::vector<NvccError> read_errors(std::string_view output);

/// Empty if `ptxas` refuses it, as for a GPU that the toolkit does not know.
std::map<std::string, Resources> assemble(const Nvcc& nvcc, const std::filesystem::path& ptx,
                                          int capability, bool relocatable);

/// From what `ptxas -v` prints for the GPU of this compute capability.
std::map<std::string, Resources> read_resources(std::string_view output, int capability);

}  // namespace dim3viz
