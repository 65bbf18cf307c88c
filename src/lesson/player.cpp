#include "lesson/player.h"

#include "lesson/library.h"
#include "scene/fields.h"
#include "scene/permission.h"

namespace dim3viz {

Player::Player(Workspace& workspace, Lesson lesson, FieldValues options, std::size_t page,
               bool on_show)
    : workspace_(&workspace),
      lesson_(std::move(lesson)),
      saved_(lesson_),
      options_(std::move(options)),
      place_(pages_of(lesson_).at(page)) {
  if (!on_show) {
    go_to(place_);
    workspace.open(Scene(workspace.scene()));  // Its files may have changed since they were read.
    return;
  }
  opened_in_ = workspace.scene().theme;
  on_its_way_ = true;
  follow(true);
}

FieldValues Player::options() const {
  FieldValues options = options_;
  if (workspace_->scene().theme != opened_in_)
    options["theme"] = value_text(field_named("theme"), workspace_->scene());
  return options;
}

std::size_t Player::page() const {
  const auto pages = pages_of(lesson_);
  // A question that has just been erased has no page, and its figure stands in.
  const bool asks = place_.asks && !lesson_.steps[place_.step].question.text.empty();
  return static_cast<std::size_t>(std::ranges::find(pages, LessonPage{place_.step, asks}) -
                                  pages.begin());
}

void Player::turn(int by) {
  const auto pages = pages_of(lesson_);
  const auto to = static_cast<std::ptrdiff_t>(page()) + by;
  if (to < 0 || to >= std::ssize(pages)) return;
  turn_to(pages[static_cast<std::size_t>(to)]);
}

void Player::show_step(std::size_t step) {
  if (step < lesson_.steps.size()) turn_to({step, false});
}

void Player::turn_to(LessonPage place) {
  if (place.step == place_.step && (arrived_ || on_its_way_)) {
    place_ = place;
  } else {
    go_to(place);
  }
}

void Player::go_to(LessonPage place) {
  place_ = place;
  arrived_.reset();
  options_ = options();
  const Scene scene = scene_of(lesson_.steps[place.step], options_);
  opened_in_ = scene.theme;
  workspace_->turn_to(scene);
  on_its_way_ = true;
}

void Player::follow(bool subject_changed) {
  const Scene& shown = workspace_->subject().scene;
  // While the user is asked for permission, a change is to the last page's scene.
  const bool held_up = workspace_->obstacle().has_value();
  if (on_its_way_ && subject_changed && !held_up) {
    arrived_ = shown;
    share_trust(shown);
    // Undo would bring another step's scene, and write it over this one's.
    if (editing_) workspace_->forget_history();
  }
  on_its_way_ = on_its_way_ && !arrived_ && (held_up || workspace_->loading());
  if (!arrived_) return;
  asking_ = asking_on(lesson_, place_);
  arrived_->theme = shown.theme;
  if (!editing_ || *arrived_ == shown) return;
  arrived_ = shown;
  // The theme is the viewer's choice, not the lesson's.
  Scene& scene = lesson_.steps[place_.step].scene;
  const Theme theme = scene.theme;
  scene = shown;
  scene.theme = theme;
}

void Player::share_trust(const Scene& allowed) {
  for (Lesson* lesson : {&lesson_, &saved_}) {
    for (Step& step : lesson->steps) share_permission(allowed, step.scene);
  }
}

void Player::set_editing(bool editing) {
  editing_ = editing;
  if (editing) workspace_->forget_history();
}

void Player::insert(std::size_t at, Step step) {
  if (lesson_.steps.size() == Lesson::most_steps)
    throw std::invalid_argument(
        "This lesson has as many steps as one can hold. Start another lesson.");
  lesson_.steps.insert(lesson_.steps.begin() + static_cast<std::ptrdiff_t>(at), std::move(step));
  if (lesson_.cover >= at) ++lesson_.cover;
  go_to({at, false});
}

void Player::add_step() {
  Step step{.scene = lesson_.steps[place_.step].scene};
  step.scene.words = {};
  insert(place_.step + 1, std::move(step));
}

void Player::move_step(int by) {
  const std::size_t end = place_.step + static_cast<std::size_t>(by);
  while (end < lesson_.steps.size() && place_.step != end) {
    const std::size_t from = place_.step, to = from < end ? from + 1 : from - 1;
    std::swap(lesson_.steps[from], lesson_.steps[to]);
    if (lesson_.cover == from || lesson_.cover == to) lesson_.cover = from + to - lesson_.cover;
    place_.step = to;
  }
}

void Player::remove_step() {
  if (lesson_.steps.size() == 1) return;
  const std::size_t at = place_.step;
  removed_.emplace_back(at, std::move(lesson_.steps[at]));
  lesson_.steps.erase(lesson_.steps.begin() + static_cast<std::ptrdiff_t>(at));
  if (lesson_.cover >= at && lesson_.cover > 0) --lesson_.cover;
  go_to({std::min(at, lesson_.steps.size() - 1), false});
}

void Player::restore_step() {
  if (removed_.empty()) return;
  insert(std::min(removed_.back().first, lesson_.steps.size()), removed_.back().second);
  removed_.pop_back();
}

const std::filesystem::path& Player::save() {
  store_lesson(lesson_);
  saved_ = lesson_;
  return lesson_.file;
}

void Player::save_as(const std::filesystem::path& file) {
  write_lesson(lesson_, file);
  const Lesson written = read_lesson(file);
  lesson_.name = written.name;
  lesson_.file = written.file;
  lesson_.digest = written.digest;
  saved_ = lesson_;
}

}  // namespace dim3viz
