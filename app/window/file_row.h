#pragma once

#include "app/window/desk.h"

namespace dim3viz {

/// At the top of the panel: the file that the view shows, if it shows one, with a list of built-in
/// examples and Browse.
void draw_file_row(Desk& desk);

/// The items of the menu File > Open Example.
void example_menus(Session& session);

}  // namespace dim3viz
