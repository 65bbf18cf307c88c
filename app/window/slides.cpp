#include "app/window/slides.h"

#include <fmt/format.h>

#include "export/saved_scene.h"
#include "program/program.h"
#include "scene/carried.h"
#include "scene/feeding.h"
#include "scene/permission.h"

namespace dim3viz {

void offer_to_run(Scene& scene, const std::filesystem::path& file, const FieldValues& options) {
  constexpr std::array neutral{"theme", "title", "caption", "gpu", "include"};
  const bool of_kernel = std::ranges::any_of(
      options, [&](const auto& option) { return std::ranges::count(neutral, option.first) == 0; });
  if (!of_kernel && !is_fed(scene) && !is_scene_file(file) && needs_of(scene).code &&
      has_main(file))
    switch_view(scene, view_named("program"));
}

void Slides::open(std::vector<std::filesystem::path> files, Workspace& workspace, Status& status) {
  if (files.empty()) return;
  const std::size_t kernel = is_kernel_file(files.front()) ? 0 : 1;
  bool is_pair = false;
  status.attempt([&] {
    is_pair = files.size() == 2 && is_kernel_file(files[kernel]) && is_data_file(files[1 - kernel]);
  });
  *this = Slides(is_pair ? decltype(files)() : files, {});
  if (!is_pair) return show(workspace, status);
  status.attempt([&] {
    const Scene data = scene_for_file(workspace.scene(), files[1 - kernel]);
    Scene scene = scene_for_file(data, files[kernel]);
    feed_kernel(scene, needs_of(data).photo ? Feed::photo : Feed::volume);
    workspace.open(scene);
  });
}

void Slides::step(int by, Workspace& workspace, Status& status) {
  if (current_ + by < 0 || current_ + by >= std::ssize(files_)) return;
  current_ += by;
  show(workspace, status);
}

std::string Slides::position() const {
  return files_.size() > 1 ? fmt::format("{} / {}", current_ + 1, files_.size()) : "";
}

void Slides::show(Workspace& workspace, Status& status) const {
  status.attempt([&] {
    const std::filesystem::path& file = files_[static_cast<std::size_t>(current_)];
    Scene scene = scene_for_file(workspace.scene(), file);
    if (files_.size() == 1 && (is_kernel_file(file) || is_data_file(file)))
      pair_with_shown(scene, workspace.scene());
    assign_all(scene, options_, "--");
    offer_to_run(scene, file, options_);
    if (trusted_) trust(scene);
    workspace.open(scene);
    if (const std::string notice = stale_copy_notice(scene); !notice.empty())
      status = {.text = notice, .lasts = true};
  });
}

}  // namespace dim3viz
