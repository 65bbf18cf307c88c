#include "app/window/slides.h"

#include <fmt/format.h>

#include "export/saved_scene.h"
#include "program/program.h"
#include "scene/carried.h"
#include "scene/permission.h"

namespace dim3viz {

void offer_to_run(Scene& scene, const std::filesystem::path& file, const FieldValues& options) {
  constexpr std::array neutral{"theme", "title", "caption", "gpu", "include"};
  const bool of_kernel = std::ranges::any_of(
      options, [&](const auto& option) { return std::ranges::count(neutral, option.first) == 0; });
  if (!of_kernel && !is_scene_file(file) && needs_of(scene).code && has_main(file))
    switch_view(scene, view_named("program"));
}

void Slides::open(std::vector<std::filesystem::path> files, Workspace& workspace, Status& status) {
  if (files.empty()) return;
  *this = Slides(std::move(files), {});
  show(workspace, status);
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
    assign_all(scene, options_, "--");
    offer_to_run(scene, file, options_);
    if (trusted_) trust(scene);
    workspace.open(scene);
    if (const std::string notice = stale_copy_notice(scene); !notice.empty())
      status = {.text = notice, .lasts = true};
  });
}

}  // namespace dim3viz
