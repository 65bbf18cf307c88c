// The window's keys. key_help.cpp and docs/views.md list them for the user.

#include <GLFW/glfw3.h>

#include "app/window/application.h"
#include "views/framing.h"

namespace dim3viz {
namespace {

/// On a slow frame, ImGui can see a quick chord's letter together with the release of its Ctrl.
bool ctrl_held() {
  return ImGui::GetIO().KeyCtrl || ImGui::IsKeyReleased(ImGuiKey_LeftCtrl) ||
         ImGui::IsKeyReleased(ImGuiKey_RightCtrl);
}

bool pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

/// Pressed, or held down long enough to repeat.
bool repeated(ImGuiKey key) { return ImGui::IsKeyPressed(key); }

void handle_camera_keys(Camera& camera, const Viewport& viewport) {
  if (pressed(ImGuiKey_F)) camera.focus = Focus::grid;
  const bool in = repeated(ImGuiKey_Equal) || repeated(ImGuiKey_KeypadAdd);
  const bool out = repeated(ImGuiKey_Minus) || repeated(ImGuiKey_KeypadSubtract);
  if (in != out) zoom(camera, viewport, in ? 2 : 0.5, viewport.area.centre(), std::nullopt);
}

}  // namespace

void Application::handle_keys() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
  // By the character, since each keyboard layout has it on another key.
  if (io.InputQueueCharacters.contains('?')) {
    showing_keys_ = !showing_keys_;
    return;
  }
  launch_panel_.handle_arrow_keys(scene(), status_);
  handle_camera_keys(scene().camera, picture_.figure().viewport);
  if (pressed(ImGuiKey_T))
    scene().theme = scene().theme == Theme::light ? Theme::dark : Theme::light;
  if (pressed(ImGuiKey_Space)) view_panel_.spinning = !view_panel_.spinning;

  if (pressed(ImGuiKey_S) && !ctrl_held())
    saver_.save_picture(subject(), canvas_.choice(), status_);
  if (pressed(ImGuiKey_S) && ctrl_held()) saver_.save_scene(subject());
  if (pressed(ImGuiKey_O)) open_dialog_.show();
  if (pressed(ImGuiKey_Home)) {
    Scene first = welcome_scene();
    first.theme = scene().theme;
    first.arch = scene().arch;
    scene() = first;
  }
  if (ctrl_held() && (repeated(ImGuiKey_Z) || repeated(ImGuiKey_Y))) {
    view_panel_.spinning = false;
    repeated(ImGuiKey_Y) || io.KeyShift ? workspace_.redo() : workspace_.undo();
  }

  // Clickers send these, and F5 or Shift+F5 from their start button.
  if (pressed(ImGuiKey_PageDown)) slides_.step(1, workspace_, status_);
  if (pressed(ImGuiKey_PageUp)) slides_.step(-1, workspace_, status_);
  if (pressed(ImGuiKey_P) || pressed(ImGuiKey_F5)) window_.set_full_screen(!window_.full_screen());
  if (pressed(ImGuiKey_Escape)) back_out();
  if (pressed(ImGuiKey_Q) && ctrl_held()) glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
}

void Application::back_out() {
  if (showing_keys_) {
    showing_keys_ = false;
  } else if (workspace_.loading()) {
    workspace_.cancel_loading();
  } else if (!status_.text.empty()) {
    status_ = {};
  } else if (window_.full_screen()) {
    window_.set_full_screen(false);
  } else {
    release(scene().camera, picture_.figure().viewport);
    scene().selected.reset();
  }
}

}  // namespace dim3viz
