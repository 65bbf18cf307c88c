#pragma once

#include <chrono>

#include "app/window/session.h"
#include "workspace/scratch.h"

namespace dim3viz {

/// Edits a scratch copy of the kernel's source, which runs whenever the typing pauses.
class SourceEditor {
 public:
  /// A file that cannot be saved in place goes to `folder`.
  explicit SourceEditor(std::filesystem::path folder) : folder_(std::move(folder)) {}
  SourceEditor(const SourceEditor&) = delete;
  SourceEditor& operator=(const SourceEditor&) = delete;
  ~SourceEditor() { keep_unsaved(); }

  bool can_open() const { return available_ && !drafts_.empty(); }
  bool is_open() const { return open_ && can_open(); }
  void set_open(bool open) { focuses_ = open_ = open; }

  /// Whether it has typing to run soon, for which the window must stay awake.
  bool is_waiting() const { return typed_at_.has_value(); }

  /// Call it in every frame, open or not.
  void follow(Session& session);

  /// Takes its width from the left of `room`, and returns the rest.
  Box draw(Session& session, const Box& room);

  void save(Session& session);

 private:
  struct Draft {
    ScratchFile file;  ///< As the subject has it.
    std::string text;  ///< As it is typed, which may not compile.
    std::string sent;  ///< As the scene was last given it.
    std::string base;  ///< The original from which the typing started.
    std::string safe;  ///< As it was last written to a file.
  };

  void take_files(std::vector<ScratchFile> files);
  void follow_obstacle(const Workspace& workspace);
  Scene& scene_of(Session& session) { return stuck_ ? *stuck_ : session.scene(); }
  void run(Session& session);
  void draw_buttons(Session& session);
  void draw_text(Session& session);

  /// Returns what to tell the user.
  std::string keep_unsaved() noexcept;

  std::filesystem::path folder_;
  CompileOptions source_;
  std::shared_ptr<const LoadedCode> code_;
  std::optional<Scene>
      stuck_;  ///< It has been opened, but is not on show since it does not compile.
  std::vector<Draft> drafts_;
  std::size_t current_ = 0;
  std::optional<std::chrono::steady_clock::time_point> typed_at_;
  bool available_ = false, open_ = false, focuses_ = false, replaced_ = false;
};

}  // namespace dim3viz
