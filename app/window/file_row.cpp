#include "app/window/file_row.h"

#include "app/window/gui.h"
#include "app/window/opening.h"
#include "app/window/widgets.h"
#include "assets/programs.h"
#include "compile/compile.h"

namespace dim3viz {
namespace {

void kernel_examples(Session& session) {
  for (const std::string& example : example_names()) {
    if (!ImGui::Selectable(example.c_str())) continue;
    session.open_scene([&](Scene& scene) {
      show_kernel(scene, {.example = example});
      scene.kernel.trusted = true;
      scene.launch.shared = 0;
    });
  }
}

void program_examples(Session& session) {
  for (const embedded::ExampleProgram& program : embedded::programs()) {
    if (const std::string name(program.name); ImGui::Selectable(name.c_str()))
      session.open_scene([&](Scene& scene) {
        const View* view = scene.view;
        show_program(scene, {.example = name});
        if (view->name == "timeline") switch_view(scene, view);
      });
  }
}

void volume_examples(Session& session) {
  const auto& choice = std::get<Choice>(field_named("volume").kind);
  for (std::size_t i = 0; i < choice.options.size(); ++i) {
    if (ImGui::Selectable(choice.options[i].label.c_str()))
      session.open_scene([&](Scene& scene) { choice.set(scene, i); });
  }
}

void photo_row(Desk& desk) {
  Scene& scene = desk.session.scene();
  labelled("Photo");
  ImGui::SetNextItemWidth(-FileChooser::button_room());
  if (begin_list("##photo", scene.picture.empty() ? "None" : scene.picture.filename().string())) {
    if (ImGui::Selectable("None", scene.picture.empty())) scene.picture.clear();
    ImGui::EndCombo();
  }
  desk.files.browse_button(
      {.title = "Choose a photo as the data",
       .start = scene.picture,
       .endings = {".png", ".jpg", ".jpeg"},
       .then = [&scene](const Destination& file) { show_picture(scene, file.path); }});
}

}  // namespace

void draw_file_row(Desk& desk) {
  const Scene& scene = desk.session.scene();
  const Needs needs = needs_of(scene);
  if (scene.view == view_named("mapping")) return photo_row(desk);
  const bool of_whole = needs.recording || traits_of(scene).mouse == Traits::Mouse::time;
  if (!needs.volume && !needs.run && !of_whole) return;
  const bool of_program = of_whole || (needs.run && has_program(scene));
  std::filesystem::path file = needs.run ? scene.kernel.source.file : scene.source.file;
  if (of_program) {
    const ProgramSource& program = scene.program.source;
    file = program.files.empty() ? program.recording : std::filesystem::path(program.files.front());
  }
  std::string name = name_of_input(scene);
  if (!needs.run && !of_program && file.empty()) {
    const auto& choice = std::get<Choice>(field_named("volume").kind);
    name = choice.options[choice.get(scene)].label;
  } else if (file.empty() && !name.empty()) {
    name.front() = 'T';
  }
  ImGui::SetNextItemWidth(-FileChooser::button_room());
  if (begin_list("##file", name)) {
    ImGui::TextDisabled("Built in:");
    (of_whole ? program_examples : (needs.run ? kernel_examples : volume_examples))(desk.session);
    ImGui::EndCombo();
  }
  tooltip(file.string());
  if (browse_pressed("Open another file. You can also drop one on the window."))
    desk.open_dialog.show(file);
}

void example_menus(Session& session) {
  for (const auto& [label, items] : {std::pair{"Kernel", &kernel_examples},
                                     {"Program", &program_examples},
                                     {"Volume", &volume_examples}}) {
    if (!ImGui::BeginMenu(label)) continue;
    items(session);
    ImGui::EndMenu();
  }
}

}  // namespace dim3viz
