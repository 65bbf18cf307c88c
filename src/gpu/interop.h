#pragma once

#include "gpu/renderer.h"

namespace dim3viz {

/// An OpenGL texture that CUDA writes in place. Destroy this before resizing or deleting the
/// texture.
class SharedTexture {
 public:
  /// `texture` names a `GL_RGBA8` 2D texture of the current context.
  explicit SharedTexture(unsigned texture);

  /// Maps the texture, paints `rows` of the renderer's frame into it, and hands it back to OpenGL.
  /// The texture's first row is row `top` of the frame.
  void paint(Renderer& renderer, const Region& rows, int top = 0);

 private:
  Registration registration_;
};

}  // namespace dim3viz
