#pragma once

#include <functional>
#include <reproc++/reproc.hpp>

#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/process.h"

namespace dim3viz::test {

/// Starts a process that is ended when the object goes.
reproc::process start(const Words& command, const std::string& log);

/// Polls for up to a minute.
bool eventually(const std::function<bool()>& condition);

/// Points DISPLAY at an X server of our own, or at $DIM3VIZ_TEST_DISPLAY, which can have a GPU
/// behind it.
class Desktop {
 public:
  Desktop();

 private:
  Scratch scratch_;
  reproc::process server_;
};

/// Where the figure is in a window of 1280 x 720.
inline constexpr glm::ivec2 figure_corner{320, 58}, figure_pixels{960, 636};

/// What the window exports when it shows what these options of `export` describe.
Image as_the_window_exports(const Words& options);

/// The real program in a real window, 1280 x 720, driven by X events.
class App {
 public:
  /// `launcher` goes before the program, and must become it, as `env` does.
  explicit App(const Words& arguments = {}, const Words& launcher = {});

  /// Runs xdotool. "%w" stands for the window.
  void send(Words words) const;
  Outcome try_send(Words words) const;
  /// Waits until the window is on show and has the keyboard.
  void focus() const;
  void move_to(glm::ivec2 point) const;
  void click(glm::ivec2 point, const std::string& button = "1") const;
  /// One after another, each once the window has answered the last.
  void press(const Words& keys) const;
  void type(const std::string& text) const;
  void drag(glm::ivec2 from, glm::ivec2 to) const;
  void enter(glm::ivec2 field, const std::string& text) const;

  /// Drops a file on the window, as a file manager would.
  void drop(const std::string& path) const;

  /// Waits until what the window shows has stopped changing.
  void settle() const;

  std::string title() const;
  bool title_becomes(const std::string& part) const;

  /// Presses S, and returns the picture once the program has said where it is.
  Image screenshot() const;

  /// Presses Ctrl+S, and returns the scene that was saved.
  Scene saved_scene() const;

  /// Waits until this part of the window is that figure, fully refined.
  bool comes_to_show(const Figure& figure, glm::ivec2 corner, glm::ivec2 size) const;

  /// What is on the screen in the window.
  Image screen() const;

  /// Presses Ctrl+Q, and returns the exit status.
  int quit();

  unsigned long window() const { return std::stoul(window_); }
  int id() { return process_.pid().first; }
  bool running();

  /// All that it has printed.
  std::string log() const { return read_file(scratch_ / "log"); }

  Scratch pictures;

 private:
  std::string saved_by(const std::string& key, const std::string& ending) const;

  Scratch scratch_;
  reproc::process process_;
  std::string window_;
};

}  // namespace dim3viz::test
