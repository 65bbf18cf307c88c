// The window's keys. docs/window.md lists them too.

#include <GLFW/glfw3.h>

#include "app/window/application.h"
#include "app/window/kernel_panel.h"
#include "app/window/link_input.h"
#include "scene/beside.h"
#include "views/parts/framing.h"

namespace dim3viz {
namespace {

/// On a slow frame, ImGui can see a quick chord's letter together with the release of its modifier.
bool just_let_go(ImGuiKey left, ImGuiKey right) {
  return ImGui::IsKeyReleased(left) || ImGui::IsKeyReleased(right);
}

bool ctrl_held() {
  return ImGui::GetIO().KeyCtrl || just_let_go(ImGuiKey_LeftCtrl, ImGuiKey_RightCtrl);
}

bool shift_held() {
  return ImGui::GetIO().KeyShift || just_let_go(ImGuiKey_LeftShift, ImGuiKey_RightShift);
}

bool pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

/// Pressed, or held down long enough to repeat.
bool repeated(ImGuiKey key) { return ImGui::IsKeyPressed(key); }

void go_home(Scene& scene) {
  Scene first = welcome_scene();
  first.theme = scene.theme;
  first.arch = scene.arch;
  first.gpu = scene.gpu;
  scene = first;
}

}  // namespace

std::vector<Binding> Application::bindings() {
  const Viewport& viewport = picture_.figure().viewport;
  const bool ctrl = ctrl_held(), shift = shift_held();
  const bool in = repeated(ImGuiKey_Equal) || repeated(ImGuiKey_KeypadAdd);
  const bool out = repeated(ImGuiKey_Minus) || repeated(ImGuiKey_KeypadSubtract);
  const bool redo = repeated(ImGuiKey_Y) || (shift && repeated(ImGuiKey_Z));
  return {
      {"Wheel, = and -", "Zoom", in != out,
       [this, in, viewport] {
         Camera& camera = scene().camera;
         traits_of(scene()).mouse == Traits::Mouse::arrays
             ? zoom_arrays(camera, in ? 2 : 0.5, camera.centre)
             : zoom(camera, viewport, in ? 2 : 0.5, viewport.area.centre(), std::nullopt);
       }},
      {"Drag", "Pan, or orbit in 3D"},
      {"Right drag", "Pan"},
      {"Click", "Select a thread or element"},
      {"Double click", "Go to its block"},
      {"Arrows", "Choose a slider, and step it", !asking(),
       [this, shift] {
         if (needs_of(subject().scene).recording) {
           if (const bool on = repeated(ImGuiKey_RightArrow); on != repeated(ImGuiKey_LeftArrow))
             step_timeline(scene(), subject(), on, shift);
           return;
         }
         !traits_of(scene()).launch ? view_strip_.handle_arrow_keys(scene())
                                    : launch_panel_.handle_arrow_keys(scene(), status_);
       }},
      {"F", "Fit the whole grid", pressed(ImGuiKey_F),
       [this] { scene().camera.focus = Focus::grid; }},
      {"Space", "Spin, in 3D", pressed(ImGuiKey_Space) && viewport.orbits,
       [this] { view_panel_.spinning = !view_panel_.spinning; }},
      {"A", "Play or pause",
       (pressed(ImGuiKey_A) || (pressed(ImGuiKey_Space) && !viewport.orbits)) &&
           traits_of(scene()).animated,
       [this] { view_panel_.toggle_playing(scene(), subject()); }},
      {", and .", "Step; with Shift, by barrier",
       repeated(ImGuiKey_Comma) != repeated(ImGuiKey_Period),
       [this, shift] { step_timeline(scene(), subject(), repeated(ImGuiKey_Period), shift); }},
      {"R", "Run the program", pressed(ImGuiKey_R) && !asking() && ProgramPanel::can_run(subject()),
       [this] { program_panel_.run(workspace_, status_); }},
      {"K", "A launch, or its program", pressed(ImGuiKey_K) && !asking() && subject().recording,
       [this] { cross_over(scene(), subject()); }},
      {"B", "Pin a copy beside it", pressed(ImGuiKey_B), [this] { toggle_beside(scene()); }},
      {"T", "Light or dark", pressed(ImGuiKey_T),
       [this] { scene().theme = scene().theme == Theme::light ? Theme::dark : Theme::light; }},
      {"S", "Save a picture", pressed(ImGuiKey_S) && !ctrl,
       [this] { saver_.save_picture(slide(), canvas_.choice(), status_); }},
      {"C", "Copy the picture", pressed(ImGuiKey_C),
       [this] { saver_.copy_picture(slide(), canvas_.choice(), status_); }},
      {"Ctrl+S", "Save the scene or lesson", pressed(ImGuiKey_S) && ctrl,
       [this] { editing() ? save_lesson() : saver_.save_scene(subject()); }},
      {"O", "Open", pressed(ImGuiKey_O), [this] { open_dialog_.show(); }},
      {"L", "Lessons", pressed(ImGuiKey_L), [this] { picker_.show(); }},
      {"E", "Edit the lesson", pressed(ImGuiKey_E) && player_, [this] { toggle_editing(); }},
      {"Ctrl+V", "Find an assert's thread", pressed(ImGuiKey_V) && ctrl && !asking(),
       [this] { find_pasted_thread(); }},
      {"Ctrl+Z, Ctrl+Y", "Undo, redo", ctrl && !asking() && (redo || repeated(ImGuiKey_Z)),
       [this, redo] {
         view_panel_.spinning = view_panel_.playing = false;
         redo ? workspace_.redo() : workspace_.undo();
       }},
      {"Home", "The first screen", pressed(ImGuiKey_Home),
       [this] {
         if (leave_lesson()) go_home(scene());
       }},
      // Clickers send F5 or Shift+F5 from their start button, and the page keys.
      {"P or F5", "Present", pressed(ImGuiKey_P) || pressed(ImGuiKey_F5),
       [this] { window_.set_full_screen(!window_.full_screen()); }},
      {"Page Up, Down", "Last or next page", pressed(ImGuiKey_PageUp) != pressed(ImGuiKey_PageDown),
       [this] { turn_page(pressed(ImGuiKey_PageUp) ? -1 : 1); }},
      {"Esc", "Close, stop or deselect", pressed(ImGuiKey_Escape), [this] { back_out(); }},
      {"?", "This list"},
      {"Ctrl+Q", "Quit"},
  };
}

void Application::handle_keys() {
  const ImGuiIO& io = ImGui::GetIO();
  const bool in_popup = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  if (in_popup && pressed(ImGuiKey_Escape)) Gui::close_lists();
  if (pressed(ImGuiKey_Q) && ctrl_held()) glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
  if (io.WantTextInput || in_popup || opening_) return;
  // The notice names its own key.
  if (!recovered_.empty() && pressed(ImGuiKey_R)) return answer_recovery(RecoveryChoice::restore);
  // By the character, since each keyboard layout has it on another key.
  if (io.InputQueueCharacters.contains('?')) {
    showing_keys_ = !showing_keys_;
    return;
  }
  for (const Binding& binding : bindings()) {
    if (binding.given) binding.act();
  }
}

void Application::back_out() {
  if (showing_keys_) {
    showing_keys_ = false;
  } else if (workspace_.loading()) {
    workspace_.cancel_loading();
  } else if (workspace_.running()) {
    workspace_.stop_running();
  } else if (workspace_.obstacle()) {
    workspace_.dismiss_obstacle();
  } else if (saver_.progress()) {
    saver_.cancel();
  } else if (!recovered_.empty()) {
    answer_recovery(RecoveryChoice::later);
  } else if (!status_.text.empty()) {
    status_ = {};
  } else if (window_.full_screen()) {
    window_.set_full_screen(false);
  } else {
    release(scene().camera, picture_.figure().viewport);
    scene().selected.reset();
    scene().element.reset();
    timeline_step(scene()).reset();
  }
}

}  // namespace dim3viz
