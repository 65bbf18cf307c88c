#include "gpu/render_path.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "gpu/cuda_painter.h"

namespace dim3viz {
namespace {

constexpr std::array<std::string_view, 4> names{"auto", "interop", "copy", "cpu"};

}  // namespace

std::string_view name_of(RenderPath path) { return names.at(static_cast<std::size_t>(path)); }

RenderPath parse_render_path(std::string_view text) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == folded(text)) return static_cast<RenderPath>(i);
  }
  throw std::invalid_argument(
      fmt::format("\"{}\" is not a renderer. Use auto, interop, copy or cpu.", text));
}

std::runtime_error unavailable(RenderPath path, std::string_view why) {
  return std::runtime_error(fmt::format(
      "The {} renderer is not available: {}. Use --renderer auto.", name_of(path), why));
}

PathChoice choose_host_path(RenderPath wanted) {
  if (wanted == RenderPath::cpu) return {RenderPath::cpu, "chosen with --renderer"};
  std::string why;
  try {
    for (const Device& device : list_devices()) {
      try {
        use_device(device);
        return {RenderPath::copy,
                wanted == RenderPath::copy ? "chosen with --renderer"
                                           : "there is no window to share a texture with",
                device};
      } catch (const DeviceFailure& failure) {
        why = failure.what();
      }
    }
  } catch (const DeviceFailure& failure) {
    why = failure.what();
  }
  if (wanted != RenderPath::automatic) throw unavailable(wanted, why);
  return {RenderPath::cpu, why};
}

std::unique_ptr<Painter> make_painter(const PathChoice& choice) {
  if (choice.device) return std::make_unique<CudaPainter>(*choice.device);
  return std::make_unique<CpuPainter>();
}

}  // namespace dim3viz
