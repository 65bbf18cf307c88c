#include "app/window/words_editor.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <ranges>

#include "app/window/gui.h"
#include "app/window/widgets.h"

namespace dim3viz {

std::optional<Callout> callout_on_selection(const Scene& scene, const Subject& subject) {
  const Traits traits = traits_of(scene);
  if (scene.element &&
      (traits.callouts == Traits::Callouts::on_element || traits.mouse == Traits::Mouse::arrays))
    return Callout{.target = *scene.element, .array = subject.run ? scene.kernel.buffer : ""};
  const auto& thread =
      traits.callouts == Traits::Callouts::on_typed_thread ? scene.selected : subject.selected;
  return thread ? std::optional(Callout{*thread}) : std::nullopt;
}

const WordsPlace* words_at(const Figure& figure, glm::vec2 point) {
  for (const WordsPlace& place : figure.words | std::views::reverse) {
    if (place.box.contains(point)) return &place;
  }
  return nullptr;
}

void WordsEditor::edit(const Scene& scene, WordsPlace::Kind kind, std::size_t callout) {
  const Annotations& words = scene.words;
  if (kind == WordsPlace::Kind::callout && callout >= words.callouts.size()) return;
  *this = {};
  place_ = {kind, callout};
  draft_ = kind == WordsPlace::Kind::title
               ? words.title
               : (kind == WordsPlace::Kind::caption ? words.caption : words.callouts[callout].text);
  wants_keyboard_ = true;
}

void WordsEditor::add_callout(const Callout& empty, std::optional<glm::vec2> near) {
  *this = {};
  place_ = {WordsPlace::Kind::callout};
  added_ = empty;
  near_ = near;
  wants_keyboard_ = true;
}

bool WordsEditor::offer(const Scene& scene, const Figure& figure, const Placement& placement) {
  if (!ImGui::IsItemHovered() || ImGui::IsMouseDragging(ImGuiMouseButton_Left)) return false;
  const WordsPlace* place = words_at(figure, placement.to_figure(to_glm(ImGui::GetMousePos())));
  if (place == nullptr) return false;
  const Box box = placement.to_window(place->box.grown(3));
  ImGui::GetWindowDrawList()->AddRect(to_imgui(box.min), to_imgui(box.max),
                                      packed(style_of(scene.theme).accent), em(0.2F), rule_width());
  ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  if (item_clicked()) edit(scene, place->kind, place->callout);
  return true;
}

/// Where the words are or, if there are none yet, where they will be.
Box WordsEditor::box_in(const Figure& figure, const Placement& placement) const {
  const auto drawn = std::ranges::find_if(figure.words, [&](const WordsPlace& place) {
    return !added_ && place.kind == place_->kind && place.callout == place_->callout;
  });
  Box box = placement.box.grown(-em(0.6F));
  if (place_->kind == WordsPlace::Kind::callout) {
    const glm::vec2 corner = drawn != figure.words.end() ? placement.to_window(drawn->box).min
                                                         : near_.value_or(box.centre()) + em(0.8F);
    const float width = std::min(em(17), box.size().x);
    box.min = {std::min(corner.x, box.max.x - width), corner.y};
    box.max = box.min + glm::vec2(width, 0);
  } else if (drawn != figure.words.end()) {
    box = placement.to_window(drawn->box).grown({em(0.3F), 0});
  } else {
    box.min.y = box.max.y = place_->kind == WordsPlace::Kind::title ? box.min.y : box.max.y;
  }
  return box;
}

void WordsEditor::commit(Scene& scene) const {
  if (place_->kind != WordsPlace::Kind::callout)
    return assign(scene, field_named(place_->kind == WordsPlace::Kind::title ? "title" : "caption"),
                  draft_);
  std::vector<Callout> callouts = scene.words.callouts;
  const std::string line = parse_sentence(draft_, draft_.size());
  if (added_) {
    callouts.emplace_back(*added_).text = line;
  } else if (place_->callout < callouts.size()) {
    callouts[place_->callout].text = line;
  }
  std::erase_if(callouts, [](const Callout& callout) { return callout.text.empty(); });
  assign(scene, field_named("callout"), print_callouts(callouts));
}

void WordsEditor::draw(Scene& scene, const Figure& figure, const Placement& placement) {
  if (!place_) return;
  const Box box = box_in(figure, placement);
  const bool is_title = place_->kind == WordsPlace::Kind::title;
  const float scale = (is_title ? 30.0F : 18.0F) * line_to_em / placement.to_units.y / em(1);
  // A box in the lower part grows upwards, so that it stays on the figure.
  const bool low = box.min.y > glm::mix(placement.box.min.y, placement.box.max.y, 0.75F);
  ImGui::SetNextWindowPos(
      {box.min.x, low ? std::min(box.max.y + em(0.3F), placement.box.max.y) : box.min.y - em(0.2F)},
      ImGuiCond_Always, {0, low ? 1.0F : 0.0F});
  ImGui::SetNextWindowSize({box.size().x, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.2F), em(0.2F)});
  ImGui::PushStyleColor(ImGuiCol_Border, to_imgui(style_of(scene.theme).accent));
  ImGui::Begin("words", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  bool finished = false;
  {
    const WithFace face(place_->kind == WordsPlace::Kind::caption ? Face::regular : Face::bold,
                        scale);
    const float height =
        std::max({em(1), box.size().y - em(0.5F),
                  ImGui::CalcTextSize(draft_.c_str(), nullptr, false, box.size().x - em(2.5F)).y});
    if (std::exchange(wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
    // A box of several lines does not select its text by itself.
    const ImGuiInputTextCallback select_at_first = [](ImGuiInputTextCallbackData* data) {
      if (std::exchange(*static_cast<bool*>(data->UserData), false)) data->SelectAll();
      return 0;
    };
    finished = ImGui::InputTextMultiline(
        "##words", &draft_, {-FLT_MIN, height + 2 * ImGui::GetStyle().FramePadding.y + 2},
        ImGuiInputTextFlags_WordWrap | ImGuiInputTextFlags_CtrlEnterForNewLine |
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackAlways,
        select_at_first, &fresh_);
    finished = finished || ImGui::IsItemDeactivated();
  }
  {
    const WithFace small(Face::regular, 0.85F);
    problem_.is_error ? ImGui::TextWrapped("Not kept: %s", problem_.text.c_str())
                      : hint("Enter keeps it. Esc cancels.");
  }
  ImGui::End();
  if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) return close();
  if (!finished) return;
  problem_.attempt([&] { commit(scene); });
  wants_keyboard_ = problem_.is_error;
  if (!problem_.is_error) close();
}

}  // namespace dim3viz
