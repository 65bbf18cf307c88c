#include "app/window/commands.h"

#include <GLFW/glfw3.h>

#include "app/window/figure_input.h"
#include "app/window/file_row.h"
#include "app/window/gui.h"
#include "app/window/link_input.h"
#include "app/window/puzzle_bar.h"
#include "app/window/saving.h"
#include "app/window/view_tabs.h"
#include "app/window/widgets.h"
#include "recording/recording.h"
#include "scene/beside.h"
#include "views/parts/framing.h"
#include "views/timeline/navigation.h"

namespace dim3viz {
namespace {

using enum Command::Trait;
using Chords = std::vector<ImGuiKeyChord>;

constexpr ImGuiKeyChord with_ctrl(ImGuiKeyChord key) { return ImGuiMod_Ctrl | key; }
constexpr ImGuiKeyChord with_shift(ImGuiKeyChord key) { return ImGuiMod_Shift | key; }

/// For a command that may show a question's figure, which only its author should see.
int off_stage(const Desk& desk) { return desk.presenting() ? 0 : discreet; }

void recent_items(Desk& desk) {
  // A copy, since opening one reorders them.
  for (const std::filesystem::path& file : std::vector(desk.session.recent_files())) {
    if (!desk.open_dialog.allows(file)) continue;
    const std::string label = elided(file.filename().string(), em(16)),
                      folder = elided(file.parent_path().filename().string(), em(10));
    std::error_code ignored;
    ImGui::PushID(file.c_str());
    if (ImGui::MenuItem(label.c_str(), folder.c_str(), false, exists(file, ignored)))
      desk.session.open_files({file});
    ImGui::PopID();
    tooltip(file.string());
  }
  ImGui::Separator();
  if (ImGui::MenuItem("Clear the list")) desk.session.forget_recent_files();
}

/// Each press ends one thing, the latest first.
void back_out(Desk& desk) {
  Session& session = desk.session;
  Workspace& workspace = session.workspace;
  if (desk.showing_keys) {
    desk.showing_keys = false;
  } else if (workspace.loading()) {
    workspace.cancel_loading();
  } else if (workspace.running()) {
    workspace.stop_running();
  } else if (workspace.obstacle()) {
    workspace.dismiss_obstacle();
  } else if (desk.saver.progress()) {
    desk.saver.cancel();
  } else if (session.recovered() != nullptr) {
    session.answer_recovery(RecoveryChoice::later);
  } else if (!session.status.text.empty()) {
    session.status = {};
  } else if (desk.showing_sliders || desk.showing_notes) {
    desk.showing_sliders = desk.showing_notes = false;
  } else if (desk.presenting()) {
    desk.set_presenting(false);
  } else if (!session.asking()) {
    Scene& scene = session.scene();
    release(scene.camera, desk.picture.figure().viewport);
    scene.selected.reset();
    scene.element.reset();
    timeline_step(scene).reset();
    scene.program.span.clear();
  }
}

void zoom_by(Desk& desk, double factor) {
  Scene& scene = desk.session.scene();
  const Viewport& viewport = desk.picture.figure().viewport;
  if (traits_of(scene).mouse == Traits::Mouse::time)
    return timeline::zoom_time(scene, desk.session.subject(), viewport, factor,
                               viewport.area.centre().x);
  traits_of(scene).mouse == Traits::Mouse::arrays
      ? zoom_arrays(scene.camera, factor, scene.camera.centre)
      : zoom(scene.camera, viewport, factor, viewport.area.centre(), std::nullopt);
}

/// With no pages to turn, a talk goes through the figure's own timeline.
void advance_talk(Desk& desk, int by) {
  Session& session = desk.session;
  if (session.page_number().empty() && desk.presenting())
    return step_timeline(session.scene(), session.subject(), by > 0, false);
  session.turn_page(by);
}

Menu file_menu(Desk& desk) {
  Session& session = desk.session;
  const auto& recording = session.subject().recording;
  return {
      "File",
      {{"Open…",
        {with_ctrl(ImGuiKey_O), ImGuiKey_O},
        [&] { desk.open_dialog.show(); },
        true,
        off_stage(desk)},
       {"Open Recent",
        {},
        [&] { recent_items(desk); },
        !session.recent_files().empty(),
        submenu | discreet},
       {"Open Example", {}, [&] { example_menus(session); }, true, submenu | discreet},
       {"Save", {with_ctrl(ImGuiKey_S)}, [&] { save_work(desk); }, true, starts_group | discreet},
       {"Save As…",
        {with_ctrl(with_shift(ImGuiKey_S))},
        [&] { ask_to_save_as(desk); },
        true,
        discreet},
       {"Save the Recording As…",
        {},
        [&] { ask_to_save_recording(desk); },
        recording && recording->has_run},
       {"Export As…",
        {with_ctrl(ImGuiKey_E)},
        [&] { ask_to_export(desk); },
        true,
        starts_group | discreet},
       {"Quick Export", {ImGuiKey_S}, [&] { save_picture(desk); }, true, discreet},
       {"Copy the Picture",
        {ImGuiKey_C},
        [&] { desk.saver.copy_picture(session.slide()); },
        true,
        discreet},
       {"First Screen", {ImGuiKey_Home}, [&] { session.go_home(); }, true, starts_group | discreet},
       {"Quit",
        {with_ctrl(ImGuiKey_Q)},
        [&] { glfwSetWindowShouldClose(desk.window.get(), GLFW_TRUE); },
        true,
        discreet}}};
}

Menu edit_menu(Desk& desk) {
  Session& session = desk.session;
  Scene& scene = session.scene();
  const auto target = callout_on_selection(scene, session.subject());
  const auto step_history = [&](void (Workspace::*step)()) {
    return [&session, step] {
      session.playback = {};
      (session.workspace.*step)();
    };
  };
  const auto paste = [&] {
    const char* text = ImGui::GetClipboardText();
    session.follow_log(text != nullptr ? text : "");
  };
  return {"Edit",
          {{"Undo", {with_ctrl(ImGuiKey_Z)}, step_history(&Workspace::undo), true, repeats},
           {"Redo",
            {with_ctrl(ImGuiKey_Y), with_ctrl(with_shift(ImGuiKey_Z))},
            step_history(&Workspace::redo),
            true,
            repeats},
           {"Title",
            {ImGuiKey_F2},
            [&] { desk.words.edit(scene, WordsPlace::Kind::title); },
            true,
            starts_group},
           {"Caption", {ImGuiKey_F3}, [&] { desk.words.edit(scene, WordsPlace::Kind::caption); }},
           {"Callout on the Selection",
            {ImGuiKey_F4},
            [&desk, target] { desk.words.add_callout(*target); },
            target.has_value()},
           {"Source",
            {with_ctrl(ImGuiKey_D)},
            [&] { desk.editor.set_open(!desk.editor.is_open()); },
            desk.editor.can_open(),
            starts_group,
            desk.editor.is_open()},
           {"Paste an Error or a Log", {with_ctrl(ImGuiKey_V)}, paste, true, starts_group},
           {"Stop or Deselect", {ImGuiKey_Escape}, [&] { back_out(desk); }, true, discreet}}};
}

Menu view_menu(Desk& desk) {
  Scene& scene = desk.session.scene();
  const auto tab_items = [&] {
    for (int number = 0; const ViewTab& each : view_tabs()) {
      if (ImGui::MenuItem(each.tab.label, ("Ctrl+" + std::to_string(++number)).c_str(),
                          each.is_current(scene)))
        each.choose(scene);
    }
  };
  const bool dark = scene.theme == Theme::dark;
  return {"View",
          {{"Go to View", {}, tab_items, true, submenu},
           {"Zoom In",
            {ImGuiKey_Equal, ImGuiKey_KeypadAdd},
            [&] { zoom_by(desk, 2); },
            true,
            starts_group | repeats},
           {"Zoom Out",
            {ImGuiKey_Minus, ImGuiKey_KeypadSubtract},
            [&] { zoom_by(desk, 0.5); },
            true,
            repeats},
           {"Fit Everything", {ImGuiKey_F}, [&] { fit_everything(scene); }},
           {"Dark Theme",
            {ImGuiKey_T},
            [&scene, dark] { scene.theme = dark ? Theme::light : Theme::dark; },
            true,
            starts_group | discreet,
            dark},
           {"Formulas", {}, [&] { scene.formulas = !scene.formulas; }, true, 0, scene.formulas},
           {"Picture Alone", {}, [&] { scene.bare = !scene.bare; }, true, 0, scene.bare},
           {"Pin a Copy Beside It",
            {ImGuiKey_B},
            [&] { toggle_beside(scene); },
            true,
            0,
            !scene.beside.empty()}}};
}

Menu run_menu(Desk& desk) {
  Session& session = desk.session;
  Scene& scene = session.scene();
  const Subject& subject = session.subject();
  Playback& playback = session.playback;
  const bool animated = traits_of(scene).animated, orbits = desk.picture.figure().viewport.orbits;
  const bool has_steps = has_timeline(scene), of_program = needs_of(scene).recording;
  Chords play{ImGuiKey_A}, spin;
  if (!desk.presenting()) (orbits && !has_steps ? spin : play).push_back(ImGuiKey_Space);
  if (!animated) spin.push_back(ImGuiKey_A);
  const bool of_times = traits_of(subject.scene).mouse == Traits::Mouse::time;
  const auto step = [&](std::string label, bool forward, bool to_mark) {
    Chords keys{forward ? ImGuiKey_Period : ImGuiKey_Comma};
    if ((of_program || subject.chronicles) && !desk.presenting())
      keys.push_back(forward ? ImGuiKey_RightArrow : ImGuiKey_LeftArrow);
    if (to_mark) std::ranges::transform(keys, keys.begin(), with_shift);
    return Command{
        std::move(label), keys,
        [&, forward, to_mark, move = of_times ? timeline::step_selection : step_timeline] {
          move(scene, subject, forward, to_mark);
        },
        has_steps || of_times, repeats};
  };
  const std::string mark = of_program || of_times ? "Launch" : "Barrier";
  return {
      "Run",
      {{"Play", play, [&] { playback.toggle_playing(scene, subject); }, animated, 0,
        playback.playing},
       step("Next Step", true, false),
       step("Previous Step", false, false),
       step("Next " + mark, true, true),
       step("Previous " + mark, false, true),
       {"Spin", spin, [&] { playback.spinning = !playback.spinning; }, orbits, 0,
        playback.spinning},
       {"Run the Program",
        {ImGuiKey_R},
        [&] { desk.program_panel.run(session.workspace, session.status); },
        ProgramPanel::can_run(subject),
        starts_group},
       {of_program || of_times || !subject.recording ? "Open the Launch" : "Back to the Program",
        {ImGuiKey_K},
        [&] { cross_over(scene, subject); },
        subject.recording != nullptr}}};
}

Menu lesson_menu(Desk& desk) {
  Session& session = desk.session;
  Player* player = session.player();

  const auto edit = [&desk, player] {
    player->set_editing(!player->editing());
    if (player->editing()) desk.set_presenting(false);
  };
  return {
      "Lesson",
      {{"Choose a Lesson…", {ImGuiKey_L}, [&] { desk.picker.show(); }, true, off_stage(desk)},
       {"Puzzles", {}, [&] { puzzle_items(session); }, true, submenu | off_stage(desk)},
       {"New Lesson from This Figure", {}, [&] { session.new_lesson(); }},
       {"Edit the Lesson",
        {ImGuiKey_E},
        edit,
        player != nullptr,
        starts_group | off_stage(desk),
        session.editing()},
       {"Export Every Page…", {}, [&] { ask_to_export(desk, true); }, player != nullptr, discreet},
       {"Close the Lesson", {}, [&] { session.leave_lesson(); }, player != nullptr, discreet}}};
}

Menu present_menu(Desk& desk) {
  Session& session = desk.session;
  const bool presenting = desk.presenting(), has_lesson = session.player() != nullptr;
  const bool turns = presenting || !session.page_number().empty();
  // Clickers send the page keys or the arrows, and F5 or Shift+F5 from their start button.
  Chords next{ImGuiKey_PageDown}, back{ImGuiKey_PageUp};
  if (presenting) {
    next.insert(next.begin(), {ImGuiKey_RightArrow, ImGuiKey_Space});
    back.insert(back.begin(), ImGuiKey_LeftArrow);
  }
  const auto notes_apart = [&] {
    desk.notes_window ? desk.notes_window.reset() : desk.show_notes_window();
  };
  return {"Present",
          {{"Full Screen",
            {ImGuiKey_P, ImGuiKey_F5},
            [&] { desk.set_presenting(!desk.presenting()); },
            true,
            discreet,
            presenting},
           {"Next Page", next, [&] { advance_talk(desk, 1); }, turns, starts_group | discreet},
           {"Previous Page", back, [&] { advance_talk(desk, -1); }, turns, discreet},
           {"Sliders",
            {ImGuiKey_Tab},
            [&] { desk.showing_sliders = !desk.showing_sliders; },
            presenting,
            starts_group},
           {"Speaker Notes",
            {ImGuiKey_N},
            [&] { desk.showing_notes = !desk.showing_notes; },
            has_lesson,
            0,
            desk.showing_notes},
           {"Notes in a Second Window",
            {},
            notes_apart,
            has_lesson,
            discreet,
            desk.notes_window.has_value()}}};
}

}  // namespace

std::vector<Menu> menus_of(Desk& desk) {
  std::vector<Menu> menus{file_menu(desk),
                          edit_menu(desk),
                          view_menu(desk),
                          run_menu(desk),
                          lesson_menu(desk),
                          present_menu(desk),
                          {"Help",
                           {{"Keys and Mouse",
                             {ImGuiKey_F1},
                             [&] { desk.showing_keys = !desk.showing_keys; },
                             true,
                             discreet}}}};
  if (!desk.session.asking()) return menus;
  for (Menu& menu : menus) {
    for (Command& command : menu.commands)
      command.enabled = command.enabled && command.has(discreet);
  }
  return menus;
}

}  // namespace dim3viz
