#include "display/window_path.h"

#include <fmt/format.h>

#include "display/gl_window.h"
#include "display/texture.h"
#include "gpu/interop.h"

namespace dim3viz {
namespace {

class InteropPainter final : public Painter {
 public:
  explicit InteropPainter(const Device& device) : renderer_(device) {}

  void load(const Frame& frame) override { renderer_.load(frame); }

  std::span<const Pixel> paint(const Region& rows) override {
    const Texture texture(rows.size());
    SharedTexture(texture.name()).paint(renderer_, rows, rows.min.y);
    pixels_ = texture.read();
    return pixels_;
  }

  std::string notice() const override { return renderer_.notice(); }

 private:
  Renderer renderer_;
  std::vector<Pixel> pixels_;
};

PathChoice try_interop() {
  const Device device = device_of_gl_context();
  // Some drivers accept the registration and fail later, or write somewhere else.
  const Frame trial{.size = {4, 4}, .background = 0xff123456};
  InteropPainter painter(device);
  painter.load(trial);
  if (painter.paint(trial.whole()).back() != trial.background)
    throw DeviceFailure("OpenGL does not see what CUDA writes");
  return {RenderPath::interop, "CUDA and OpenGL share the GPU", device};
}

}  // namespace

PathChoice choose_window_path(RenderPath wanted) {
  if (wanted == RenderPath::copy || wanted == RenderPath::cpu) return choose_host_path(wanted);
  std::string why;
  try {
    return try_interop();
  } catch (const DeviceFailure& failure) {
    why = failure.what();
  }
  PathChoice choice = choose_host_path(RenderPath::automatic);
  if (choice.path == RenderPath::copy) {
    choice.reason = gl_renderer().find("NVIDIA") != std::string::npos
                        ? why
                        : fmt::format(
                              "OpenGL is not on the NVIDIA GPU; on a hybrid laptop, set "
                              "__NV_PRIME_RENDER_OFFLOAD=1 "
                              "__GLX_VENDOR_LIBRARY_NAME=nvidia ({})",
                              why);
  }
  if (wanted == RenderPath::interop) throw unavailable(wanted, choice.reason);
  return choice;
}

std::unique_ptr<Painter> make_interop_painter(const Device& device) {
  return std::make_unique<InteropPainter>(device);
}

std::string open_hidden_window(std::optional<GlWindow>& window, RenderPath wanted) {
  try {
    window.emplace(glm::ivec2(64), false);
    return "";
  } catch (const std::runtime_error& error) {
    if (wanted == RenderPath::interop) throw unavailable(wanted, "it needs a display with OpenGL");
    return error.what();
  }
}

}  // namespace dim3viz
