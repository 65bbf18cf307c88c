#include "app/window/status_bar.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

constexpr ImGuiWindowFlags fixed =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

std::string describe(const PathChoice& choice) {
  if (!choice.device) return "CPU threads: " + choice.reason;
  return fmt::format(
      "{} on {}: {}",
      choice.path == RenderPath::interop ? "CUDA-OpenGL interop" : "CUDA with a copy",
      choice.device->name, choice.reason);
}

const char* mouse_hints(const Session& session) {
  if (session.asking()) return "Page Down reveals the answer.";
  if (needs_of(session.subject().scene).recording)
    return "Left and Right step through the program.  K opens a launch.  F1 lists the keys.";
  return "Click to select.  Right-click for more.  Drag to move.  Scroll to zoom.  F1 lists the "
         "keys.";
}

/// A GPU that has failed is worth the room.
std::string short_name(const PathChoice& choice) {
  if (choice.device) return choice.device->name;
  return choice.reason.starts_with("the GPU failed") ? "CPU, since the GPU failed" : "CPU";
}

}  // namespace

void draw_notice(Status& status, const Style& style, const Box& figure) {
  ImGui::SetNextWindowPos({figure.min.x, figure.max.y}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSize({figure.size().x, 0});
  ImGui::PushStyleColor(
      ImGuiCol_WindowBg,
      to_imgui(status.is_error ? style.error_surface : mix(style.background, style.accent, 0.15F)));
  ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(status.is_error ? style.error : style.ink));
  ImGui::Begin("news", nullptr, fixed);
  ImGui::TextWrapped("%s", status.text.c_str());
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) status = {};
  ImGui::End();
  ImGui::PopStyleColor(2);
}

float status_bar_height() { return std::round(em(1.3F)); }

void draw_status_bar(Desk& desk, const Box& figure) {
  Session& session = desk.session;
  Status& status = session.status;
  const Style& style = style_of(session.scene().theme);
  const glm::vec2 window = to_glm(ImGui::GetIO().DisplaySize);
  const Box box{{0, window.y - status_bar_height()}, window};
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_MenuBarBg));
  begin_fixed("status", box, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
              glm::vec2(em(0.6F), em(0.2F)));
  ImGui::PopStyleColor();
  draw_rule(box.min, {box.max.x, box.min.y});
  bool told = status.text.empty();
  {
    const WithFace small(Face::regular, 0.9F);
    const PathChoice& choice = desk.canvas.choice();
    const std::string drawn = fmt::format("Drawn by the {} in {:.0f} ms", short_name(choice),
                                          desk.picture.paint_time().count());
    const float across =
        ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(drawn.c_str()).x - em(1);
    auto work = session.workspace.loading();
    if (!work) work = session.workspace.running();
    if (const auto saving = desk.saver.progress(); work || saving) {
      ImGui::ProgressBar(static_cast<float>(work ? *work : *saving), {em(6), em(1)}, "");
      ImGui::SameLine();
      ImGui::TextColored(to_imgui(style.accent), "%s Esc stops it.",
                         work ? "Working on the next picture." : "Saving.");
      told = !status.is_error;
    } else if (!told && !status.is_error && ImGui::CalcTextSize(status.text.c_str()).x < across) {
      ImGui::TextColored(to_imgui(style.accent), "%s", status.text.c_str());
      told = true;
    } else {
      ImGui::TextDisabled("%s", elided(mouse_hints(session), across).c_str());
    }
    ImGui::SameLine();
    align_right(ImGui::CalcTextSize(drawn.c_str()).x);
    ImGui::TextDisabled("%s", drawn.c_str());
    tooltip(describe(choice));
  }
  ImGui::End();
  if (!told) draw_notice(status, style, figure);
}

}  // namespace dim3viz
