#include "views/subject.h"

#include <fmt/format.h>

#include "launch/correction.h"
#include "launch/notation.h"

namespace dim3viz {

Subject examine(const Scene& scene, std::shared_ptr<const LoadedVolume> volume,
                const std::optional<Launch>& last_legal) {
  Subject subject{.scene = scene, .volume = std::move(volume), .data = stated_data(scene)};
  if (scene.view == View::volume)
    subject.data = {.size = subject.volume->voxels->size, .mapping = scene.mapping};
  subject.launch = subject.requested = requested_launch(scene, subject.data);
  subject.findings = check(subject.requested, scene.arch, subject.data);
  if (!is_legal(subject.requested, scene.arch)) {
    const bool keep = last_legal && is_legal(*last_legal, scene.arch);
    subject.launch = keep ? *last_legal : corrected(subject.requested, scene.arch, subject.data);
    subject.drawn = keep ? Subject::Drawn::last_legal : Subject::Drawn::corrected;
  }
  if (scene.selected) {
    subject.selected = Thread{.block = min(scene.selected->block, subject.launch.grid - 1U),
                              .thread = min(scene.selected->thread, subject.launch.block - 1U)};
  }
  return subject;
}

void require_thread(const Launch& launch, const Thread& thread) {
  if (contains(launch, thread)) return;
  throw std::invalid_argument(
      fmt::format("This launch has no thread {} in block {}. Blocks run from (0, 0, 0) to {}, and "
                  "threads to {}.",
                  tuple(thread.thread), tuple(thread.block), tuple(launch.grid - 1U),
                  tuple(launch.block - 1U)));
}

}  // namespace dim3viz
