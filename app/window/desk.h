#pragma once

#include "app/window/launch_panel.h"
#include "app/window/lesson_picker.h"
#include "app/window/notes_window.h"
#include "app/window/open_dialog.h"
#include "app/window/program_panel.h"
#include "app/window/saver.h"
#include "app/window/session.h"
#include "app/window/source_editor.h"
#include "app/window/view_strip.h"
#include "app/window/words_editor.h"
#include "display/live_picture.h"
#include "workspace/live_player.h"

namespace dim3viz {

/// All that the menus and the keys act on.
struct Desk {
  Desk(Subject subject, const WindowOptions& options, RenderPath renderer);

  bool presenting() const { return window.full_screen(); }

  /// With a second monitor, a lesson's notes open there.
  void set_presenting(bool on);
  void show_notes_window();

  /// Brings the subject and the GPU's steps up to date. Returns whether the picture has changed.
  bool update();

  TextSize text_size() const { return presenting() ? TextSize::large : TextSize::normal; }

  GlWindow window;
  Canvas canvas;
  LivePicture picture{canvas};
  Session session;
  std::optional<LivePlayer> live;  ///< While a GPU paints.
  Saver saver;

  OpenDialog open_dialog;
  FileChooser files;
  LessonPicker picker;
  WordsEditor words;
  SourceEditor editor;
  std::optional<NotesWindow> notes_window;

  LaunchPanel launch_panel;
  ViewStrip view_strip;
  ProgramPanel program_panel;

  bool showing_keys = false;
  // While presenting, each of these stays until the page turns.
  bool showing_sliders = false;
  bool showing_notes = false;
};

}  // namespace dim3viz
