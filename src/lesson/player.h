#pragma once

#include "lesson/slide.h"
#include "workspace/workspace.h"

namespace dim3viz {

/// Shows a lesson's pages in a workspace, and edits it. A page comes on show only together with its
/// subject, so a figure that is slow to load is never seen before its question.
class Player {
 public:
  /// `options` override each step's scene. With `on_show`, the workspace has that page's already.
  Player(Workspace& workspace, Lesson lesson, FieldValues options, std::size_t page = 0,
         bool on_show = false);

  const Lesson& lesson() const { return lesson_; }

  /// With the theme that the user has chosen since, if any.
  FieldValues options() const;

  /// The page that is on show or on its way, from 0.
  std::size_t page() const;
  std::size_t page_count() const { return pages_of(lesson_).size(); }
  std::size_t step() const { return place_.step; }

  /// The question that is on show in place of the workspace's subject.
  const std::optional<Asking>& asking() const { return asking_; }

  /// Stops at either end. Throws std::invalid_argument if the options do not suit the step.
  void turn(int by);

  /// Goes to a step's figure, and throws as `turn` does.
  void show_step(std::size_t step);

  /// Call it after each `Workspace::update`, with what that returned.
  void follow(bool subject_changed);

  /// While this is on, the workspace's scene is the step's. Otherwise changes go with the page.
  bool editing() const { return editing_; }
  void set_editing(bool editing);

  /// Whether the workspace has this step's scene, which is not so while it loads or if that failed.
  bool arrived() const { return arrived_.has_value(); }

  Question& question() { return lesson_.steps[place_.step].question; }
  std::string& notes() { return lesson_.steps[place_.step].notes; }
  std::string& title() { return lesson_.title; }
  std::string& summary() { return lesson_.summary; }
  void make_cover() { lesson_.cover = place_.step; }

  /// After this one, with its figure and none of its words.
  void add_step();
  /// The steps that it passes make room.
  void move_step(int by);
  /// Unless it is the only one.
  void remove_step();
  bool can_restore() const { return !removed_.empty(); }
  void restore_step();

  bool has_unsaved_changes() const { return lesson_ != saved_; }

  /// For a lesson that was recovered, rather than read from its file.
  void mark_as_unsaved() { saved_ = {}; }

  /// As `store_lesson`. Returns where.
  const std::filesystem::path& save();

  /// Replaces that file, which is the lesson's from then on.
  void save_as(const std::filesystem::path& file);

 private:
  void turn_to(LessonPage place);
  void go_to(LessonPage place);
  /// Permission for a source or a file holds for every step that names the same.
  void share_trust(const Scene& allowed);
  void insert(std::size_t at, Step step);

  Workspace* workspace_;
  Lesson lesson_, saved_;
  FieldValues options_;
  LessonPage place_;
  bool on_its_way_ = false;
  std::optional<Scene> arrived_;  ///< The workspace's scene, when it last agreed with the step.
  Theme opened_in_ = Theme::light;
  std::optional<Asking> asking_;
  bool editing_ = false;
  std::vector<std::pair<std::size_t, Step>> removed_;
};

}  // namespace dim3viz
