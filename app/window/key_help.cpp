#include "app/window/key_help.h"

#include <array>
#include <utility>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {

void draw_key_help(const std::vector<Binding>& keys) {
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), em(0.1F)});
  if (ImGui::BeginTable("list", 4)) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Binding& binding = keys[i / 2 + i % 2 * ((keys.size() + 1) / 2)];  // Down, then across.
      ImGui::TableNextColumn();
      heading(binding.input);
      ImGui::TableNextColumn();
      text(binding.meaning);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace dim3viz
