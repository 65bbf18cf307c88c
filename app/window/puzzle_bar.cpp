#include "app/window/puzzle_bar.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "subject/comparison.h"
#include "workspace/puzzle_files.h"

namespace dim3viz {
namespace {

std::string numbered_title(const Puzzle& puzzle) {
  return fmt::format("{}. {}", &puzzle - puzzles().data() + 1, puzzle.title);
}

void open_puzzle(Session& session, const Puzzle& puzzle) {
  try {
    session.open_scene([&](Scene& scene) { show_puzzle(scene, puzzle); });
  } catch (const std::runtime_error& error) {
    session.status.complain(error.what());
  }
}

}  // namespace

void puzzle_items(Session& session) {
  for (const Puzzle& puzzle : puzzles()) {
    if (ImGui::MenuItem(numbered_title(puzzle).c_str(), was_solved(puzzle) ? "solved" : nullptr))
      open_puzzle(session, puzzle);
  }
}

Box PuzzleBar::draw(Session& session, const Box& room) {
  const Subject& subject = session.subject();
  const std::string& name = subject.scene.kernel.reference.puzzle;
  if (std::exchange(puzzle_, name) != name) hinting_ = noted_ = false;
  if (name.empty() || !subject.comparison) return room;
  const Puzzle& puzzle = find_puzzle(name);
  const bool solved = subject.comparison->solved;
  try {
    if (solved && !std::exchange(noted_, true)) note_solved(puzzle);
  } catch (const std::runtime_error& error) {
    session.status.complain(error.what());
  }

  const std::string words = hinting_ ? "Hint: " + std::string(puzzle.hint) : puzzle_task(puzzle);
  const ImGuiStyle& style = ImGui::GetStyle();
  const float text_height =
      ImGui::CalcTextSize(words.c_str(), nullptr, false, room.size().x - 2 * style.WindowPadding.x)
          .y;
  const float bottom = room.min.y + std::round(std::min(ImGui::GetFrameHeightWithSpacing() +
                                                            text_height + 2 * style.WindowPadding.y,
                                                        room.size().y / 2));
  begin_fixed("puzzle", {room.min, {room.max.x, bottom}}, ImGuiWindowFlags_NoScrollbar);
  ImGui::AlignTextToFramePadding();
  {
    const WithFace bold(Face::bold);
    text("Puzzle " + numbered_title(puzzle));
  }
  ImGui::SameLine();
  const char* hint_label = hinting_ ? "Task" : "Hint";
  align_right(button_width(hint_label) + button_width("Next puzzle") + style.ItemSpacing.x);
  if (ImGui::Button(hint_label)) hinting_ = !hinting_;
  ImGui::SameLine();
  const bool is_last = &puzzle == &puzzles().back();
  ImGui::BeginDisabled(is_last);
  if (solved && !is_last ? main_button("Next puzzle") : ImGui::Button("Next puzzle"))
    open_puzzle(session, *std::next(&puzzle));
  ImGui::EndDisabled();
  ImGui::TextWrapped("%s", words.c_str());
  draw_rule({room.min.x, bottom - rule_width()}, {room.max.x, bottom});
  ImGui::End();
  return {{room.min.x, bottom}, room.max};
}

}  // namespace dim3viz
