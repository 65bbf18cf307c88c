#pragma once

#include <imgui.h>

#include <optional>

#include "display/gl_window.h"
#include "figure/font.h"
#include "views/parts/style.h"

namespace dim3viz {

/// Dear ImGui on a window, in the figures' typefaces and colours.
class Gui {
 public:
  explicit Gui(const GlWindow& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  void begin_frame(Theme theme);
  static void render();

  /// Whether input is still queued. ImGui takes quick presses one to a frame.
  static bool has_input();

  /// Open drop-down lists, which ImGui itself closes only on a click.
  static void close_lists();

 private:
  GLFWwindow* window_;
  std::optional<std::pair<Theme, float>> styled_for_;
};

/// Uses a typeface until the end of the scope.
class WithFace {
 public:
  explicit WithFace(Face face, float relative_size = 1);
  WithFace(const WithFace&) = delete;
  WithFace& operator=(const WithFace&) = delete;
  ~WithFace() { ImGui::PopFont(); }
};

/// A length in the panel's font size, which follows the display's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

inline ImVec4 to_imgui(Colour colour, float alpha = 1) {
  return {colour.x, colour.y, colour.z, alpha};
}
inline ImVec2 to_imgui(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 to_glm(ImVec2 v) { return {v.x, v.y}; }

}  // namespace dim3viz
