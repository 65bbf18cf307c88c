#include "app/window/findings_panel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/window/finding_place.h"
#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "base/numbers.h"
#include "views/program/narration.h"

namespace dim3viz {
namespace {

constexpr std::size_t most_finding_rows = 100;

std::string place_name(const std::string& file, unsigned line) {
  return fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

std::string short_cause(const Finding& finding) { return fmt::format("{:.400}", finding.cause); }

/// The words stand this far right of the bar that has their severity's colour.
float finding_indent() { return em(0.6F); }

float finding_height(const Finding& finding, float width) {
  const WithFace small(Face::regular, 0.9F);
  return em(1.3F) +
         ImGui::CalcTextSize(short_cause(finding).c_str(), nullptr, false, width - finding_indent())
             .y;
}

std::string help_for(const Finding& finding) {
  std::string help = fmt::format("{:.2000}", finding.message());
  for (const auto& [file, line, what] : finding.related)
    help += fmt::format("\n{}: {}", place_name(file, line), what);
  return help;
}

}  // namespace

std::vector<FindingsPanel::Row> FindingsPanel::rows_of(const Subject& subject) {
  std::vector<Row> rows;
  if (needs_of(subject.scene).recording) {
    for (const recorded::Remark& remark : subject.recording->remarks)
      rows.push_back({&remark.finding, story::step_of(remark, *subject.recording)});
  } else if (traits_of(subject.scene).launch) {
    for (const Finding& finding : subject.findings) rows.push_back({&finding});
  }
  std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.finding->severity; });
  return rows;
}

void FindingsPanel::go_to_row(const Row& row, Session& session) {
  Scene& scene = session.scene();
  chosen_ = row.finding->cause;
  session.playback.playing = false;
  if (row.program_step) {
    scene.program.step = row.program_step;
    return;
  }
  const FindingPlace place = place_of(*row.finding, session.subject());
  if (place.empty()) return session.status.say(row.finding->fix);
  if (place.thread) scene.selected = place.thread;
  scene.element = place.element;
  if (!session.subject().run) return;
  if (scene.view != view_named("kernel")) switch_view(scene, view_named("kernel"));
  scene.kernel.figure = KernelFigure::buffers;
  if (place.element) scene.kernel.buffer = place.buffer;
  if (scene.kernel.call.steps() == 1) scene.kernel.step.reset();
  scene.time = 1;
  awaited_ = *row.finding;
}

void FindingsPanel::find_step(Session& session) {
  const Subject& subject = session.subject();
  if (!awaited_ || subject.scene != session.scene()) return;
  if (subject.run && !subject.run->records.empty() && !subject.iterated) {
    if (const auto step = step_of(*awaited_, *subject.run)) {
      session.scene().kernel.step = step;
    } else if (subject.unfinished && session.workspace.loading()) {
      return;
    }
  }
  awaited_.reset();
}

void FindingsPanel::draw_row(const Row& row, Session& session) {
  const Finding& finding = *row.finding;
  const Style& style = style_of(session.scene().theme);
  const std::array colours{style.error, style.warning, style.muted};
  const Colour colour = colours.at(static_cast<std::size_t>(finding.severity));
  const std::string cause = short_cause(finding);
  std::string title = fmt::format("{}: {}", name_of(finding.severity), name_of(finding.code));
  if (row.program_step) {
    title += fmt::format(", step {}", *row.program_step);
  } else if (finding.line > 0) {
    title += fmt::format(", line {}", finding.line);
  }

  const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
  const float across = ImGui::GetContentRegionAvail().x, height = finding_height(finding, across);
  const WithFace small(Face::regular, 0.9F);
  const float indent = finding_indent(), width = across - indent;
  ImGui::PushID(&finding);
  if (ImGui::Selectable("##finding", chosen_ == finding.cause, 0, {0, height}))
    session.status.attempt([&] { go_to_row(row, session); });
  ImGui::PopID();
  if (ImGui::IsItemHovered()) tooltip(help_for(finding));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(corner + glm::vec2(0, em(0.15F))),
                     to_imgui(corner + glm::vec2(em(0.18F), height - em(0.15F))), packed(colour));
  list.AddText(nullptr, 0, to_imgui(corner + glm::vec2(indent, em(1.15F))), packed(style.ink),
               cause.c_str(), nullptr, width);
  const WithFace bold(Face::bold);
  list.AddText(to_imgui(corner + glm::vec2(indent, em(0.1F))), packed(colour), title.c_str());
}

Box FindingsPanel::draw(Session& session, const Box& room) {
  find_step(session);
  const std::vector<Row> rows = rows_of(session.subject());
  if (rows.empty()) return room;
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count =
        std::ranges::count(rows, severity, [](const Row& row) { return row.finding->severity; });
    if (count > 0)
      counts.push_back(counted(static_cast<std::uint64_t>(count), std::string(name_of(severity))));
  }

  const bool grave = rows.front().finding->severity != Severity::note;
  const ImGuiStyle& style = ImGui::GetStyle();
  const std::span shown = std::span(rows).first(std::min(rows.size(), most_finding_rows));
  bool& open = grave ? grave_open_ : notes_open_;
  float height = ImGui::GetFrameHeight() + em(0.2F) + 2 * style.ItemSpacing.y;
  for (const Row& row : open ? shown : shown.first(0))
    height += finding_height(*row.finding, room.size().x - 2 * style.WindowPadding.x) +
              style.ItemSpacing.y;
  const float top = room.max.y - std::ceil(std::min(height, 0.42F * room.size().y));
  begin_fixed("findings", {{room.min.x, top}, room.max},
              ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
              glm::vec2(style.WindowPadding.x, 0));
  open = section(fmt::format("Findings: {}###{}", fmt::join(counts, ", "), grave).c_str(), open);
  if (open) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, 0U);
    ImGui::BeginChild("rows");
    ImGui::PopStyleColor();
    for (const Row& row : shown) draw_row(row, session);
    if (rows.size() > shown.size()) hint(fmt::format("and {} more", rows.size() - shown.size()));
    ImGui::EndChild();
  }
  ImGui::End();
  return {room.min, {room.max.x, top}};
}

}  // namespace dim3viz
