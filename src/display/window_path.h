#pragma once

#include "display/gl_window.h"
#include "gpu/render_path.h"

namespace dim3viz {

/// The best path that works with the current OpenGL context, found by trying it. Throws if `wanted`
/// is forced and does not work.
PathChoice choose_window_path(RenderPath wanted);

/// Paints through a texture that CUDA and OpenGL share, and reads it back. A detour for a file,
/// but it shows exactly what the window would.
std::unique_ptr<Painter> make_interop_painter(const Device& device);

/// Opens an unseen window for its OpenGL context. Returns why it cannot, or ""; but that is an
/// error if `wanted` is interop.
std::string open_hidden_window(std::optional<GlWindow>& window, RenderPath wanted);

}  // namespace dim3viz
