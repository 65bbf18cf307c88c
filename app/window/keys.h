#pragma once

#include "app/window/commands.h"

namespace dim3viz {

/// "Ctrl+S"
std::string chord_name(ImGuiKeyChord chord);

/// Carries out what this frame's keys ask for. While `busy`, they can only quit.
void handle_keys(Desk& desk, bool busy);

}  // namespace dim3viz
