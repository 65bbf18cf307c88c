#include "app/window/source_editor.h"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "base/folders.h"
#include "base/output_file.h"
#include "base/text.h"
#include "scene/another_file.h"
#include "subject/code.h"

namespace dim3viz {
namespace {

constexpr std::chrono::milliseconds typing_pause{700};

/// Null unless it is the compiler that has stopped a scene. It lasts as long as that obstacle.
const CompileError* refusal_in(const Workspace& workspace) try {
  if (workspace.obstacle()) std::rethrow_exception(workspace.obstacle()->cause);
  return nullptr;
} catch (const CompileError& error) {
  return &error;
} catch (const std::exception&) {
  return nullptr;
}

bool is_refused(const CompileError* error, const std::filesystem::path& file, unsigned line) {
  return error != nullptr && std::ranges::any_of(error->diagnostics, [&](const auto& each) {
           return each.line == line && each.file.filename() == file.filename();
         });
}

/// The share of the usual size at which the longest line fits, within what can still be read.
float fitting_size(const std::string& text, float room) {
  std::size_t longest = 0;
  for (const std::string_view line : lines_of(text)) longest = std::max(longest, line.size());
  // The line numbers and the margins take about seven columns.
  const auto columns = static_cast<float>(longest + 7);
  const WithFace mono(Face::mono);
  return std::clamp(room / (columns * ImGui::CalcTextSize("0").x), 0.8F, 1.0F);
}

/// Enter starts the next line under the start of this one.
int keep_indent(ImGuiInputTextCallbackData* data) {
  const std::string_view before(data->Buf, static_cast<std::size_t>(data->CursorPos));
  if (!before.ends_with('\n') || !ImGui::IsKeyPressed(ImGuiKey_Enter)) return 0;
  std::string_view line = before.substr(0, before.size() - 1);
  line.remove_prefix(line.rfind('\n') + 1);
  const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
  data->InsertChars(data->CursorPos, indent.c_str());
  return 0;
}

}  // namespace

std::string SourceEditor::keep_unsaved() noexcept {
  std::string news;
  for (const Draft& draft : std::exchange(drafts_, {})) {
    if (draft.text == draft.base || draft.text == draft.safe) continue;
    try {
      const std::filesystem::path folder = data_folder() / "edits";
      create_directories(folder);
      OutputFile file(folder / std::filesystem::path(draft.file.name).filename(),
                      OutputFile::IfTaken::number);
      file.write(draft.text);
      news = fmt::format("Kept your unsaved edits as {}", file.commit().string());
    } catch (const std::exception& error) {
      news = fmt::format("Your edits to {} are not saved. {}", draft.file.name, error.what());
    }
    std::fputs((news + "\n").c_str(), stderr);
  }
  return news;
}

void SourceEditor::take_files(std::vector<ScratchFile> files) {
  for (ScratchFile& file : files) {
    if (file.text.size() > ScratchFile::most_bytes) continue;
    const auto known =
        std::ranges::find(drafts_, file.key, [](const Draft& each) { return each.file.key; });
    if (known == drafts_.end()) {
      drafts_.push_back({file, file.text, file.text, file.original, file.text});
      continue;
    }
    // Undo, or a save in another editor, replaces the text unless there is typing that has not run.
    if (known->text == known->file.text && known->text != file.text) {
      known->text = known->sent = file.text;
      replaced_ = true;
    }
    if (known->text == file.original) known->base = file.original;
    known->file = std::move(file);
  }
}

void SourceEditor::follow_obstacle(const Workspace& workspace) {
  const auto& obstacle = workspace.obstacle();
  if (!obstacle) {
    if (!workspace.loading()) stuck_.reset();
    return;
  }
  const CompileOptions& source = obstacle->scene.kernel.source;
  const bool is_stuck = refusal_in(workspace) != nullptr && !obstacle->of_run &&
                        (!workspace.subject().code ||
                         !is_same_source(source, workspace.subject().scene.kernel.source));
  if (is_stuck) stuck_ = obstacle->scene;
  if (stuck_ && !is_same_source(source, stuck_->kernel.source)) stuck_.reset();
}

void SourceEditor::follow(Session& session) {
  const Subject& subject = session.subject();
  follow_obstacle(session.workspace);
  const Scene& scene = stuck_ ? *stuck_ : subject.scene;
  const CompileOptions& source = scene.kernel.source;
  if (!is_same_source(source, source_) || source.carried != source_.carried) {
    if (const std::string news = keep_unsaved(); !news.empty()) {
      session.status.say(news);
      session.status.lasts = true;
    }
    source_ = source;
    if (!scene.kernel.reference.puzzle.empty()) set_open(true);
    current_ = 0;
    typed_at_.reset();
    replaced_ = true;
    code_.reset();
    try {
      if (stuck_) take_files(scratch_files(source));
    } catch (const std::exception& error) {
      session.status.complain(error.what());
    }
  }
  available_ = !session.asking() && (stuck_ || (subject.run && !subject.code->replay));
  if (available_ && !stuck_ && std::exchange(code_, subject.code) != subject.code)
    take_files(scratch_files(subject));
  if (typed_at_ && std::chrono::steady_clock::now() > *typed_at_ + typing_pause) run(session);
}

void SourceEditor::run(Session& session) {
  typed_at_.reset();
  session.workspace.dismiss_obstacle();
  session.status.attempt([&] {
    for (Draft& draft : drafts_) {
      if (draft.text == draft.file.text && draft.sent == draft.text) continue;
      edit_source(scene_of(session), draft.file, draft.text);
      draft.sent = draft.text;
    }
  });
  if (stuck_) session.workspace.open(*stuck_);
}

void SourceEditor::save(Session& session) {
  run(session);
  for (Draft& draft : drafts_) {
    if (draft.text == draft.base) continue;
    try {
      ScratchFile file = draft.file;
      file.original = draft.base;
      const auto written = save_edit(scene_of(session), file, draft.text, folder_);
      draft.safe = draft.text;
      const bool is_copy = scene_of(session).kernel.source.edits.find(file.key) != nullptr;
      if (!is_copy) draft.base = draft.file.original = draft.text;
      session.status.say(fmt::format("Saved {}{}", is_copy ? "a copy as " : "", written.string()));
      session.status.lasts = true;
      stuck_ ? session.workspace.open(*stuck_) : session.workspace.reload_code();
    } catch (const std::exception& error) {
      session.status.complain(error.what());
    }
    fmt::print(stderr, "{}\n", session.status.text);
  }
}

void SourceEditor::draw_buttons(Session& session) {
  const bool changed =
      std::ranges::any_of(drafts_, [](const Draft& each) { return each.text != each.base; });
  const auto title = [](const Draft& draft) {
    return draft.file.name + (draft.text != draft.base ? " (edited)" : "");
  };
  const float buttons = button_width("Save") + button_width("Revert") + button_width("Close") +
                        3 * ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetNextItemWidth(-buttons);
  if (begin_list("##files", title(drafts_[current_]))) {
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      if (row(title(drafts_[i]), i == current_)) current_ = i;
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(!changed);
  if (ImGui::Button("Save")) save(session);
  tooltip("Write your edits to the file (Ctrl+S). Until then, it stays as it is.");
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!changed && !has_edits(scene_of(session)));
  if (ImGui::Button("Revert")) {
    discard_edits(scene_of(session));
    stuck_ ? session.workspace.open(*stuck_) : session.workspace.dismiss_obstacle();
    for (Draft& draft : drafts_) draft.text = draft.sent = draft.base = draft.file.original;
    typed_at_.reset();
    replaced_ = true;
  }
  tooltip("Go back to the file as it is, with every line on. Undo brings your edits back.");
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Close")) open_ = false;
  tooltip("Your edits stay in the figure (Ctrl+D).");
}

void SourceEditor::draw_text(Session& session) {
  Draft& draft = drafts_[current_];
  const Style& style = style_of(session.scene().theme);
  const WithFace mono(Face::mono, fitting_size(draft.base, ImGui::GetContentRegionAvail().x));
  const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
  const float gutter = ImGui::CalcTextSize("000").x + em(0.4F);
  ImGui::PushID(static_cast<int>(current_));
  // While it has the keys, ImGui keeps a text of its own.
  if (ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID("##source"));
      std::exchange(replaced_, false) && state != nullptr)
    state->ReloadUserBufAndKeepSelection();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + gutter);
  if (std::exchange(focuses_, false)) ImGui::SetKeyboardFocusHere();
  // ImGui's Esc would take back all that was typed.
  const std::string before = draft.text;
  const bool typed = ImGui::InputTextMultiline(
      "##source", &draft.text, {-FLT_MIN, -FLT_MIN},
      ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackEdit, keep_indent);
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    draft.text = before;
  } else if (typed) {
    typed_at_ = std::chrono::steady_clock::now();
  }
  const bool has_keys = ImGui::IsItemActive();
  ImGui::PopID();
  if (has_keys && ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_S)) save(session);
  if (has_keys && ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_D)) open_ = false;

  const ImGuiWindow& text_window = *ImGui::GetCurrentWindow()->DC.ChildWindows.back();
  const float line_height = ImGui::GetFontSize(), bottom = text_window.Pos.y + text_window.Size.y,
              top = corner.y + ImGui::GetStyle().FramePadding.y - text_window.Scroll.y;
  const CompileError* refusal = refusal_in(session.workspace);
  const std::vector<unsigned>& off = session.scene().kernel.source.off;
  const auto lines = static_cast<unsigned>(std::ranges::count(draft.text, '\n')) + 1;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(to_imgui(corner), {corner.x + gutter, bottom}, true);
  for (auto line = static_cast<unsigned>(text_window.Scroll.y / line_height) + 1; line <= lines;
       ++line) {
    const float y = top + static_cast<float>(line - 1) * line_height;
    if (y > bottom) break;
    const bool is_off = draft.file.key == Texts::own && std::ranges::binary_search(off, line);
    const Colour colour = is_refused(refusal, draft.file.name, line) ? style.error
                          : is_off                                   ? style.ink
                                                                     : style.muted;
    list.AddText({corner.x, y}, ImGui::GetColorU32(to_imgui(colour)),
                 (is_off ? "off" : fmt::format("{:>3}", line)).c_str());
  }
  list.PopClipRect();
}

Box SourceEditor::draw(Session& session, const Box& room) {
  const float right = room.min.x + std::round(std::min(em(36), 0.42F * room.size().x));
  begin_fixed("source", {room.min, {right, room.max.y}}, ImGuiWindowFlags_NoScrollbar);
  draw_buttons(session);
  draw_text(session);
  draw_rule({right - rule_width(), room.min.y}, {right, room.max.y});
  ImGui::End();
  return {{right, room.min.y}, room.max};
}

}  // namespace dim3viz
