#include "app/window/session.h"

#include <fmt/format.h>

#include "display/window_memory.h"
#include "export/saved_scene.h"
#include "lesson/library.h"
#include "profile/open.h"
#include "scene/another_file.h"
#include "workspace/present_gpu.h"

namespace dim3viz {

Session::Session(Subject subject, const WindowOptions& options, const std::function<void()>& wake)
    : workspace(std::move(subject), wake, present_hardware()),
      slides_(options.files, options.overrides, options.trust),
      autosave_(wake),
      recent_(recall_window().recent) {
  if (!options.files.empty()) note_recent(options.files.front());
  if (const auto& chosen = options.lesson) {
    player_.emplace(workspace, chosen->lesson, options.overrides, chosen->page,
                    options.lesson_on_show);
    note_recent(chosen->lesson.file);
  }
}

std::string Session::page_number() const {
  return player_ ? fmt::format("{} / {}", player_->page() + 1, player_->page_count())
                 : slides_.position();
}

bool Session::update() {
  const bool changed = workspace.update();
  if (player_) player_->follow(changed);
  if (log_waits_ && !asking() && subject().scene == scene() && (changed || !workspace.loading()))
    apply_waiting_log();
  return changed;
}

void Session::forget_file() {
  scene_file.clear();
  log_ = {};
  log_waits_ = false;
}

void Session::open_files(std::vector<std::filesystem::path> files) {
  std::filesystem::path log_file;
  std::erase_if(files, [&](const std::filesystem::path& file) {
    const bool is_log = !is_scene_file(file) && !is_lesson_file(file) && !is_kernel_file(file) &&
                        is_log_file(file) && !holds_recording(file);
    if (is_log) log_file = file;
    return is_log;
  });
  if (const auto lesson = std::ranges::find_if(files, holds_lesson); lesson != files.end()) {
    std::optional<Lesson> read;
    status.attempt([&] { read = read_lesson(*lesson); });
    if (read) start_lesson(std::move(*read));
  } else if (!files.empty() && make_way()) {
    slides_.open(files, workspace, status);
    note_recent(files.front());
  }
  if (!log_file.empty()) status.attempt([&] { follow_log(read_log_file(log_file)); });
}

bool Session::make_way() {
  if (!editing() && !leave_lesson()) return false;
  forget_file();
  slides_ = Slides({}, {});
  return true;
}

void Session::open_scene(const std::function<void(Scene&)>& choose) {
  if (!make_way()) return;
  status.attempt([&] {
    Scene chosen = scene();
    forget_words(chosen);
    choose(chosen);
    workspace.open(chosen);
  });
}

void Session::open_volume(const Source& source) {
  if (make_way()) workspace.open_volume(source);
}

void Session::go_home() {
  if (!leave_lesson()) return;
  Scene first = welcome_scene();
  first.theme = scene().theme;
  first.arch = scene().arch;
  first.gpu = scene().gpu;
  scene() = first;
  forget_file();
}

void Session::follow_log(std::string text) {
  log_request_ = {.text = std::move(text)};
  log_ = {};
  log_waits_ = true;
}

void Session::choose_log_entry(std::size_t entry) {
  log_request_.entry = entry;
  log_waits_ = true;
}

void Session::apply_waiting_log() {
  log_waits_ = false;
  if (workspace.obstacle()) return;
  try {
    log_ = apply_log(scene(), log_request_, subject().stock);
    status.say(log_.notice);
    status.lasts = true;
  } catch (const std::exception& error) {
    status.complain(error.what());
  }
}

void Session::note_recent(const std::filesystem::path& file) {
  if (!file.empty())
    recent_ = remember_window([&](WindowMemory& memory) { memory.add_recent(file); }).recent;
}

void Session::forget_recent_files() {
  recent_ = remember_window([](WindowMemory& memory) { memory.recent.clear(); }).recent;
}

bool Session::start_lesson(Lesson lesson, std::size_t page) {
  if (!leave_lesson()) return false;
  slides_ = Slides({}, {});
  forget_file();
  playback = {};
  note_recent(lesson.file);
  player_.emplace(workspace, std::move(lesson), FieldValues(), page);
  return true;
}

bool Session::leave_lesson() {
  if (player_ && player_->has_unsaved_changes()) {
    try {
      status.say("Kept the unsaved lesson as " + keep_lesson(player_->lesson()).string());
      status.lasts = true;
      fmt::print(stderr, "{}\n", status.text);
    } catch (const std::exception& error) {
      const std::string problem = fmt::format(
          "The lesson is not saved. {} If you leave the lesson again, the changes will be lost.",
          error.what());
      if (status.text != problem) {
        status.complain(problem);
        return false;
      }
    }
  }
  player_.reset();
  autosave_.forget();
  return true;
}

void Session::new_lesson() {
  Lesson fresh{.name = "untitled", .title = "Untitled", .steps = {{.scene = subject().scene}}};
  fresh.steps.front().scene.theme = Theme::light;
  if (start_lesson(std::move(fresh))) player_->set_editing(true);
}

void Session::turn_page(int by) {
  playback.playing = false;
  if (!player_) {
    if (!slides_.position().empty()) forget_file();
    slides_.step(by, workspace, status);
    return;
  }
  status.attempt([&] { player_->turn(by); });
}

void Session::show_step(std::size_t step) {
  playback.playing = false;
  status.attempt([&] { player_->show_step(step); });
}

void Session::save_lesson(const std::filesystem::path& file) {
  try {
    if (!file.empty()) player_->save_as(file);
    const std::filesystem::path before = player_->lesson().file,
                                after = file.empty() ? player_->save() : before;
    note_recent(after);
    status.say(before.empty() || before == after
                   ? "Saved " + after.string()
                   : fmt::format("Saved {}, because {} has changed on disk. Both are kept",
                                 after.string(), before.filename().string()));
    if (const auto notices = carried_notices(player_->lesson()); !notices.empty())
      status.text += ". " + *notices.begin();
    status.lasts = before != after || !file.empty();  // The title changes with the lesson's name.
  } catch (const std::exception& error) {
    status.complain(error.what());
  }
  fmt::print(stderr, "{}\n", status.text);
}

void Session::autosave() {
  if (player_ && player_->has_unsaved_changes()) {
    autosave_.keep(player_->lesson(), player_->page());
  } else {
    autosave_.forget();
  }
  if (const auto failure = autosave_.take_failure()) {
    status.complain(*failure);
    fmt::print(stderr, "{}\n", *failure);
  }
}

void Session::offer_unsaved_lessons() {
  std::vector<std::string> notices;
  recovered_ = recover_lessons(notices);
  for (const Recovered& unsaved : recovered_) {
    notices.push_back(fmt::format("Unsaved changes to \"{}\" can be restored from {}.",
                                  unsaved.lesson.title, unsaved.copy.string()));
  }
  for (const std::string& notice : notices) fmt::print(stderr, "dim3viz: {}\n", notice);
}

void Session::answer_recovery(RecoveryChoice choice) {
  if (choice == RecoveryChoice::none) return;
  const Recovered& unsaved = recovered_.front();
  if (choice == RecoveryChoice::discard) unsaved.discard();
  if (choice == RecoveryChoice::restore) {
    if (!start_lesson(unsaved.lesson, unsaved.page)) return;
    player_->mark_as_unsaved();
    player_->set_editing(true);
    // The old copy goes only once this window has its own.
    autosave();
    if (autosave_.flush()) unsaved.discard();
  }
  recovered_.erase(recovered_.begin());
}

}  // namespace dim3viz
