#include "app/window/open_dialog.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/window/gui.h"
#include "app/window/typed_path.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr const char* dialog_title =
    "Open code, a recording, a volume, a scene, a lesson or a picture";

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

OpenDialog::OpenDialog(const fs::path& limit) {
  if (limit.empty()) return;
  if (std::error_code ignored; !is_directory(limit, ignored))
    throw std::invalid_argument("--stay-in: " + limit.string() +
                                " is not a folder. Check the path.");
  folder_ = limit_ = canonical(limit);
}

bool OpenDialog::allows(const fs::path& path) const {
  std::error_code error;
  const fs::path real = weakly_canonical(path, error);
  return limit_.empty() || (!error && std::ranges::mismatch(limit_, real).in1 == limit_.end());
}

void OpenDialog::show(const fs::path& file, std::string problem) {
  opening_ = true;
  std::error_code ignored;
  list(file.empty() ? (folder_.empty() ? fs::current_path(ignored) : folder_)
                    : absolute(file, ignored).parent_path());
  if (!file.empty()) path_ = (folder_ / file.filename()).string();
  is_raw_ = !problem.empty();
  if (!is_raw_) return;
  raw_form_.start(typed());
  status_.complain(std::move(problem));
}

void OpenDialog::list(const fs::path& folder) {
  folder_ = ((allows(folder) ? folder : limit_) / "").lexically_normal();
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

fs::path OpenDialog::typed() const {
  const fs::path path = folder_ / typed_path(path_);
  return allows(path) ? path : limit_;
}

std::optional<Source> OpenDialog::accept() {
  if (std::error_code ignored; is_directory(typed(), ignored)) {
    list(typed());
    is_raw_ = false;
    return std::nullopt;
  }
  const Source source{.file = typed(), .raw = is_raw_ ? raw_form_.format() : std::nullopt};
  return is_raw_ && !source.raw ? std::nullopt : std::optional(source);
}

std::optional<Source> OpenDialog::draw_buttons(bool accepted) {
  std::error_code ignored;
  const bool is_folder = is_directory(typed(), ignored);
  std::optional<Source> chosen;
  ImGui::BeginDisabled(is_raw_ && !raw_form_.format());
  if (ImGui::Button("Open", {em(6), 0}) || accepted) chosen = accept();
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!is_folder);
  if (ImGui::Button("Open folder as slices"))
    chosen = {.file = (typed() / "").lexically_normal().parent_path()};
  tooltip("A DICOM series, or a TIFF file for each slice.");
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {em(6), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  ImGui::BeginDisabled(is_folder && !is_raw_);
  if (ImGui::Checkbox("Raw voxels", &is_raw_)) {
    raw_form_.start(typed());
    status_ = {};
  }
  ImGui::EndDisabled();
  return chosen;
}

std::optional<Source> OpenDialog::draw() {
  const bool opening = std::exchange(opening_, false);
  if (opening) ImGui::OpenPopup(dialog_title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(em(is_raw_ ? 39 : 34), ImGui::GetIO().DisplaySize.x), 0});
  if (!ImGui::BeginPopupModal(dialog_title, nullptr,
                              ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
    return std::nullopt;

  labelled("File");
  if (opening && !is_raw_) ImGui::SetKeyboardFocusHere();
  bool accepted =
      ImGui::InputText("##path", &path_,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll |
                           ImGuiInputTextFlags_ElideLeft);
  if (status_.is_error) ImGui::TextWrapped("%s", status_.text.c_str());
  accepted = (is_raw_ ? raw_form_.draw(typed(), opening) : draw_entries()) || accepted;
  const std::optional<Source> builtin = is_raw_ ? std::nullopt : builtin_buttons();
  ImGui::Separator();
  const std::optional<Source> file = draw_buttons(accepted);
  if (builtin || file) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return builtin ? builtin : file;
}

}  // namespace dim3viz
