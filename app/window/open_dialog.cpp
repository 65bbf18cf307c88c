#include "app/window/open_dialog.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/window/gui.h"
#include "app/window/typed_path.h"
#include "app/window/widgets.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr const char* title = "Open a volume, a scene or an exported picture";

std::optional<Source> builtin_buttons() {
  std::optional<Source> chosen;
  const auto& options = std::get<Choice>(field_named("volume").kind).options;
  labelled("Built in");
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (ImGui::Button(options[i].label.c_str())) chosen = {.builtin = static_cast<Builtin>(i)};
  }
  return chosen;
}

}  // namespace

void OpenDialog::show(const fs::path& file, std::string problem) {
  opening_ = true;
  std::error_code ignored;
  list(file.empty() ? (folder_.empty() ? fs::current_path(ignored) : folder_)
                    : absolute(file, ignored).parent_path());
  if (!file.empty()) path_ = (folder_ / file.filename()).string();
  raw_.clear();
  if (!problem.empty()) status_.complain(std::move(problem));
}

void OpenDialog::list(const fs::path& folder) {
  folder_ = (folder / "").lexically_normal();
  path_ = folder_.string();
  entries_ = {{false, ".."}};
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.')) entries_.push_back({!entry->is_directory(ignored), name});
  }
  std::sort(entries_.begin() + 1, entries_.end());
  status_ = error ? Status{"Cannot list this folder: " + error.message() + ".", true} : Status{};
}

bool OpenDialog::draw_entries() {
  bool chosen = false;
  ImGui::BeginChild("entries", {0, std::min(em(14), ImGui::GetIO().DisplaySize.y / 3)},
                    ImGuiChildFlags_Borders);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[static_cast<std::size_t>(i)];
      const std::string path = (folder_ / entry.name).string();
      ImGui::PushID(i);
      // The name is drawn apart from the item, since ImGui would hide anything after "##" in a
      // label.
      if (ImGui::Selectable(
              "##entry", path == path_,
              ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups)) {
        path_ = path;
        chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
      }
      ImGui::SameLine(em(0.6F));
      text(entry.is_file ? entry.name : entry.name + "/");
      ImGui::PopID();
    }
  }
  ImGui::EndChild();
  return chosen;
}

std::optional<Source> OpenDialog::accept() {
  Source source{.file = folder_ / typed_path(path_)};
  if (std::error_code ignored; is_directory(source.file, ignored)) {
    list(source.file);
    return std::nullopt;
  }
  status_.attempt([&] {
    if (!folded(raw_).empty()) source.raw = parse_raw_format(raw_);
  });
  return status_.is_error ? std::nullopt : std::optional(source);
}

std::optional<Source> OpenDialog::draw() {
  const bool opening = std::exchange(opening_, false);
  if (opening) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(em(34), ImGui::GetIO().DisplaySize.x), 0});
  if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return std::nullopt;

  const bool needs_format = status_.is_error;
  constexpr ImGuiInputTextFlags flags =
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
  labelled("File");
  if (opening && !needs_format) ImGui::SetKeyboardFocusHere();
  bool accepted = ImGui::InputText("##path", &path_, flags | ImGuiInputTextFlags_ElideLeft);
  accepted = draw_entries() || accepted;
  labelled("If raw");
  if (opening && needs_format) ImGui::SetKeyboardFocusHere();
  accepted =
      ImGui::InputTextWithHint("##raw", "size and type, such as 32,32,32:uint8", &raw_, flags) ||
      accepted;
  if (status_.is_error) ImGui::TextWrapped("%s", status_.text.c_str());
  std::optional<Source> chosen = builtin_buttons();
  ImGui::Separator();
  accepted = ImGui::Button("Open", {em(6), 0}) || accepted;
  ImGui::SameLine();
  const bool cancelled =
      ImGui::Button("Cancel", {em(6), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape);

  if (accepted) chosen = accept();
  if (chosen || cancelled) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

}  // namespace dim3viz
