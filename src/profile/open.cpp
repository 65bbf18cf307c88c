#include "profile/open.h"

#include "profile/pytorch.h"
#include "recording/file.h"

namespace dim3viz {

bool holds_recording(const std::filesystem::path& path) {
  return is_recording_file(path) || is_pytorch_trace(path);
}

Recording open_recording(const std::filesystem::path& path, Progress& progress) {
  return is_pytorch_trace(path) ? load_pytorch_trace(path, progress) : load_recording(path);
}

}  // namespace dim3viz
