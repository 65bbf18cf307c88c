#include "app/window/application.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/glad.h>

#include "app/window/figure_input.h"
#include "app/window/key_help.h"
#include "app/window/lesson_bar.h"
#include "app/window/status_bar.h"
#include "app/window/view_tabs.h"
#include "app/window/volume_panel.h"
#include "app/window/widgets.h"
#include "app/window/words_panel.h"
#include "display/window_path.h"
#include "launch/notation.h"
#include "views/parts/framing.h"
#include "views/program/narration.h"
#include "views/views.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

/// ImGui sizes a window from the frame before, so it needs a few after each event.
constexpr int settling_frames = 3;

constexpr double spin_degrees_per_second = 20, seconds_to_play = 8, seconds_for_event = 2,
                 longest_play = 60;

void begin_fixed(const char* name, const Box& box, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(to_imgui(box.min));
  ImGui::SetNextWindowSize(to_imgui(box.size()));
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
}

std::string window_title(const Subject& subject, const std::string& position, bool asking) {
  const std::string start = position.empty() ? "dim3viz: " : "dim3viz " + position + ": ";
  if (asking) return start + "predict";
  if (subject.frame_times) return start + std::string(subject.scene.view->label);
  if (needs_of(subject.scene).recording) {
    const Track track = track_of(subject);
    return fmt::format("{}{}, {}", start, story::name_of(*subject.recording),
                       subject.recording->has_run
                           ? fmt::format("step {} of {}", track.position(subject.scene), track.last)
                           : "not run");
  }
  std::string content = subject.volume ? subject.volume->name + ", " : "";
  if (subject.run && !subject.volume) content = subject.scene.kernel.call.name + ", ";
  return fmt::format("{}{}grid {}, block {}", start, content, join(subject.requested.grid, 3, "x"),
                     join(subject.requested.block, 3, "x"));
}

}  // namespace

Application::Application(Subject subject, const WindowOptions& options, RenderPath renderer)
    : window_(options.size, true),
      canvas_(choose_window_path(renderer)),
      workspace_(std::move(subject), glfwPostEmptyEvent, present_hardware()),
      saver_(options.pictures, glfwPostEmptyEvent),
      open_dialog_(options.stay_in),
      slides_(options.files, options.overrides, options.trust),
      autosave_(glfwPostEmptyEvent),
      frames_to_settle_(settling_frames) {
  if (const auto& chosen = options.lesson)
    player_.emplace(workspace_, chosen->lesson, options.overrides, chosen->page,
                    options.lesson_on_show);
  glfwSetWindowSizeLimits(window_.get(), 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(window_.get(), this);
  glfwSetDropCallback(window_.get(), [](GLFWwindow* window, int count, const char** paths) {
    auto& self = *static_cast<Application*>(glfwGetWindowUserPointer(window));
    self.open_files({paths, paths + count});
  });
}

void Application::open_first(const Scene& scene, std::function<void(const Subject&)> check) {
  workspace_.open(scene);
  // A question's figure must not be given away by its name.
  opening_ = {player_ ? "the lesson " + player_->lesson().title : name_of_input(scene),
              std::move(check)};
}

void Application::run() {
  while (glfwWindowShouldClose(window_.get()) == GLFW_FALSE || !leave_lesson()) {
    glfwSetWindowShouldClose(window_.get(), GLFW_FALSE);
    wait_for_work();
    frame();
  }
  saver_.collect(status_, true);
}

void Application::wait_for_work() {
  const bool visible = window_.pixels().x > 0;
  const bool spinning = view_panel_.spinning && picture_.figure().viewport.orbits;
  const auto refining = picture_.until_refining();
  if (visible &&
      (frames_to_settle_ > 0 || spinning || view_panel_.playing || refining == Milliseconds(0))) {
    glfwPollEvents();
  } else if (visible &&
             (refining || workspace_.loading() || workspace_.running() || saver_.progress())) {
    glfwWaitEventsTimeout(refining.value_or(Milliseconds(100)).count() / 1000);
  } else {
    glfwWaitEvents();
    frames_to_settle_ = settling_frames;
  }
  frames_to_settle_ = Gui::has_input() ? settling_frames : std::max(frames_to_settle_ - 1, 0);
}

void Application::frame() {
  const glm::ivec2 pixels = window_.pixels();
  if (pixels.x == 0 || pixels.y == 0) return;
  gui_.begin_frame(scene().theme);
  const glm::vec2 size = to_glm(ImGui::GetIO().DisplaySize);
  program_panel_.follow(subject().scene);
  handle_keys();
  if (opening_) return opening_frame(size);
  const Box figure = draw_controls(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_fixed("figure", figure,
              ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                  ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  const auto hovered = handle_figure_input(scene(), workspace_.subject(), picture_.figure());
  ImGui::End();
  if (const auto source = open_dialog_.draw()) {
    if (!source->raw && !source->file.empty()) {
      open_files({source->file});
    } else if (editing() || leave_lesson()) {
      workspace_.open_volume(*source);
    }
  }
  if (!asking()) program_panel_.draw_offer(workspace_, status_, figure);
  obstacle_notice_.draw(workspace_, figure);
  if (!recovered_.empty())
    answer_recovery(draw_recovery_notice(recovered_.front(), style_of(scene().theme), figure));
  draw_picker();
  if (showing_keys_) draw_key_help(bindings());

  const glm::ivec2 figure_pixels =
      max(glm::ivec2(round(figure.size() * glm::vec2(pixels) / size)), 1);
  update_picture(figure_pixels, hovered);
  collect_results();
  autosave();
  if (!ImGui::IsAnyMouseDown() && !view_panel_.playing) workspace_.checkpoint();
  const Style& style = style_of(scene().theme);
  if (!window_.full_screen()) {
    draw_status_bar(canvas_.choice(), picture_.paint_time().count(),
                    workspace_.loading() || workspace_.running(),
                    needs_of(scene()).recording
                        ? "Left, Right: step    K: open the launch    S: save    ?: keys"
                        : "Wheel: zoom    Drag: move    Click: select    S: save    ?: keys",
                    status_, style, figure.min.x);
  } else if (!status_.text.empty()) {
    draw_notice(status_, style, {0, figure.max.y});
  }

  glClear(GL_COLOR_BUFFER_BIT);
  presenter_.draw(canvas_.texture(), pixels - figure_pixels);
  Gui::render();
  glfwSwapBuffers(window_.get());
}

void Application::opening_frame(glm::vec2 size) {
  set_title("dim3viz: opening " + opening_->name);
  const bool clicked = opening_->draw(size, workspace_.loading().value_or(0));
  if (clicked || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
    workspace_.cancel_loading();
    status_.say(fmt::format("Stopped opening {}.", opening_->name));
  }
  glClear(GL_COLOR_BUFFER_BIT);
  Gui::render();
  glfwSwapBuffers(window_.get());

  const bool arrived = workspace_.update();
  if (player_) player_->follow(arrived);
  if (!arrived && workspace_.loading()) return;
  if (arrived) {
    workspace_.forget_history();
    status_.attempt([&] { opening_->check(subject()); });
  }
  collect_results();
  if (!status_.text.empty()) fmt::print(stderr, "dim3viz: {}\n", status_.text);
  status_.lasts = true;
  opening_.reset();
  frames_to_settle_ = settling_frames;
}

void Application::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
}

void Application::play() {
  const bool of_program = needs_of(subject().scene).recording;
  const unsigned steps = of_program ? track_of(subject()).last : 0;
  const double seconds = std::clamp(seconds_for_event * steps, seconds_to_play, longest_play);
  scene().time = std::min(1.0, scene().time + std::min(ImGui::GetIO().DeltaTime, 0.1F) / seconds);
  view_panel_.playing = scene().time < 1 && traits_of(scene()).animated && !timeline_step(scene());
  // A program's timeline rests elsewhere than at its end.
  if (of_program && scene().time >= 1 && !scene().program.step) scene().program.step = steps;
}

void Application::update_picture(glm::ivec2 pixels, const std::optional<Size3>& hovered) {
  if (view_panel_.playing) play();
  if (view_panel_.spinning && picture_.figure().viewport.orbits) {
    orbit(scene().camera, {spin_degrees_per_second * std::min(ImGui::GetIO().DeltaTime, 0.1F), 0});
  }
  const bool pointer_moved = std::exchange(hovered_, hovered) != hovered;
  const bool changed = workspace_.update();
  if (player_) player_->follow(changed);
  const bool turned = std::exchange(drawn_asking_, asking()) != drawn_asking_;
  if (!changed && !turned && !pointer_moved && pixels == picture_.pixels()) {
    picture_.refine();
    return;
  }
  picture_.show(
      draw(slide(), pixels, window_.full_screen() ? TextSize::large : TextSize::normal, hovered),
      pixels);
  frames_to_settle_ = std::max(frames_to_settle_, 2);  // The panel was drawn before the change.
  if (const std::string title = window_title(subject(), position(), drawn_asking_.has_value());
      title != title_) {
    set_title(title);
    // News is about the launch that it was given for.
    if (!std::exchange(status_.lasts, false)) status_ = {};
    if (const auto& volume = subject().volume;
        volume && !status_.is_error && !(volume->note + canvas_.notice()).empty())
      status_.say(fmt::format("{} {}", volume->note, canvas_.notice()));
  }
}

void Application::collect_results() {
  saver_.collect(status_);
  const auto failure = workspace_.take_failure();
  if (!failure) return;
  frames_to_settle_ = settling_frames;
  if (failure->needs_format) {
    open_dialog_.show(failure->source.file,
                      "This file has no header that dim3viz knows. If it holds raw voxels, give "
                      "their size and type.");
  } else {
    status_.complain(failure->message);
  }
}

/// Returns the part of the window that is left for the figure.
Box Application::draw_controls(glm::vec2 size) {
  // A question's answer may be on the sliders, and some views have none.
  const Traits traits = traits_of(scene());
  if (window_.full_screen() && (asking() || (!traits.launch && traits.strip == Section::custom)))
    return {{0, 0}, size};
  if (window_.full_screen()) {
    const float top = size.y - std::round(em(3.9F + 1.55F * static_cast<float>(traits.strip_rows)));
    draw_strip({{0, top}, size});
    return {{0, 0}, {size.x, top}};
  }
  const glm::vec2 panel(std::round(std::min(em(16), size.x / 2)), size.y - status_bar_height());
  draw_panel({{0, 0}, panel});
  if (!player_) return {{panel.x, 0}, {size.x, panel.y}};
  const float top = std::max(panel.y - lesson_bar_height(editing()), std::round(panel.y / 3));
  begin_fixed("lesson", {{panel.x, top}, {size.x, panel.y}}, ImGuiWindowFlags_None);
  draw_lesson_bar();
  ImGui::End();
  return {{panel.x, 0}, {size.x, top}};
}

void Application::draw_file_buttons() {
  const ImVec2 third{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3,
                     0};
  if (const auto fraction = workspace_.loading()) {
    ImGui::ProgressBar(static_cast<float>(*fraction), third, "Working");
    tooltip("Esc stops it.");
  } else if (ImGui::Button("Open (O)", third)) {
    open_dialog_.show();
  }
  ImGui::SameLine();
  if (ImGui::Button("Lessons", third)) picker_.show();
  tooltip("Choose a lesson, or write one (L).");
  ImGui::SameLine();
  if (const auto fraction = saver_.progress()) {
    ImGui::ProgressBar(static_cast<float>(*fraction), third, "Saving");
    tooltip("Esc stops it.");
  } else if (ImGui::Button("Save (S)", third)) {
    saver_.save_picture(slide(), canvas_.choice(), status_);
  } else {
    tooltip("Save the picture.");
  }
}

void Application::draw_strip(const Box& box) {
  begin_fixed("strip", box, ImGuiWindowFlags_NoScrollbar);
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.4F), 0});
  if (ImGui::BeginTable("parts", 2)) {
    ImGui::TableSetupColumn("controls", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("notes", ImGuiTableColumnFlags_WidthFixed, em(3.2F));
    ImGui::TableNextColumn();
    if (traits_of(scene()).launch) launch_panel_.draw_strip(scene(), status_);
    ViewStrip::draw(scene(), status_);
    ImGui::TableNextColumn();
    const std::string page = player_ ? page_position(*player_) : position();
    for (const char* note : {page.c_str(), "?: keys"}) {
      ImGui::AlignTextToFramePadding();
      ImGui::TextDisabled("%s", note);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

void Application::draw_panel(const Box& box) {
  begin_fixed("panel", box, ImGuiWindowFlags_AlwaysVerticalScrollbar);
  if (asking()) {
    draw_file_buttons();
    ImGui::TextWrapped(
        "The controls could give the answer away, so they are hidden until it is revealed.");
    if (ImGui::Button("Reveal (Page Down)", {-FLT_MIN, em(2)})) turn_page(1);
  } else {
    draw_view_tabs(scene());
    draw_file_buttons();
    draw_settings();
  }
  if (ImGui::Button("Present (P)", {-FLT_MIN, 0})) window_.set_full_screen(true);
  ImGui::End();
}

void Application::draw_settings() {
  const ImVec2 half{(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0};
  const bool of_program = needs_of(scene()).recording;
  if (of_program || workspace_.running()) program_panel_.draw_run_controls(workspace_, status_);
  if (!of_program) launch_buttons(scene(), subject());
  if (traits_of(scene()).launch) launch_panel_.draw(scene(), subject(), status_);
  if (needs_of(scene()).frame_times && ImGui::Button("Measure again", {-FLT_MIN, 0}))
    workspace_.open(Scene(scene()));
  view_panel_.draw(scene(), subject(), picture_.figure().viewport, status_);
  if (of_program) program_panel_.draw_results(scene(), subject(), saver_);
  if (needs_of(scene()).volume && ImGui::CollapsingHeader("Ray marcher"))
    ray_marcher_controls(scene(), picture_);
  if (ImGui::CollapsingHeader("Words and theme")) words_controls(scene(), subject(), status_);
  if (ImGui::CollapsingHeader("Export")) {
    saver_.draw_controls(status_);
    if (ImGui::Button("Save scene", half)) saver_.save_scene(subject());
    ImGui::SameLine();
    if (ImGui::Button("Copy picture (C)", half))
      saver_.copy_picture(slide(), canvas_.choice(), status_);
  }
}

}  // namespace dim3viz
