#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gpu/devices.h"
#include "raster/painter.h"

namespace dim3viz {

/// How pixels get made, best first.
enum class RenderPath : std::uint8_t { automatic, interop, copy, cpu };

std::string_view name_of(RenderPath path);

/// `auto`, `interop`, `copy` or `cpu`. Throws std::invalid_argument.
RenderPath parse_render_path(std::string_view text);

/// The path in use, and why it is that one.
struct PathChoice {
  RenderPath path = RenderPath::cpu;
  std::string reason;
  std::optional<Device> device;
};

/// The better of `copy` and `cpu` that works, or the one of them that is forced.
PathChoice choose_host_path(RenderPath wanted);

/// The error for a path that was forced, and cannot be had because of `why`.
std::runtime_error unavailable(RenderPath path, std::string_view why);

/// Paints into host memory, on the choice's GPU if it has one.
std::unique_ptr<Painter> make_painter(const PathChoice& choice);

}  // namespace dim3viz
