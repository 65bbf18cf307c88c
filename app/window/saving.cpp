#include "app/window/saving.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {
namespace {

struct FormatChoice {
  Format format;
  const char* label;
  bool holds_lesson;
};

constexpr FormatChoice format_choices[] = {
    {Format::png, "PNG: a picture for slides", true},
    {Format::svg, "SVG: sharp at any size", true},
    {Format::pdf, "PDF: for print and LaTeX", true},
    {Format::gif, "GIF: an animation", false},
    {Format::html, "HTML: a web page that works offline", true},
};

std::string ending_of(Format format) { return fmt::format(".{}", extension_of(format)); }

/// For a scene that has a source file.
void carry_control(Session& session) {
  if (session.asking() || session.scene().kernel.source.file.empty()) return;
  labelled("");
  field_widget(field_named("carry"), session.scene(), session.status);
}

/// The controls of Export As. The name's ending decides the format, and the list changes the
/// ending.
class ExportForm {
 public:
  ExportForm(Desk& desk, bool whole_lesson)
      : desk_(&desk),
        whole_lesson_(whole_lesson),
        format_(whole_lesson ? Format::pdf : desk.saver.last_format) {}

  std::filesystem::path suggestion() const {
    const Saver& saver = desk_->saver;
    const Session& session = desk_->session;
    std::filesystem::path path =
        whole_lesson_ ? saver.folder() / ("dim3viz-" + desk_->session.player()->lesson().name +
                                          ending_of(format_))
                      : saver.suggestion(session.slide(), format_);
    return saver.last_folder.empty() ? path : saver.last_folder / path.filename();
  }

  void draw(std::string& name, FileRequest& request) {
    if (const auto typed = format_of(name); typed && typed != Format::json) format_ = *typed;
    format_list(name);
    draw_settings();
    request.endings = {ending_of(format_)};
    request.replaces = !whole_lesson_ || !has_one_page(format_);
  }

  void save(const Destination& to) const {
    Saver& saver = desk_->saver;
    saver.last_folder = to.path.parent_path();
    if (const Player* player = desk_->session.player(); player != nullptr && whole_lesson_)
      return saver.save_lesson(player->lesson(), player->options(), format_, to);
    saver.last_format = format_;
    saver.save(desk_->session.slide(), format_, to);
  }

 private:
  void format_list(std::string& name) {
    labelled("Format");
    if (!begin_list("##format",
                    std::ranges::find(format_choices, format_, &FormatChoice::format)->label))
      return;
    for (const auto& [format, label, holds_lesson] : format_choices) {
      if ((whole_lesson_ && !holds_lesson) || !ImGui::Selectable(label, format == format_))
        continue;
      format_ = format;
      if (format_of(name)) name.erase(name.rfind('.'));
      name += ending_of(format);
    }
    ImGui::EndCombo();
  }

  void draw_settings() {
    ExportSettings& settings = desk_->saver.settings;
    Scene& scene = desk_->session.scene();
    const glm::ivec2 size = settings.size_for(format_);
    labelled("Size");
    ImGui::SetNextItemWidth(em(7));
    if (const auto typed = text_entry("##size", fmt::format("{} x {}", size.x, size.y)))
      typing_.attempt([&] { settings.size = parse_picture_size(*typed); });
    for (const auto& [label, preset] : {std::pair{"720p", glm::ivec2(1280, 720)},
                                        {"1080p", {1920, 1080}},
                                        {"4K", {3840, 2160}}}) {
      ImGui::SameLine();
      if (ImGui::Button(label)) typing_.attempt([&, &chosen = preset] { settings.size = chosen; });
    }
    if (!whole_lesson_ && settings.screen) {
      ImGui::SameLine();
      const glm::ivec2 shown = settings.screen->pixels;
      if (ImGui::Button("The figure's shape")) {
        const int width = std::clamp(size.y * shown.x / shown.y, smallest_picture, largest_picture);
        typing_.attempt([&] { settings.size = {width, size.y}; });
      }
      tooltip("Change the width so that the picture has no margins.");
    }
    if (format_ == Format::html && !whole_lesson_ && !desk_->session.asking()) {
      labelled("Sliders");
      lines_entry(field_named("slider"), scene, typing_);
    }
    if (format_ == Format::gif) {
      labelled("Animate");
      ImGui::InputTextWithHint("##animate", "orbit, play, stride=1..8", &settings.animation.what);
      tooltip(
          "orbit; play; or an option and its range, such as block.x=32..1024*2 or explode=0..1");
    }
    labelled("");
    if (format_ != Format::gif && format_ != Format::html) {
      ImGui::Checkbox("Transparent background", &settings.transparent);
      ImGui::SameLine(0, em(1));
    }
    if (!whole_lesson_ && !desk_->session.asking()) {
      field_widget(field_named("bare"), scene, typing_);
      ImGui::SameLine(0, em(1));
    }
    if (desk_->session.player() != nullptr) {
      ImGui::Checkbox("Every page of the lesson", &whole_lesson_);
      tooltip("PNG and SVG pages are numbered, in a new folder of this name.");
    } else {
      ImGui::NewLine();
    }
    if (!whole_lesson_ && format_ != Format::pdf && format_ != Format::gif)
      carry_control(desk_->session);
    if (typing_.is_error) ImGui::TextWrapped("%s", typing_.text.c_str());
  }

  Desk* desk_;
  bool whole_lesson_;
  Format format_;
  Status typing_;
};

}  // namespace

void save_work(Desk& desk) {
  Session& session = desk.session;
  if (desk.editor.is_open()) return desk.editor.save(session);
  if (session.editing()) return session.save_lesson();
  const Slide slide = session.slide();
  desk.saver.save(slide, Format::json,
                  session.scene_file.empty()
                      ? Destination{desk.saver.suggestion(slide, Format::json)}
                      : Destination{session.scene_file, OutputFile::IfTaken::replace});
}

void ask_to_save_as(Desk& desk) {
  Session& session = desk.session;
  if (const Player* player = session.player()) {
    const Lesson& lesson = player->lesson();
    desk.files.ask({.title = "Save the lesson as",
                    .purpose = FileRequest::saving,
                    .start = lesson.file.empty() ? desk.saver.folder() / (lesson.name + ".lesson")
                                                 : lesson.file,
                    .endings = {".lesson", ".lesson.json"},
                    .then = [&session](const Destination& to) {
                      if (session.player() != nullptr) session.save_lesson(to.path);
                    }});
    return;
  }
  desk.files.ask({.title = "Save the scene as",
                  .purpose = FileRequest::saving,
                  .start = session.scene_file.empty()
                               ? desk.saver.suggestion(session.slide(), Format::json)
                               : session.scene_file,
                  .endings = {".json"},
                  .controls = [&session](std::string&, FileRequest&) { carry_control(session); },
                  .then =
                      [&desk](const Destination& to) {
                        desk.saver.save(desk.session.slide(), Format::json, to);
                        desk.session.scene_file = to.path;
                        desk.session.note_recent(to.path);
                      }});
}

void save_picture(Desk& desk) {
  const Slide slide = desk.session.slide();
  const Format format = desk.saver.last_format;
  desk.saver.save(slide, format, {desk.saver.suggestion(slide, format)});
}

void ask_to_export(Desk& desk, bool whole_lesson) {
  const auto form = std::make_shared<ExportForm>(desk, whole_lesson);
  desk.files.ask(
      {.title = "Export as",
       .purpose = FileRequest::saving,
       .start = form->suggestion(),
       .controls = [form](std::string& name, FileRequest& request) { form->draw(name, request); },
       .then = [form](const Destination& to) { form->save(to); }});
}

void ask_to_save_recording(Desk& desk) {
  const auto recording = desk.session.subject().recording;
  desk.files.ask({.title = "Save the recording as",
                  .purpose = FileRequest::saving,
                  .start = desk.saver.suggestion(*recording),
                  .endings = {".recording"},
                  .then = [&desk, recording](const Destination& to) {
                    desk.saver.save_recording(recording, to);
                  }});
}

}  // namespace dim3viz
