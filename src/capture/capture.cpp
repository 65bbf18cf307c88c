#include "capture/capture.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/folders.h"
#include "base/system.h"
#include "capture/log.h"
#include "capture/log_format.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

fs::path injected_library() {
  for (const fs::path& folder : {installed_folder(), program_path().parent_path()}) {
    if (fs::path library = folder / "libdim3viz_capture.so"; exists(library)) return library;
  }
  throw std::runtime_error(
      "This dim3viz was built without CUPTI, so it cannot record a real GPU. Build it with "
      "scripts/run, or install the CUDA toolkit's CUPTI and build it again.");
}

/// Starting the driver would take a second, so this only finds it.
void require_driver() {
  if (dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL) != nullptr) return;
  throw std::runtime_error(
      "This computer has no NVIDIA driver, so there is no GPU to record. Use `dim3viz run` to "
      "model "
      "a program's times, or save a PyTorch trace where there is a GPU and open it here.");
}

/// The one that came with dim3viz is tried first. A driver that is too old for it most likely has a
/// toolkit that suits it.
std::string cupti_libraries(const fs::path& injected) {
  std::vector<fs::path> folders{injected.parent_path() / "cupti", ""}, toolkits;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})
    toolkits.emplace_back(environment(variable));
  if (const auto nvcc = find_program("nvcc"))
    toolkits.push_back(weakly_canonical(*nvcc).parent_path().parent_path());
  toolkits.emplace_back("/usr/local/cuda");
  for (const fs::path& toolkit : toolkits) {
    for (const char* folder : {"lib64", "extras/CUPTI/lib64", "lib"}) {
      if (toolkit.is_absolute()) folders.push_back(toolkit / folder);
    }
  }
  std::string list;
  for (const fs::path& folder : folders) {
    for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
      if (std::error_code ignored; folder.empty() || exists(folder / name, ignored))
        list += (folder / name).string() + "\n";
    }
  }
  return list;
}

}  // namespace

Capture::Capture() {
  const fs::path library = injected_library();
  require_driver();
  environment_ = {
      fmt::format("CUDA_INJECTION64_PATH={}", library.string()),
      fmt::format("{}={}", captured::folder_variable, absolute(folder_.path()).string()),
      fmt::format("{}={}", captured::libraries_variable, cupti_libraries(library))};
}

Recording Capture::read(Progress& progress) const {
  if (is_empty(folder_.path())) {
    throw std::runtime_error(
        "The program never started CUDA. Check that it uses the GPU, and that `nvidia-smi` lists "
        "one. A program that runs in a container, as another user or on another computer is not "
        "seen.");
  }
  Recording recording = read_capture_logs(folder_.path(), progress);
  const auto [launches, copies, memsets] = recording.counts;
  if (launches + copies + memsets > 0) return recording;
  const std::vector<std::string>& notes = recording.measured->notes;
  throw std::runtime_error("The program started CUDA, but no launch, copy or memset was seen. " +
                           (notes.empty() ? "Check that it finds a GPU, that its calls succeed, "
                                            "and that it runs no profiler of its own."
                                          : notes.front()));
}

}  // namespace dim3viz
