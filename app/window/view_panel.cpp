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

#include "views/parts/framing.h"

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

void ViewPanel::go_to_controls(Session& session) {
  Scene& scene = session.scene();
  const Subject& subject = session.subject();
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

  const ImVec2 third{share_of_row(3), 0};
  if (ImGui::Button("Whole grid", third)) scene.camera.focus = Focus::grid;
  ImGui::SameLine();
  to_block = ImGui::Button("Block", third) || to_block;
  ImGui::SameLine();
  to_thread = ImGui::Button("Thread", third) || to_thread;
  if (!to_block && !to_thread) return;
  if (const std::string typed = block_ + thread_; is_log(typed)) {
    session.follow_log(typed);
    shown_selection_.reset();
    return;
  }
  session.status.attempt([&] {
    const auto index = [](const std::string& typed) {
      return folded(typed).empty() ? Dim3(0) : parse_index(typed);
    };
    Thread thread{index(block_), index(thread_)};
    if (to_block) thread.thread = min(thread.thread, subject.launch.block - 1U);
    require_thread(subject.launch, thread);
    go_to(scene, thread, to_thread ? Focus::thread : Focus::block);
  });
}

void ViewPanel::draw(Session& session, const Viewport& viewport, FileChooser& files) {
  Scene& scene = session.scene();
  const Subject& subject = session.subject();
  Status& status = session.status;
  const Traits traits = traits_of(scene);
  if (needs_of(subject.scene).recording && !subject.recording->has_run) return;
  if (section("Show")) {
    if (traits.data_controls) data_.draw(scene, status);
    view_controls(scene, subject, status);
    if (traits_of(scene).animated && !subject.result)
      session.playback.draw_controls(scene, subject);
    if (needs_of(scene).recording) launch_buttons(scene, subject);
    if (viewport.orbits) {
      cut_sliders(scene.camera, viewport);
      ImGui::Checkbox("Spin", &session.playback.spinning);
    }
  }
  if (needs_of(scene).run) {
    source_controls(scene, subject, status, files);
    compile_controls(scene, subject, status, files);
    comparison_controls(scene, subject, status, files);
  }
  if (viewport.fixed && (traits.mouse != Traits::Mouse::arrays || !traits.launch)) return;
  if (section("Go to a thread")) go_to_controls(session);
  if (!traits.data_controls && !needs_of(scene).run && section("Data", false))
    data_.draw(scene, status);
  if (section("GPU and resources", false)) gpu_controls(scene, status);
}

}  // namespace dim3viz
