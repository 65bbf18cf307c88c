#include "app/window/words_panel.h"

#include <imgui.h>
#include "app/window/widgets.h"
#include "app/window/words_editor.h"
#include "scene/beside.h"

namespace dim3viz {
namespace {

void callout_controls(Scene& scene, const Subject& subject, Status& status) {
  std::vector<Callout> callouts = scene.words.callouts;
  for (std::size_t i = 0; i < callouts.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    labelled("Callout");
    if (const auto typed = text_entry("##callout", callouts[i].text)) callouts[i].text = *typed;
    tooltip("Clear the text to remove it.");
    ImGui::PopID();
  }
  // These figures have nothing to click, so their target is typed.
  if (traits_of(scene).callouts == Traits::Callouts::on_typed_thread)
    field_widget(field_named("select"), scene, status);
  if (const auto added = callout_on_selection(scene, subject)) {
    labelled("New callout");
    if (const auto typed = text_entry("##new", "")) callouts.emplace_back(*added).text = *typed;
    tooltip("The callout points to the selected thread or element.");
  } else {
    hint("Right-click a thread or an element to give it a callout.");
  }
  std::erase_if(callouts, [](const Callout& callout) { return callout.text.empty(); });
  if (callouts != scene.words.callouts)
    status.attempt([&] { assign(scene, field_named("callout"), print_callouts(callouts)); });
}

}  // namespace

void words_controls(Scene& scene, const Subject& subject, Status& status) {
  section_widgets(Section::figure, scene, status);
  callout_controls(scene, subject, status);
  if (bool pinned = !scene.beside.empty(); ImGui::Checkbox("Pin a copy beside it (B)", &pinned))
    toggle_beside(scene);
  if (!scene.beside.empty()) field_widget(field_named("beside"), scene, status);
  text(std::string(field_named("slider").label));
  lines_entry(field_named("slider"), scene, status);
}

}  // namespace dim3viz
