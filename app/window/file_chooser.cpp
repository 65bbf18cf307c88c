#include "app/window/file_chooser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "base/text.h"

namespace dim3viz {

bool browse_pressed(const std::string& help) {
  ImGui::SameLine();
  ImGui::PushID(help.c_str());
  const bool pressed = ImGui::Button("Browse");
  ImGui::PopID();
  tooltip(help);
  return pressed;
}

float FileChooser::button_room() {
  return button_width("Browse") + ImGui::GetStyle().ItemSpacing.x;
}

void FileChooser::browse_button(FileRequest request) {
  if (browse_pressed(request.title)) ask(std::move(request));
}

void FileChooser::ask(FileRequest request) {
  request_ = std::move(request);
  opening_ = true;
  taken_.clear();
  browser_.start_at(request_.start, request_.purpose == FileRequest::saving);
}

void FileChooser::finish(const Destination& chosen) {
  try {
    request_.then(chosen);
    ImGui::CloseCurrentPopup();
  } catch (const std::invalid_argument& error) {
    browser_.problem = error.what();
  }
}

void FileChooser::accept() {
  if (request_.purpose != FileRequest::folder && browser_.enter_folder()) return;
  browser_.wants_keyboard = true;
  const bool saving = request_.purpose == FileRequest::saving;
  const std::string name = folded(browser_.typed().string());
  const auto ends_it = [&](const std::string& ending) { return name.ends_with(ending); };
  if (saving && std::ranges::none_of(request_.endings, ends_it))
    browser_.name = browser_.typed().string() + request_.endings.front();
  const std::filesystem::path path = browser_.typed().lexically_normal();
  std::error_code ignored;
  if (const auto needed = saving ? path.parent_path() : path; !exists(needed, ignored)) {
    browser_.problem = fmt::format("There is no {}. Check the name.", needed.string());
  } else if (saving && request_.replaces && exists(symlink_status(path, ignored))) {
    taken_ = path;
  } else {
    finish({path});
  }
}

void FileChooser::draw_question() {
  ImGui::TextWrapped("%s is there already. Do you want to replace it?", taken_.c_str());
  ImGui::Spacing();
  align_right(em(14) + ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::Button("Keep it (Esc)", {em(7), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape, false))
    taken_.clear();
  ImGui::SameLine();
  if ((main_button("Replace it (R)", {em(7), 0}) || ImGui::IsKeyPressed(ImGuiKey_R, false)) &&
      !taken_.empty())
    finish({std::exchange(taken_, {}), OutputFile::IfTaken::replace});
}

void FileChooser::draw() {
  const std::string title = request_.title + "###chooser";
  if (!begin_dialog(title.c_str(), std::exchange(opening_, false),
                    {em(taken_.empty() ? 39 : 26), 0}))
    return;
  if (taken_.empty()) {
    bool accepted = browser_.draw_folder(request_.endings, em(request_.controls ? 14 : 5));
    accepted = browser_.draw_name() || accepted;
    if (const auto controls = request_.controls) controls(browser_.name, request_);
    ImGui::Separator();
    if (closing_buttons(request_.purpose == FileRequest::saving ? "Save" : "Choose") || accepted)
      accept();
  } else {
    draw_question();
  }
  ImGui::EndPopup();
}

}  // namespace dim3viz
