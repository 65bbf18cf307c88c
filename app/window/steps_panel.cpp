#include "app/window/steps_panel.h"

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "export/saved_scene.h"
#include "guess/swaps.h"
#include "scene/feeding.h"
#include "subject/kernel_result.h"

namespace dim3viz {
namespace {

void built_in_data(Session& session) {
  const auto& volumes = std::get<Choice>(field_named("volume").kind);
  for (std::size_t i = 0; i < volumes.options.size(); ++i) {
    if (!ImGui::Selectable(volumes.options[i].label.c_str())) continue;
    session.open_scene([&](Scene& scene) {
      volumes.set(scene, i);
      feed_kernel(scene, Feed::volume);
    });
  }
  if (!ImGui::Selectable("The sample picture")) return;
  session.open_scene([](Scene& scene) {
    scene.picture.clear();
    scene.camera = {};
    feed_kernel(scene, Feed::photo);
  });
}

void data_row(Desk& desk) {
  Session& session = desk.session;
  const auto& binding = session.subject().binding;
  labelled("Runs on");
  ImGui::SetNextItemWidth(-FileChooser::button_room());
  if (begin_list("##feed", binding ? binding->data->name : "Its own arguments")) {
    if (ImGui::Selectable("Its own arguments", !binding) && binding) session.open_scene(close_feed);
    built_in_data(session);
    ImGui::EndCombo();
  }
  tooltip("The kernel's sizes and its grid follow a volume or a photo.");
  ImGui::PushID("feed");
  desk.files.browse_button(
      {.title = "Choose a volume or a photo for the kernel",
       .start = session.scene().kernel.feed == Feed::photo ? session.scene().picture
                                                           : session.scene().source.file,
       .then = [&session](const Destination& file) {
         session.open_scene([&](Scene& scene) {
           if (!is_data_file(file.path))
             throw std::invalid_argument("That file is no volume and no photo. Choose another.");
           scene = scene_for_file(scene, file.path);
           feed_kernel(scene, needs_of(scene).photo ? Feed::photo : Feed::volume);
         });
       }});
  ImGui::PopID();
}

void kernel_row(Desk& desk) {
  Session& session = desk.session;
  const Feed feed = needs_of(session.scene()).photo ? Feed::photo : Feed::volume;
  const auto open = [&session, feed](const CompileOptions& source) {
    session.open_scene([&](Scene& scene) {
      const Camera camera = scene.camera;
      show_kernel(scene, source);
      feed_kernel(scene, feed);
      scene.kernel.trusted = true;
      scene.launch.shared = scene.launch.regs = 0;
      if (feed == Feed::volume) scene.camera = camera;
    });
  };
  labelled("Kernel");
  ImGui::SetNextItemWidth(-FileChooser::button_room());
  if (begin_list("##runs", "None")) {
    for (const std::string& example : examples_for(feed)) {
      if (ImGui::Selectable(example.c_str())) open({.example = example});
    }
    ImGui::EndCombo();
  }
  tooltip("Run a kernel on it. You can also drop a .cu file on the window.");
  ImGui::PushID("runs");
  desk.files.browse_button(
      {.title = "Choose a kernel to run on it",
       .endings = {".cu", ".cuh", ".ptx"},
       .then = [open](const Destination& file) { open({.file = file.path}); }});
  ImGui::PopID();
}

void buffer_list(Scene& scene, const Iterated& iterated) {
  const auto& arrays = iterated.iteration().arrays();
  const unsigned shown = iterated.array_named(scene.kernel.buffer);
  labelled("Buffer");
  if (!begin_list("##buffer", arrays[shown].name)) return;
  for (unsigned i = 0; i < arrays.size(); ++i) {
    if (rank(iterated.size_of(i)) < 2 || !ImGui::Selectable(arrays[i].name.c_str(), i == shown))
      continue;
    scene.kernel.buffer = arrays[i].name;
    scene.element.reset();
  }
  ImGui::EndCombo();
}

/// Several sets are parted by semicolons. Those that were not named are in a quieter colour.
void swap_entry(Scene& scene, const Subject& subject, Status& status) {
  std::string shown;
  const auto add = [&](const std::string& swap) { shown += (shown.empty() ? "" : "; ") + swap; };
  const auto& named = scene.kernel.call.swaps;
  std::ranges::for_each(named, add);
  if (named.empty() && subject.iterated) {
    const Iteration& iteration = subject.iterated->iteration();
    for (const Iteration::Ring& ring : iteration.rings()) add(ring_text(iteration.arrays(), ring));
  }
  labelled("Rotate");
  ImGui::PushStyleColor(ImGuiCol_Text,
                        ImGui::GetColorU32(named.empty() ? ImGuiCol_TextDisabled : ImGuiCol_Text));
  auto typed = text_entry("##swap", shown);
  ImGui::PopStyleColor();
  tooltip(
      "Between two steps, each of these buffers gets the next one's contents: in,out or "
      "before,now,next. Put a semicolon between two sets.");
  if (!typed) return;
  std::ranges::replace(*typed, ';', '\n');
  status.attempt([&] { assign(scene, field_named("swap"), *typed); });
}

}  // namespace

void draw_pairing(Desk& desk) {
  const Scene& scene = desk.session.scene();
  const Needs needs = needs_of(scene);
  if (needs.run && !has_program(scene) && scene.kernel.reference.puzzle.empty())
    return data_row(desk);
  if (!needs.run && (needs.volume || needs.photo)) kernel_row(desk);
}

void draw_steps_panel(Desk& desk) {
  Session& session = desk.session;
  Scene& scene = session.scene();
  const Subject& subject = session.subject();
  if (!subject.run || !needs_of(scene).run || (!subject.result && !section("Repeat", false)))
    return;
  if (subject.result) session.playback.draw_controls(scene, subject);
  field_widget(field_named("repeat"), scene, session.status);
  swap_entry(scene, subject, session.status);
  if (!subject.result) return;
  if (scene.kernel.buffer == subject.scene.kernel.buffer) buffer_list(scene, *subject.iterated);
  if (desk.live && subject.binding && subject.volume) {
    if (bool live = scene.kernel.live && (subject.checked || scene.kernel.trusted);
        ImGui::Checkbox("Live on the GPU", &live)) {
      scene.kernel.live = live;
      scene.kernel.trusted |= live;
      if (!live) scene.kernel.step = 1;
    }
    tooltip(
        "Run the steps on the GPU, and time them. Otherwise the interpreter checks every block.");
  }
  if (scene.element || scene.selected) {
    if (ImGui::Button("Clear the selection", {-FLT_MIN, 0})) {
      scene.element.reset();
      scene.selected.reset();
    }
  } else {
    hint(subject.volume ? "Click a voxel to see who wrote it."
                        : "Click a pixel to see who wrote it.");
  }
  if (scene.kernel.feed == Feed::none) return;
  if (ImGui::Button("Close the kernel", {-FLT_MIN, 0})) session.open_scene(close_kernel);
}

}  // namespace dim3viz
