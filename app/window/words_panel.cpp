#include "app/window/words_panel.h"

#include <imgui.h>
#include "app/window/widgets.h"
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
  const Traits::Callouts target = traits_of(scene).callouts;
  const bool on_element = scene.element && target == Traits::Callouts::on_element;
  // These figures have nothing to click, so their target is typed.
  const bool typed_target = target == Traits::Callouts::on_typed_thread;
  if (typed_target) field_widget(field_named("select"), scene, status);
  const std::optional<Thread> thread = typed_target ? scene.selected : subject.selected;
  if (on_element || thread) {
    labelled("New callout");
    if (const auto typed = text_entry("##new", ""))
      callouts.push_back(on_element ? Callout{*scene.element, *typed} : Callout{*thread, *typed});
    tooltip("The callout points to the selected thread or element.");
  } else {
    ImGui::TextDisabled("Click a thread to pin a callout to it.");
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
}

}  // namespace dim3viz
