#include "app/window/keys.h"

#include <GLFW/glfw3.h>

#include <bit>

#include "app/window/desk.h"
#include "app/window/gui.h"
#include "app/window/view_tabs.h"

namespace dim3viz {
namespace {

ImGuiKey key_of(ImGuiKeyChord chord) { return static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_); }

/// By the keys themselves, which may be pressed in the speaker's window. On a slow frame, ImGui can
/// see a quick chord's letter together with the release of its modifier.
ImGuiKeyChord modifiers_held() {
  const auto counts = [](ImGuiKey key) {
    return ImGui::IsKeyDown(key) || ImGui::IsKeyReleased(key);
  };
  ImGuiKeyChord held = ImGui::GetIO().KeyMods;
  if (counts(ImGuiKey_LeftCtrl) || counts(ImGuiKey_RightCtrl)) held |= ImGuiMod_Ctrl;
  if (counts(ImGuiKey_LeftShift) || counts(ImGuiKey_RightShift)) held |= ImGuiMod_Shift;
  return held;
}

/// A key goes to the command that names the most of the modifiers that are held.
const Command* command_for(ImGuiKey key, ImGuiKeyChord held, const std::vector<Menu>& menus) {
  const Command* best = nullptr;
  int best_fit = -1;
  for (const Menu& menu : menus) {
    for (const Command& command : menu.commands) {
      for (const ImGuiKeyChord chord : command.keys) {
        const auto needed = static_cast<unsigned>(chord & ImGuiMod_Mask_);
        const int fit = 2 * std::popcount(needed) + (command.enabled ? 1 : 0);
        if (key_of(chord) != key || (needed & ~static_cast<unsigned>(held)) != 0 || fit <= best_fit)
          continue;
        best = &command;
        best_fit = fit;
      }
    }
  }
  return best;
}

/// While presenting, Left and Right alone turn the page, and the other arrows call the sliders.
/// Returns whether Left and Right are the sliders'.
bool move_sliders(Desk& desk, ImGuiKeyChord held) {
  Session& session = desk.session;
  const bool sideways = !desk.presenting() || (held & (ImGuiMod_Ctrl | ImGuiMod_Shift)) != 0;
  if (needs_of(session.subject().scene).recording || session.subject().chronicles) return false;
  if (session.asking()) return sideways;
  if (desk.presenting() && !desk.showing_sliders) {
    desk.showing_sliders =
        ImGui::IsKeyPressed(ImGuiKey_UpArrow) || ImGui::IsKeyPressed(ImGuiKey_DownArrow);
    if (desk.showing_sliders) return sideways;
    desk.showing_sliders = sideways && (ImGui::IsKeyPressed(ImGuiKey_LeftArrow) ||
                                        ImGui::IsKeyPressed(ImGuiKey_RightArrow));
  }
  traits_of(session.scene()).launch
      ? desk.launch_panel.handle_arrow_keys(session.scene(), session.status, sideways)
      : desk.view_strip.handle_arrow_keys(session.scene(), sideways);
  return sideways;
}

void choose_view(Session& session) {
  for (int key = ImGuiKey_1; const ViewTab& tab : view_tabs()) {
    if (ImGui::IsKeyPressed(static_cast<ImGuiKey>(key++), false)) tab.choose(session.scene());
  }
}

}  // namespace

std::string chord_name(ImGuiKeyChord chord) {
  constexpr std::pair<ImGuiKey, const char*> names[] = {{ImGuiKey_Comma, ","},
                                                        {ImGuiKey_Period, "."},
                                                        {ImGuiKey_Equal, "="},
                                                        {ImGuiKey_Minus, "-"},
                                                        {ImGuiKey_Escape, "Esc"},
                                                        {ImGuiKey_PageUp, "Page Up"},
                                                        {ImGuiKey_PageDown, "Page Down"},
                                                        {ImGuiKey_LeftArrow, "Left"},
                                                        {ImGuiKey_RightArrow, "Right"}};
  const auto* own =
      std::ranges::find(names, key_of(chord), &std::pair<ImGuiKey, const char*>::first);
  return std::string((chord & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "") +
         ((chord & ImGuiMod_Shift) != 0 ? "Shift+" : "") +
         (own != std::end(names) ? own->second : ImGui::GetKeyName(key_of(chord)));
}

void handle_keys(Desk& desk, bool busy) {
  const ImGuiIO& io = ImGui::GetIO();
  Session& session = desk.session;
  const ImGuiKeyChord held = modifiers_held();
  const bool ctrl = (held & ImGuiMod_Ctrl) != 0;
  const bool in_popup = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  if (in_popup && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) Gui::close_lists();
  if (ctrl && ImGui::IsKeyPressed(ImGuiKey_Q, false))
    glfwSetWindowShouldClose(desk.window.get(), GLFW_TRUE);
  if (busy || io.WantTextInput || in_popup || desk.words.is_open()) return;
  // The notice names its own key.
  if (session.recovered() != nullptr && ImGui::IsKeyPressed(ImGuiKey_R, false))
    return session.answer_recovery(RecoveryChoice::restore);
  // By the character, since each keyboard layout has it on another key.
  if (io.InputQueueCharacters.contains('?')) {
    desk.showing_keys = !desk.showing_keys;
    return;
  }
  if (ctrl && !session.asking()) choose_view(session);
  const bool arrows_taken = move_sliders(desk, held);
  for (int code = ImGuiKey_NamedKey_BEGIN; code < ImGuiKey_GamepadStart; ++code) {
    const auto key = static_cast<ImGuiKey>(code);
    if (!ImGui::IsKeyPressed(key) ||
        (arrows_taken && (key == ImGuiKey_LeftArrow || key == ImGuiKey_RightArrow)))
      continue;
    // Afresh for each key, since the last one may have changed what is allowed.
    const std::vector<Menu> menus = menus_of(desk);
    const Command* command = command_for(key, held, menus);
    if (command != nullptr && command->enabled &&
        (command->has(Command::repeats) || ImGui::IsKeyPressed(key, false)))
      command->act();
  }
}

}  // namespace dim3viz
