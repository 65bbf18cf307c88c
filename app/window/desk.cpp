#include "app/window/desk.h"

#include <GLFW/glfw3.h>

#include "display/window_memory.h"
#include "display/window_path.h"

namespace dim3viz {

Desk::Desk(Subject subject, const WindowOptions& options, RenderPath renderer)
    : window(options.size.value_or(recall_window().size), true),
      canvas(choose_window_path(renderer)),
      session(std::move(subject), options, glfwPostEmptyEvent),
      saver(options.pictures, canvas, session.status, glfwPostEmptyEvent),
      open_dialog(options.stay_in),
      files(options.stay_in),
      editor(options.pictures) {
  if (!options.size) window.fit_on_screen();
  if (canvas.gpu() == nullptr) return;
  live.emplace(
      *canvas.choice().device,
      [this](const auto& voxels, const DeviceVoxels& from) { canvas.gpu()->refresh(voxels, from); },
      glfwPostEmptyEvent);
  session.workspace.leave_steps_to_gpu(true);
}

bool Desk::update() {
  if (live && canvas.gpu() == nullptr) {
    live.reset();
    session.workspace.leave_steps_to_gpu(false);
  }
  const bool changed = session.update();
  bool& playing = session.playback.playing;
  playing |= changed && session.subject().has_just_started;
  picture.share_frames(playing && session.subject().checked);
  return (live && live->follow(session.workspace, playing)) || changed;
}

void Desk::set_presenting(bool on) {
  window.set_full_screen(on);
  showing_sliders = showing_notes = false;
  Player* player = session.player();
  // What is tried out in a talk must not change the lesson.
  if (on && player != nullptr) player->set_editing(false);
  const auto has_notes = [](const Step& step) { return !step.notes.empty(); };
  if (on && !notes_window && player != nullptr && window.other_monitor() &&
      std::ranges::any_of(player->lesson().steps, has_notes))
    show_notes_window();
}

void Desk::show_notes_window() {
  try {
    notes_window.emplace(window);
  } catch (const std::runtime_error& error) {
    session.status.complain(error.what());
  }
}

}  // namespace dim3viz
