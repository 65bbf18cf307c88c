#include "scene/fields.h"
#include "subject/program.h"
#include "views/program/program_view.h"

namespace dim3viz {
namespace {

/// The kernel's file, which is not run by this, or else an example.
void enter_program(Scene& scene) {
  if (has_program(scene)) return;
  if (scene.kernel.source.file.empty()) return show_program(scene, sample_program());
  scene.program = {.source = {.files = {scene.kernel.source.file.string()},
                              .scene_folder = scene.kernel.call.foreign.scene_folder}};
}

std::string program_file_stem(const Scene& scene) {
  const auto& step = scene.program.step;
  return step ? fmt::format("program-step-{}", *step) : "program";
}

constexpr Tab program_tabs[] = {{"Program"}};

}  // namespace

const View program_view{
    .name = "program",
    .label = "Program",
    .tabs = program_tabs,
    .needs = [](const Scene&) { return Needs{.recording = true}; },
    .traits =
        [](const Scene&) {
          return Traits{.launch = false, .animated = true, .mouse = Traits::Mouse::arrays};
        },
    .draw = draw_program,
    .enter = enter_program,
    .track = program_track,
    .file_stem = program_file_stem,
};

}  // namespace dim3viz
