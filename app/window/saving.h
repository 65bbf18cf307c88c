#pragma once

// The File menu's ways of saving what is open.

#include "app/window/desk.h"

namespace dim3viz {

/// The lesson that is being edited, or else the scene. A scene gets a new file each time, until
/// Save As has named one.
void save_work(Desk& desk);

/// The lesson, if one is open, or else the scene.
void ask_to_save_as(Desk& desk);

/// In the format that was last exported, and under a new name.
void save_picture(Desk& desk);

/// The figure or, with `whole_lesson`, every page.
void ask_to_export(Desk& desk, bool whole_lesson = false);

void ask_to_save_recording(Desk& desk);

}  // namespace dim3viz
