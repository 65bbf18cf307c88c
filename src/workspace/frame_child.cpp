#include "workspace/frame_child.h"

#include "base/child.h"
#include "base/system.h"

namespace dim3viz {

std::shared_ptr<const FrameTimes> time_frames_in_child() {
  const TemporaryFolder folder;
  const std::filesystem::path answer = folder.path() / "times.json";
  Progress progress;
  const ChildResult result = run_child({program_path(), frame_child_command, answer}, folder,
                                       std::chrono::seconds(30), progress);
  if (result.status != 0) {
    throw std::runtime_error(result.timed_out
                                 ? "it took too long"
                                 : "the timer failed. " +
                                       result.output.substr(0, result.output.find('\n')));
  }
  return std::make_shared<const FrameTimes>(
      frame_times_from_json(read_whole_file(answer, 1U << 20U)));
}

}  // namespace dim3viz
