#include "tests/support/desktop.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/text.h"
#include "export/saved_scene.h"
#include "scene/permission.h"
#include "tests/support/x11.h"
#include "views/views.h"
#include "workspace/exporting.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace dim3viz::test {

using namespace std::chrono_literals;

reproc::process start(const Words& command, const std::string& log) {
  reproc::options options;
  options.redirect.path = log.c_str();
  options.stop = {{reproc::stop::terminate, 5000ms}, {reproc::stop::kill, 5000ms}, {}};
  reproc::process process;
  if (const std::error_code error = process.start(command, options))
    throw std::system_error(error, command.front());
  return process;
}

bool eventually(const std::function<bool()>& condition) {
  for (const auto end = std::chrono::steady_clock::now() + 60s;
       std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(30ms)) {
    if (condition()) return true;
  }
  return false;
}

Desktop::Desktop() {
  unsetenv("WAYLAND_DISPLAY");
  // Keeps the last scene and saved lessons apart from the user's.
  for (const char* folder : {"XDG_STATE_HOME", "XDG_DATA_HOME"})
    setenv(folder, scratch_.path().c_str(), 1);
  // Mesa leaks when it is unloaded, both here and in the programs that we start.
  setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable();
#endif
  if (const char* given = std::getenv("DIM3VIZ_TEST_DISPLAY")) {
    setenv("DISPLAY", given, 1);
    return;
  }
  const std::string number = scratch_ / "number";
  server_ = start(
      {"sh", "-c", "exec Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1920x1200x24 3>\"$0\"",
       number},
      scratch_ / "log");
  REQUIRE(eventually([&] { return read_file(number).ends_with('\n'); }));
  setenv("DISPLAY", (":" + folded(read_file(number))).c_str(), 1);
}

Image as_the_window_exports(const Words& options) {
  const Scratch scratch;
  REQUIRE(run_headless(Words{"export", "-o", scratch / "a.json"} + options).status == 0);
  Scene scene = read_scene(scratch / "a.json");
  trust(scene);
  const auto [figure, size] =
      sized_for_export(draw(examine(scene), figure_pixels), {1920, 1080}, std::nullopt);
  return paint_on_cpu(prepare_frame(figure, size));
}

App::App(const Words& arguments, const Words& launcher)
    : process_(start(launcher + program(arguments + Words{"--pictures", pictures.path()}),
                     scratch_ / "log")) {
  const bool appeared = eventually([&] {
    window_ = folded(run({"xdotool", "search", "--onlyvisible", "--class", "dim3viz"}).out);
    return !window_.empty() && mentions(title(), ":");
  });
  REQUIRE_MESSAGE(appeared, log());
  focus();
  move_to({800, 5});
}

Outcome App::try_send(Words words) const {
  std::ranges::replace(words, std::string("%w"), window_);
  return run(Words{"xdotool"} + words);
}

void App::send(Words words) const {
  const Outcome outcome = try_send(std::move(words));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
}

void App::focus() const {
  REQUIRE(eventually([&] {
    return folded(run({"xdotool", "windowfocus", window_, "sleep", "0.2", "getwindowfocus", "-f"})
                      .out) == window_;
  }));
}

void App::move_to(glm::ivec2 point) const {
  send({"mousemove", "--window", "%w", std::to_string(point.x), std::to_string(point.y), "sleep",
        "0.1"});
}

void App::click(glm::ivec2 point, const std::string& button) const {
  move_to(point);
  send({"click", button, "sleep", "0.1"});
}

void App::press(const Words& keys) const {
  for (const std::string& key : keys) {
    send({"key", key});
    // A chord takes ImGui several frames, and a dialog that it opens takes a few more.
    REQUIRE(answers_pings(window(), 8, 60s, [] { return true; }));
  }
}

void App::type(const std::string& text) const {
  send({"type", "--", text});
  settle();
}

void App::drag(glm::ivec2 from, glm::ivec2 to) const {
  move_to(from);
  send({"mousedown", "1", "sleep", "0.1"});
  for (int step = 1; step <= 4; ++step) move_to(from + (to - from) * step / 4);
  send({"mouseup", "1"});
}

void App::enter(glm::ivec2 field, const std::string& text) const {
  click(field);
  send({"type", "--", text});
  send({"key", "Return"});
  settle();
}

void App::drop(const std::string& path) const { drop_file(window(), path, 60s); }

void App::settle() const {
  REQUIRE(eventually([&] {
    const Image before = screen();
    std::this_thread::sleep_for(700ms);
    return screen() == before;
  }));
}

std::string App::title() const { return run({"xdotool", "getwindowname", window_}).out; }

bool App::title_becomes(const std::string& part) const {
  const bool found = eventually([&] { return mentions(title(), part); });
  if (!found) MESSAGE("The title is ", title());
  return found;
}

std::string App::saved_by(const std::string& key, const std::string& ending) const {
  const std::size_t before = log().size();
  send({"key", key});
  std::string said;
  REQUIRE(eventually([&] {
    said = log().substr(before);
    return said.ends_with('\n');
  }));
  REQUIRE_MESSAGE(said.starts_with("Saved "), said);
  return said.substr(6, said.find(ending) + ending.size() - 6);
}

Image App::screenshot() const { return read_png(saved_by("s", ".png")); }

Scene App::saved_scene() const { return read_scene(saved_by("ctrl+s", ".json")); }

bool App::comes_to_show(const Figure& figure, glm::ivec2 corner, glm::ivec2 size) const {
  const Image expected = paint_on_cpu(prepare_frame(figure, size));
  return eventually([&] {
    const Image whole = screen();
    if (any(lessThan(whole.size, corner + size))) return false;
    Image part{.size = size};
    for (int i = 0; i < size.x * size.y; ++i)
      part.pixels.push_back(whole.at(corner + glm::ivec2(i % size.x, i / size.x)));
    return psnr(part, expected) > 55;
  });
}

Image App::screen() const { return capture(window()); }

bool App::running() { return process_.wait(0ms).second == std::errc::timed_out; }

int App::quit() {
  send({"key", "ctrl+q"});
  return process_.wait(60000ms).first;
}

}  // namespace dim3viz::test
