#include "app/window/view_panel.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/gpu_panel.h"
#include "app/window/gui.h"
#include "app/window/kernel_panel.h"
#include "app/window/program_panel.h"
#include "app/window/view_controls.h"
#include "app/window/widgets.h"
#include "base/text.h"
#include "launch/notation.h"
#include "scene/assert_message.h"
#include "views/parts/framing.h"
#include "views/views.h"

namespace dim3viz {
namespace {

void cut_sliders(Camera& camera, const Viewport& viewport) {
  const bool following = camera.focus == Focus::block || camera.focus == Focus::thread;
  for (int axis = 0; axis < 3; ++axis) {
    double cut = following ? viewport.cut[axis] : camera.cut[axis];
    if (!real_slider(fmt::format("Cut away {}", axis_name(axis)), cut, 0, 1)) continue;
    release(camera, viewport);
    camera.cut[axis] = cut;
  }
}

}  // namespace

void ViewPanel::go_to_controls(Scene& scene, const Subject& subject, Status& status) {
  if (subject.selected && subject.selected != shown_selection_) {
    block_ = join(subject.selected->block, subject.launch.dimensions(), ", ");
    thread_ = join(subject.selected->thread, subject.launch.dimensions(), ", ");
  }
  shown_selection_ = subject.selected;
  labelled("blockIdx");
  bool to_block = ImGui::InputTextWithHint(
      "##block", "x, y, z", &block_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  labelled("threadIdx");
  bool to_thread = ImGui::InputTextWithHint(
      "##thread", "x, y, z", &thread_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);

  const ImVec2 third{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3,
                     0};
  if (ImGui::Button("Whole grid", third)) scene.camera.focus = Focus::grid;
  ImGui::SameLine();
  to_block = ImGui::Button("Block", third) || to_block;
  ImGui::SameLine();
  to_thread = ImGui::Button("Thread", third) || to_thread;
  if (!to_block && !to_thread) return;
  status.attempt([&] {
    if (const std::string typed = block_ + thread_; !asserted_threads(typed).empty()) {
      go_to(scene, find_asserted(subject.launch, typed), Focus::thread);
      shown_selection_.reset();
      return;
    }
    const auto index = [](const std::string& typed) {
      return folded(typed).empty() ? Dim3(0) : parse_index(typed);
    };
    Thread thread{index(block_), index(thread_)};
    if (to_block) thread.thread = min(thread.thread, subject.launch.block - 1U);
    require_thread(subject.launch, thread);
    go_to(scene, thread, to_thread ? Focus::thread : Focus::block);
  });
}

void ViewPanel::toggle_playing(Scene& scene, const Subject& subject) {
  playing = !playing;
  // From where it has been moved to, or else from its start.
  if (const Track track = track_of(subject); playing && track.last > 0 && timeline_step(scene))
    scene.time = static_cast<double>(track.position(scene)) / track.last;
  if (playing) timeline_step(scene).reset();
  if (playing && scene.time >= 1) scene.time = 0;
}

void ViewPanel::draw(Scene& scene, const Subject& subject, const Viewport& viewport,
                     Status& status) {
  const Traits traits = traits_of(scene);
  if (needs_of(subject.scene).recording && !subject.recording->has_run) return;
  if (ImGui::CollapsingHeader("Show", ImGuiTreeNodeFlags_DefaultOpen)) {
    if (traits.data_controls) data_.draw(scene, status);
    view_controls(scene, subject, status);
    if (traits_of(scene).animated) {
      if (scene.view->track != nullptr) {
        timeline_buttons(scene, subject);
      } else if (real_slider("Time", scene.time, 0, 1)) {
        playing = false;
      }
      if (ImGui::Button(playing ? "Pause (A)###play" : "Play (A)###play", {-FLT_MIN, 0}))
        toggle_playing(scene, subject);
    }
    if (needs_of(scene).recording) launch_buttons(scene, subject);
    if (viewport.orbits) {
      cut_sliders(scene.camera, viewport);
      ImGui::Checkbox("Spin (Space)", &spinning);
    }
  }
  if (needs_of(scene).run &&
      ImGui::CollapsingHeader("Kernel and arguments", ImGuiTreeNodeFlags_DefaultOpen))
    source_controls(scene, subject, status);
  if (viewport.fixed && (traits.mouse != Traits::Mouse::arrays || !traits.launch)) return;
  if (ImGui::CollapsingHeader("Go to", ImGuiTreeNodeFlags_DefaultOpen))
    go_to_controls(scene, subject, status);
  if (!traits.data_controls && !needs_of(scene).run && ImGui::CollapsingHeader("Data"))
    data_.draw(scene, status);
  if (ImGui::CollapsingHeader("GPU and kernel")) gpu_controls(scene, status);
}

}  // namespace dim3viz
