#include "app/window/application.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/glad.h>

#include "app/window/figure_input.h"
#include "app/window/key_help.h"
#include "app/window/keys.h"
#include "app/window/lesson_bar.h"
#include "app/window/status_bar.h"
#include "app/window/top_bar.h"
#include "display/window_memory.h"
#include "launch/notation.h"
#include "subject/feed.h"
#include "views/program/narration.h"
#include "views/timeline/timeline_view.h"
#include "views/views.h"

namespace dim3viz {
namespace {

/// ImGui sizes a window from the frame before, so it needs a few after each event.
constexpr int settling_frames = 3;

std::string window_title(Session& session) {
  const Subject& subject = session.subject();
  std::string start = "dim3viz";
  if (const Player* player = session.player()) start += " " + player->lesson().name;
  start += session.page_number().empty() ? ": " : " " + session.page_number() + ": ";
  if (session.asking()) return start + "predict";
  if (subject.frame_times) return start + std::string(subject.scene.view->label);
  if (subject.scene.view == &timeline_view)
    return start + (subject.chronicles ? name_of_recording(subject) : "the pipeline") +
           ", timeline";
  if (needs_of(subject.scene).recording) {
    const Track track = track_of(subject);
    return fmt::format("{}{}, {}", start, story::name_of(*subject.recording),
                       subject.recording->has_run
                           ? fmt::format("step {} of {}", track.position(subject.scene), track.last)
                           : "not run");
  }
  std::string content = subject.volume ? subject.volume->name + ", " : "";
  if (subject.run && !subject.volume) content = subject.scene.kernel.call.name + ", ";
  if (subject.result && subject.binding)
    content =
        fmt::format("{} on {}, ", subject.scene.kernel.call.name, subject.binding->data->name);
  return fmt::format("{}{}grid {}, block {}", start, content, join(subject.requested.grid, 3, "x"),
                     join(subject.requested.block, 3, "x"));
}

}  // namespace

Application::Application(Subject subject, const WindowOptions& options, RenderPath renderer)
    : desk_(std::move(subject), options, renderer),
      remembered_size_(desk_.window.plain_size()),
      frames_to_settle_(settling_frames) {
  GLFWwindow* window = desk_.window.get();
  glfwSetWindowSizeLimits(window, WindowMemory::least_size.x, WindowMemory::least_size.y,
                          GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(window, this);
  glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** paths) {
    auto& self = *static_cast<Application*>(glfwGetWindowUserPointer(target));
    if (std::exchange(self.opening_, std::nullopt)) self.session_.workspace.cancel_loading();
    self.session_.open_files({paths, paths + count});
  });
}

void Application::open_first(const Scene& scene, std::function<void(const Subject&)> check) {
  session_.workspace.open(scene);
  // A question's figure must not be given away by its name.
  const Player* player = session_.player();
  opening_ = {player != nullptr ? "the lesson " + player->lesson().title : name_of_input(scene),
              std::move(check)};
}

void Application::run() {
  while (glfwWindowShouldClose(desk_.window.get()) == GLFW_FALSE || !session_.leave_lesson()) {
    glfwSetWindowShouldClose(desk_.window.get(), GLFW_FALSE);
    wait_for_work();
    frame();
  }
  remember_size();
  desk_.saver.collect(true);
}

/// A size that --size gave is kept only once the user has changed it.
void Application::remember_size() {
  const glm::ivec2 size = desk_.window.plain_size();
  if (std::exchange(remembered_size_, size) != size)
    remember_window([&](WindowMemory& memory) { memory.size = size; });
}

void Application::wait_for_work() {
  const bool visible = desk_.window.pixels().x > 0;
  const Playback& playback = session_.playback;
  // Frames with nothing new to show would only slow the interpreter down.
  const bool awaits_step = subject().iterated && !subject().checked && session_.workspace.loading();
  const bool moving = (playback.playing && !awaits_step) ||
                      (playback.spinning && picture().figure().viewport.orbits);
  const bool waiting = session_.workspace.loading() || session_.workspace.running() ||
                       desk_.saver.progress() || (desk_.live && desk_.live->is_busy()) ||
                       desk_.editor.is_waiting() || (desk_.presenting() && podium_.is_awake());
  // What the work has left, such as the compiler's message, is drawn only by the next frames.
  if (std::exchange(was_waiting_, waiting) && !waiting) frames_to_settle_ = settling_frames;
  const auto refining = picture().until_refining();
  if (visible && (frames_to_settle_ > 0 || moving || refining == Milliseconds(0))) {
    glfwPollEvents();
  } else if (visible && (refining || waiting)) {
    glfwWaitEventsTimeout(refining.value_or(Milliseconds(100)).count() / 1000);
  } else {
    remember_size();
    glfwWaitEvents();
    frames_to_settle_ = settling_frames;
  }
  frames_to_settle_ = Gui::has_input() ? settling_frames : std::max(frames_to_settle_ - 1, 0);
}

void Application::frame() {
  const glm::ivec2 pixels = desk_.window.pixels();
  if (pixels.x == 0 || pixels.y == 0) return;
  gui_.begin_frame(scene().theme);
  const glm::vec2 size = to_glm(ImGui::GetIO().DisplaySize);
  desk_.program_panel.follow(subject().scene);
  handle_keys(desk_, is_opening());
  if (opening_) return opening_frame(size);
  follow_page();
  const Placement placement(draw_controls(size), picture().figure().size);
  const auto hovered = take_figure_input(placement);
  draw_overlays(placement);

  const glm::vec2 scale = glm::vec2(pixels) / size;
  update_picture(max(glm::ivec2(round(placement.box.size() * scale)), 1), hovered);
  collect_results();
  session_.autosave();
  if (!ImGui::IsAnyMouseDown() && !session_.playback.playing) session_.workspace.checkpoint();
  if (!desk_.presenting()) {
    draw_status_bar(desk_, placement.box);
  } else if (!session_.status.text.empty()) {
    draw_notice(session_.status, style_of(scene().theme), placement.box);
  }

  glClear(GL_COLOR_BUFFER_BIT);
  presenter_.draw(desk_.canvas.texture(),
                  round(glm::vec2(placement.box.min.x, size.y - placement.box.max.y) * scale));
  Gui::render();
  glfwSwapBuffers(desk_.window.get());
  if (const Player* player = session_.player();
      desk_.notes_window && (player == nullptr || !desk_.notes_window->follow(*player, subject())))
    desk_.notes_window.reset();
}

/// Returns the part of the window that is left for the figure.
Box Application::draw_controls(glm::vec2 size) {
  desk_.editor.follow(session_);
  const bool edits = desk_.editor.is_open();
  if (desk_.presenting()) {
    const Box screen{{0, 0}, size};
    return podium_.draw(desk_, edits ? desk_.editor.draw(session_, screen) : screen);
  }
  Box room = draw_top_bar(desk_, {{0, 0}, {size.x, size.y - status_bar_height()}});
  room = puzzle_bar_.draw(session_, room);
  room = edits ? desk_.editor.draw(session_, room) : panel_.draw(desk_, room);
  if (session_.player() != nullptr) room = draw_lesson_bar(desk_, room);
  return session_.editing() ? lesson_editor_.draw(session_, room) : draw_speaker_notes(desk_, room);
}

/// Returns the element under the mouse.
std::optional<Size3> Application::take_figure_input(const Placement& placement) {
  begin_fixed("figure", placement.box,
              ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                  ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNavInputs,
              glm::vec2(0));
  ImGui::InvisibleButton("figure", to_imgui(max(placement.box.size(), 1.0F)),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  std::optional<Size3> hovered;
  if (!session_.asking()) {
    const Figure& figure = picture().figure();
    try {
      if (desk_.presenting() || !desk_.words.offer(scene(), figure, placement))
        hovered = handle_figure_input(scene(), subject(), figure, placement);
    } catch (const std::invalid_argument& error) {
      session_.status.complain(error.what());
    }
    figure_menu_.draw(desk_, placement);
  }
  ImGui::End();
  return hovered;
}

void Application::draw_overlays(const Placement& placement) {
  desk_.words.draw(scene(), picture().figure(), placement);
  if (const auto source = desk_.open_dialog.draw())
    source->raw ? session_.open_volume(*source) : session_.open_files({source->file});
  desk_.files.draw();
  if (!session_.asking())
    desk_.program_panel.draw_offer(session_.workspace, session_.status, placement.box);
  obstacle_notice_.draw(session_.workspace, placement.box);
  if (const Recovered* unsaved = session_.recovered())
    session_.answer_recovery(
        draw_recovery_notice(*unsaved, style_of(scene().theme), placement.box));
  if (auto choice = desk_.picker.draw(scene().theme)) {
    if (choice->lesson) {
      session_.start_lesson(std::move(*choice->lesson));
    } else {
      session_.new_lesson();
    }
  }
  if (desk_.showing_keys) desk_.showing_keys = draw_key_help(menus_of(desk_), desk_.presenting());
}

/// What was called for one page of a talk is put away for the next.
void Application::follow_page() {
  const std::string page = session_.page_number();
  if (std::exchange(page_, page) == page) return;
  desk_.words.close();
  if (desk_.presenting()) desk_.showing_sliders = desk_.showing_notes = false;
}

void Application::opening_frame(glm::vec2 size) {
  set_title("dim3viz: opening " + opening_->name);
  const bool clicked = opening_->draw(size, session_.workspace.loading().value_or(0));
  if (clicked || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
    session_.workspace.cancel_loading();
    session_.status.say(fmt::format("Stopped opening {}.", opening_->name));
  }
  glClear(GL_COLOR_BUFFER_BIT);
  Gui::render();
  glfwSwapBuffers(desk_.window.get());

  const bool arrived = desk_.update();
  if (!arrived && session_.workspace.loading()) return;
  if (arrived) {
    session_.workspace.forget_history();
    session_.status.attempt([&] { opening_->check(subject()); });
  }
  collect_results();
  if (!session_.status.text.empty()) fmt::print(stderr, "dim3viz: {}\n", session_.status.text);
  session_.status.lasts = true;
  opening_.reset();
  frames_to_settle_ = settling_frames;
}

void Application::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(desk_.window.get(), title.c_str());
}

void Application::update_picture(glm::ivec2 pixels, const std::optional<Size3>& hovered) {
  if (!session_.asking())
    session_.playback.advance(scene(), subject(), picture().figure().viewport.orbits);
  const bool pointer_moved = std::exchange(hovered_, hovered) != hovered;
  const bool changed = desk_.update();
  const auto asking = session_.asking();
  const bool turned = std::exchange(drawn_asking_, asking) != asking;
  const bool resized = std::exchange(drawn_text_, desk_.text_size()) != desk_.text_size() ||
                       pixels != picture().pixels();
  if (!changed && !turned && !pointer_moved && !resized) return desk_.picture.refine();
  desk_.saver.settings.screen = {{pixels, drawn_text_}};
  desk_.picture.show(draw(session_.slide(), pixels, drawn_text_, hovered), pixels);
  frames_to_settle_ = std::max(frames_to_settle_, 2);  // The panel was drawn before the change.

  const std::string title = window_title(session_);
  if (title == title_) return;
  set_title(title);
  // News is about the launch that it was given for.
  Status& status = session_.status;
  if (!std::exchange(status.lasts, false)) status = {};
  if (const auto& volume = subject().volume;
      volume && !asking && !status.is_error && !(volume->note + desk_.canvas.notice()).empty())
    status.say(fmt::format("{} {}", volume->note, desk_.canvas.notice()));
}

void Application::collect_results() {
  desk_.saver.collect();
  const auto failure = session_.workspace.take_failure();
  if (!failure) return;
  session_.playback.playing = false;
  frames_to_settle_ = settling_frames;
  if (failure->needs_format) {
    desk_.open_dialog.show(
        failure->source.file,
        "This file has no header that dim3viz knows. If it holds raw voxels, give "
        "their size and type.");
  } else {
    session_.status.complain(failure->message);
  }
}

}  // namespace dim3viz
