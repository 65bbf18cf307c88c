#include "app/window/obstacle_notice.h"

#include <fmt/format.h>
#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "base/text.h"
#include "compile/user_files.h"
#include "scene/another_file.h"
#include "scene/permission.h"
#include "subject/code.h"

namespace dim3viz {
namespace {

constexpr std::size_t most_errors = 4;

/// As it was compiled, which may be a scratch copy or a scene's own.
std::string compiled_text(const Scene& scene, const std::filesystem::path& file) try {
  for (const CompileOptions& source : {scene.kernel.source, scene.kernel.reference.source}) {
    if (source.edits.empty() && source.carried.empty()) continue;
    const cu::UserFiles files(source);
    const auto found = std::ranges::find(files.files(), file.string(), &cu::UserFiles::File::name);
    if (found != files.files().end()) return found->edited;
  }
  std::error_code unreadable;
  return is_regular_file(file, unreadable) ? cu::read_text(file) : "";
} catch (const std::runtime_error&) {
  return "";
}

std::vector<std::string> lines_up_to(const std::string& text, unsigned last) {
  const std::vector<std::string_view> all = lines_of(text);
  std::vector<std::string> lines;
  for (unsigned number = std::max(last, 2U) - 1; number <= last && last <= all.size(); ++number)
    lines.push_back(fmt::format("{:>4}  {:.160}", number, all[number - 1]));
  return lines;
}

const char* what_is_stopped(const Workspace& workspace) {
  const Workspace::Obstacle& obstacle = *workspace.obstacle();
  if (obstacle.of_run) return "The program cannot run. It is tried again when its file is saved.";
  const CompileOptions &tried = obstacle.scene.kernel.source,
                       &shown = workspace.subject().scene.kernel.source;
  if (is_same_source(tried, shown) && (tried.edits != shown.edits || tried.off != shown.off))
    return "The kernel cannot run with that change. The picture shows it as it was.";
  return "The kernel cannot run. It is tried again when its file is saved.";
}

}  // namespace

void ObstacleNotice::read(const Workspace::Obstacle& obstacle) {
  shown_ = obstacle.cause;
  excerpts_.clear();
  asks_ = false;
  try {
    std::rethrow_exception(obstacle.cause);
  } catch (const CompileError& error) {
    message_ = fmt::format("{:.1500}", error.what());
    for (const auto& [file, line, message] : error.diagnostics) {
      if (excerpts_.size() < most_errors)
        excerpts_.push_back({fmt::format("{}:{}", file.filename().string(), line), message,
                             lines_up_to(compiled_text(obstacle.scene, file), line)});
    }
  } catch (const Untrusted& request) {
    asks_ = true;
    message_ = request.request();
  } catch (const std::exception& error) {
    message_ = fmt::format("{:.1500}", error.what());
  }
}

void ObstacleNotice::draw_errors(const Style& style) const {
  if (excerpts_.empty()) {
    const WithFace mono(Face::mono, 0.9F);
    ImGui::TextWrapped("%s", message_.c_str());
  }
  for (const Excerpt& excerpt : excerpts_) {
    {
      const WithFace mono(Face::mono, 0.9F);
      for (const std::string& line : excerpt.lines)
        ImGui::TextColored(to_imgui(&line == &excerpt.lines.back() ? style.ink : style.muted), "%s",
                           line.c_str());
    }
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(style.error));
    ImGui::TextWrapped("%s: %s", excerpt.place.c_str(), excerpt.message.c_str());
    ImGui::PopStyleColor();
  }
}

void ObstacleNotice::draw(Workspace& workspace, const Box& figure) {
  if (!workspace.obstacle()) return;
  if (workspace.obstacle()->cause != shown_) read(*workspace.obstacle());
  const Style& style = style_of(workspace.scene().theme);
  ImGui::SetNextWindowPos({figure.min.x, figure.max.y}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({figure.size().x, 0},
                                      {figure.size().x, 0.6F * figure.size().y});
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        to_imgui(asks_ ? style.warning_surface : style.error_surface));
  ImGui::Begin("obstacle", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
  heading(asks_ ? "Do you trust this scene's author?" : what_is_stopped(workspace));
  asks_ ? ImGui::TextWrapped("%s", message_.c_str()) : draw_errors(style);
  if (asks_ && ImGui::Button("Trust it and go on", {em(10), 0})) {
    Scene scene = workspace.obstacle()->scene;
    trust(scene);
    workspace.open(scene);
  }
  if (asks_) ImGui::SameLine();
  if (ImGui::Button(asks_ ? "No (Esc)" : "Close (Esc)", {em(7), 0})) workspace.dismiss_obstacle();
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace dim3viz
