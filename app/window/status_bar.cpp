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

/// Writes at the right end of the current line, if there is room.
bool add_to_line(const char* words, Colour colour) {
  const float at = ImGui::GetIO().DisplaySize.x - ImGui::CalcTextSize(words).x - em(0.6F);
  if (at < ImGui::GetItemRectMax().x + em(1)) return false;
  ImGui::SameLine(at);
  ImGui::TextColored(to_imgui(colour), "%s", words);
  return true;
}

}  // namespace

void draw_notice(Status& status, const Style& style, glm::vec2 corner) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(to_imgui(corner), ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSize({window.x - corner.x, 0});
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

float status_bar_height() { return std::round(em(1.4F)); }

void draw_status_bar(const PathChoice& choice, double paint_milliseconds, bool working,
                     const char* hints, Status& status, const Style& style, float left) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, window.y - status_bar_height()});
  ImGui::SetNextWindowSize({window.x, status_bar_height()});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.6F), em(0.2F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin("status", nullptr, fixed);
  ImGui::PopStyleVar(2);
  ImGui::TextDisabled("%5.1f ms", paint_milliseconds);
  ImGui::SameLine(em(4.2F));
  const std::string path = describe(choice);
  working ? ImGui::TextColored(to_imgui(style.accent), "Working on the next picture. Esc stops it.")
          : text(path);
  if (ImGui::GetItemRectMax().x > window.x) tooltip(path);

  const bool told =
      status.text.empty() || (!status.is_error && add_to_line(status.text.c_str(), style.accent));
  if (status.text.empty()) add_to_line(hints, style.muted);
  ImGui::End();
  if (!told) draw_notice(status, style, {left, window.y - status_bar_height()});
}

}  // namespace dim3viz
