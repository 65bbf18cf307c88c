#pragma once

#include "app/window/commands.h"

namespace dim3viz {

/// The list of keys, in the middle of the window. Returns false once it is clicked away.
bool draw_key_help(const std::vector<Menu>& menus, bool presenting);

}  // namespace dim3viz
