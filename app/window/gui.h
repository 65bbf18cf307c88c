#pragma once

#include <imgui.h>

#include <optional>

#include "display/gl_window.h"
#include "figure/font.h"
#include "figure/geometry.h"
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

/// ImGui measures a font by its line, and a figure by its em.
inline constexpr float line_to_em = 1.3F;

/// Starts a part of the window that has no frame of its own. `ImGui::End` ends it.
void begin_fixed(const char* name, const Box& box, ImGuiWindowFlags flags = ImGuiWindowFlags_None,
                 std::optional<glm::vec2> padding = std::nullopt);

/// A thin line across or down, which divides two such parts.
void draw_rule(glm::vec2 from, glm::vec2 to);
inline float rule_width() { return ImGui::GetStyle().FrameBorderSize; }

/// As `ImGui::BeginPopupModal`, in the middle of the window. A height of 0 fits the contents.
bool begin_dialog(const char* title, bool opens, glm::vec2 size);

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
inline ImU32 packed(Colour colour, float alpha = 1) {
  return ImGui::GetColorU32(to_imgui(colour, alpha));
}
inline ImVec2 to_imgui(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 to_glm(ImVec2 v) { return {v.x, v.y}; }

}  // namespace dim3viz
