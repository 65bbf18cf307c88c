#include "app/window/open_dialog.h"

#include <utility>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

constexpr const char* dialog_title =
    "Open code, a recording, a log, a volume, a scene, a lesson or a picture";

}  // namespace

void OpenDialog::show(const std::filesystem::path& file, std::string problem) {
  opening_ = true;
  browser_.start_at(file);
  is_raw_ = !problem.empty();
  if (!is_raw_) return;
  raw_form_.start(browser_.typed());
  browser_.problem = std::move(problem);
  browser_.wants_keyboard = false;
}

std::optional<Source> OpenDialog::accept() {
  if (browser_.enter_folder()) {
    is_raw_ = false;
    return std::nullopt;
  }
  const Source source{.file = browser_.typed(), .raw = is_raw_ ? raw_form_.format() : std::nullopt};
  return is_raw_ && !source.raw ? std::nullopt : std::optional(source);
}

std::optional<Source> OpenDialog::draw_buttons(bool accepted) {
  std::error_code ignored;
  const bool is_folder = is_directory(browser_.typed(), ignored);
  std::optional<Source> chosen;
  ImGui::BeginDisabled(is_folder && !is_raw_);
  if (ImGui::Checkbox("Raw voxels", &is_raw_)) {
    raw_form_.start(browser_.typed());
    browser_.problem.clear();
  }
  ImGui::EndDisabled();
  tooltip("The file has no header, so you give its size and type.");
  ImGui::SameLine();
  ImGui::BeginDisabled(!is_folder);
  if (ImGui::Button("Open the folder as slices"))
    chosen = {.file = (browser_.typed() / "").lexically_normal().parent_path()};
  ImGui::EndDisabled();
  tooltip("A DICOM series, or a TIFF file for each slice.");
  ImGui::SameLine();
  if (closing_buttons("Open", !is_raw_ || raw_form_.format()) || accepted) chosen = accept();
  return chosen;
}

std::optional<Source> OpenDialog::draw() {
  const bool opening = std::exchange(opening_, false);
  if (!begin_dialog(dialog_title, opening, {em(39), 0})) return std::nullopt;
  bool accepted = !is_raw_ && browser_.draw_folder({}, em(5));
  accepted = browser_.draw_name() || accepted;
  accepted = (is_raw_ && raw_form_.draw(browser_.typed(), opening)) || accepted;
  ImGui::Separator();
  const std::optional<Source> file = draw_buttons(accepted);
  if (file) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return file;
}

}  // namespace dim3viz
