#include "app/window/file_browser.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/window/gui.h"
#include "app/window/typed_path.h"
#include "app/window/widgets.h"
#include "base/text.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// A folder, or a sheet of paper.
void draw_file_icon(glm::vec2 corner, bool is_file) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) {
    return to_imgui(round(corner + glm::vec2(em(x), em(y))));
  };
  if (is_file) {
    list.AddRect(at(0.15F, 0.15F), at(0.7F, 0.9F), ImGui::GetColorU32(ImGuiCol_TextDisabled),
                 em(0.06F), rule_width());
    return;
  }
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_CheckMark);
  list.AddRectFilled(at(0, 0.2F), at(0.4F, 0.4F), colour, em(0.06F));
  list.AddRectFilled(at(0, 0.3F), at(0.85F, 0.85F), colour, em(0.06F));
}

}  // namespace

FileBrowser::FileBrowser(const fs::path& limit) {
  if (limit.empty()) return;
  if (std::error_code ignored; !is_directory(limit, ignored))
    throw std::invalid_argument("--stay-in: " + limit.string() +
                                " is not a folder. Check the path.");
  folder_ = limit_ = canonical(limit);
}

bool FileBrowser::allows(const fs::path& path) const {
  if (limit_.empty()) return true;
  std::error_code error;
  const fs::path real = weakly_canonical(path, error);
  return !error && std::ranges::mismatch(limit_, real).in1 == limit_.end();
}

void FileBrowser::start_at(const fs::path& path, bool keeps_name) {
  std::error_code ignored;
  const bool is_file = !path.empty() && !is_directory(path, ignored);
  const fs::path start = path.empty() ? (folder_.empty() ? "." : folder_) : path;
  keeps_name_ = keeps_name;
  kept_name_ = is_file ? path.filename().string() : "";
  list(is_file ? absolute(start, ignored).parent_path() : absolute(start, ignored));
  name = kept_name_;
}

void FileBrowser::list(const fs::path& folder) {
  folder_ = ((allows(folder) ? folder : limit_) / "").lexically_normal().parent_path();
  name = keeps_name_ ? kept_name_ : "";
  wants_keyboard = true;
  entries_.clear();
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder_, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string own = entry->path().filename().string();
    if (!own.starts_with('.'))
      entries_.push_back({!entry->is_directory(ignored), folded(own), own});
  }
  std::ranges::sort(entries_);
  problem = error ? "Cannot list this folder: " + error.message() + "." : "";
}

fs::path FileBrowser::typed() const {
  const fs::path path = folder_ / typed_path(name);
  return allows(path) ? path : limit_;
}

bool FileBrowser::enter_folder() {
  if (std::error_code ignored; !is_directory(typed(), ignored)) return false;
  list(typed());
  return true;
}

/// A button for each folder on the way, as far back as there is room.
void FileBrowser::draw_path() {
  ImGui::BeginDisabled(!folder_.has_relative_path() || folder_ == limit_);
  if (ImGui::Button("Up", {em(3), 0})) wanted_ = folder_.parent_path();
  ImGui::EndDisabled();
  const auto label = [](const fs::path& folder) {
    return elided(folder.has_relative_path() ? folder.filename().string() + " /" : "/", em(14));
  };
  std::vector<fs::path> way;
  float room = ImGui::GetContentRegionAvail().x - em(4);
  for (fs::path folder = folder_; allows(folder); folder = folder.parent_path()) {
    room -= ImGui::CalcTextSize(label(folder).c_str()).x + ImGui::GetStyle().ItemSpacing.x;
    if (room < 0) break;
    way.insert(way.begin(), folder);
    if (!folder.has_relative_path()) break;
  }
  for (const fs::path& folder : way) {
    ImGui::SameLine();
    ImGui::PushID(folder.c_str());
    if (row(label(folder), false, ImGui::CalcTextSize(label(folder).c_str()).x)) wanted_ = folder;
    ImGui::PopID();
  }
}

void FileBrowser::draw_places(float height) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, 0U);
  ImGui::BeginChild("places", {em(6.5F), height}, ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleColor();
  std::error_code ignored;
  const fs::path home = home_folder();
  for (const auto& [label, folder] : {std::pair{"Start folder", fs::current_path(ignored)},
                                      {"Home", home},
                                      {"Desktop", home / "Desktop"},
                                      {"Documents", home / "Documents"},
                                      {"Downloads", home / "Downloads"},
                                      {"Computer", fs::path("/")}}) {
    if (folder.is_absolute() && allows(folder) && is_directory(folder, ignored) &&
        row(label, folder == folder_))
      wanted_ = folder;
  }
  ImGui::EndChild();
}

bool FileBrowser::draw_entry(const Entry& entry) {
  draw_file_icon(to_glm(ImGui::GetCursorScreenPos()), entry.is_file);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(1.3F));
  ImGui::PushID(&entry);
  const bool clicked = row(entry.name, entry.name == name);
  ImGui::PopID();
  if (!clicked) return false;
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (entry.is_file || !keeps_name_) name = entry.name;
  if (!entry.is_file && twice) wanted_ = folder_ / entry.name;
  return entry.is_file && twice;
}

bool FileBrowser::draw_folder(std::span<const std::string> endings, float below) {
  draw_path();
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y - below - em(6), em(3), em(15));
  draw_places(height);
  ImGui::SameLine();
  std::vector<const Entry*> shown;
  for (const Entry& entry : entries_) {
    const auto ends_it = [&](const std::string& ending) { return entry.key.ends_with(ending); };
    if (!entry.is_file || endings.empty() || std::ranges::any_of(endings, ends_it))
      shown.push_back(&entry);
  }
  if (wants_keyboard) ImGui::SetNextWindowScroll({0, 0});
  ImGui::BeginChild("entries", {0, height}, ImGuiChildFlags_Borders);
  if (shown.empty())
    hint(entries_.empty() ? "This folder is empty." : "No file here is of this kind.");
  bool chosen = false;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(shown.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      chosen = draw_entry(*shown[static_cast<std::size_t>(i)]) || chosen;
  }
  ImGui::EndChild();
  if (!wanted_.empty()) {
    kept_name_ = fs::path(name).filename();
    list(std::exchange(wanted_, {}));
  }
  return chosen;
}

bool FileBrowser::draw_name() {
  labelled("Name");
  if (!ImGui::IsAnyMouseDown() && std::exchange(wants_keyboard, false))
    ImGui::SetKeyboardFocusHere();
  const bool entered = ImGui::InputTextWithHint("##name", "A name, or a whole path", &name,
                                                ImGuiInputTextFlags_EnterReturnsTrue |
                                                    ImGuiInputTextFlags_AutoSelectAll |
                                                    ImGuiInputTextFlags_ElideLeft);
  if (!problem.empty()) ImGui::TextWrapped("%s", problem.c_str());
  return entered;
}

}  // namespace dim3viz
