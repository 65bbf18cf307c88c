#pragma once

#include <imgui.h>

#include <optional>

#include "app/window/status.h"
#include "scene/fields.h"

namespace dim3viz {

void heading(const char* text);
void text(const std::string& line);
void tooltip(std::string_view help);

/// Wrapped, and in a quieter colour.
void hint(const std::string& words);

/// The line, or as much of its start as fits with an ellipsis.
std::string elided(const std::string& line, float width);

/// The heading of a part of the panel, which a click folds away. Returns whether it is open.
bool section(const char* title, bool open_at_first = true);

/// As `ImGui::BeginCombo`.
bool begin_list(const char* id, const std::string& current);

/// As `ImGui::Selectable` in a dialog, for a text that may be anyone's: ImGui would hide what
/// follows
/// "##" in a label. A double click counts too.
bool row(const std::string& label, bool selected, float width = 0);

/// The button that the user most likely wants.
bool main_button(const char* label, glm::vec2 size = {0, 0});

/// Cancel and the dialog's own button, at the end of the row. Cancel and Esc close the dialog.
/// Returns whether the other was pressed.
bool closing_buttons(const char* label, bool enabled = true);

float button_width(const char* label);

/// The width of each of so many items that fill the row.
float share_of_row(int parts);

/// Moves on, so that items of this width end the row.
void align_right(float width);

/// Whether the last item was pressed and let go without a drag.
bool item_clicked(ImGuiMouseButton button = ImGuiMouseButton_Left);

/// Writes a label in the left column, and makes the next item fill the right one.
void labelled(std::string_view label);

/// Shows `value`, and returns what was typed over it once the user has finished.
std::optional<std::string> text_entry(const char* id, std::string value);

/// A slider from `min` to `max`. Returns whether it moved.
bool real_slider(std::string_view label, double& value, double min, double max);

/// Dragging moves it by `step`. Ctrl+click types any value.
void whole_slider(std::string_view label, unsigned& value, unsigned min, unsigned max,
                  unsigned step = 1);

/// One for each axis of the scene's data.
void data_sliders(Scene& scene);

/// The control that a field's description implies.
void field_widget(const Field& field, Scene& scene, Status& status);

/// A box for a field that is a list. Returns whether the user has just finished changing it.
bool lines_entry(const Field& field, Scene& scene, Status& status);

void section_widgets(Section section, Scene& scene, Status& status);

}  // namespace dim3viz
