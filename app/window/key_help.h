#pragma once

namespace dim3viz {

/// The list of keys, in the middle of the window.
void draw_key_help();

}  // namespace dim3viz
