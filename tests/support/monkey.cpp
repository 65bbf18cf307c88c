#include "tests/support/monkey.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "tests/support/x11.h"

namespace dim3viz::test {
namespace {

using namespace std::chrono_literals;

// Everything but Ctrl+Q. Those that move a lecture on come more often.
constexpr auto keys = std::to_array<const char*>(
    {"Next",       "Next",        "Next",     "Prior",  "Escape", "Escape", "Escape",
     "Return",     "Return",      "Tab",      "Left",   "Right",  "Up",     "Down",
     "shift+Left", "shift+Right", "equal",    "minus",  "space",  "Home",   "End",
     "BackSpace",  "Delete",      "question", "a",      "b",      "c",      "e",
     "f",          "l",           "o",        "p",      "s",      "t",      "ctrl+a",
     "ctrl+c",     "ctrl+s",      "ctrl+v",   "ctrl+y", "ctrl+z", "comma",  "shift+comma",
     "period",     "n",           "F1",       "F2",     "F4",     "ctrl+e", "ctrl+shift+s",
     "ctrl+4"});

// None has a slash, a tilde or an at sign, so no path that is typed leads out of the folder.
constexpr auto texts = std::to_array<const char*>(
    {"0", "1", "7", "32", "1025", "65536", "4294967295", "-1", "0.5", "1e99", "16,16", "8x8x4",
     "auto", "none", "x = threadIdx.y", "{{warps}}", "%n##", "8,8,8:uint8",
     "block: [1,0,0], thread: [95,0,0]"});

template <class List>
std::string any_of(const List& list, Random& random) {
  return list.at(random.between(0, static_cast<unsigned>(list.size()) - 1));
}

/// Good and bad files of each kind.
Words set_up_files(const Scratch& home) {
  std::string voxels;
  for (int i = 0; i < 4096; ++i) voxels += static_cast<char>(i * 7 % 251);
  return {home.write("cube_16x16x16_uint8.raw", voxels),
          home.write("plain.bin", voxels),
          home.write("broken.nii", "not a volume"),
          home.write("broken.json", "{"),
          home.write("broken.lesson", R"({"lesson": 1})"),
          home.write("fill.cu", "__global__ void fill(int* a) { a[threadIdx.x] = 1; }\n"),
          home.write("huge.json",
                     R"({"dim3viz": 2, "grid": [2147483647, 65535, 65535], "block": 1024})"),
          home.write("own.lesson", R"({"lesson": 1, "steps": [
            {"predict": "How many?", "scene": {"block": 48, "caption": "{{warps}}"}},
            {"scene": {"file": "cube_16x16x16_uint8.raw"}}, {"scene": {"file": "gone.nii"}}]})")};
}

Words living_in(const Scratch& home) {
  Words words{"env", "--chdir", home.path()};
  for (const char* name : {"HOME", "TMPDIR", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"})
    words.push_back(fmt::format("{}={}", name, home.path().string()));
  // Memory that has been freed must not count as growth, whichever allocator holds it.
  return words +
         Words{"MALLOC_ARENA_MAX=1", "MALLOC_MMAP_THRESHOLD_=131072",
               "MALLOC_TRIM_THRESHOLD_=131072",
               "ASAN_OPTIONS=quarantine_size_mb=32:allocator_release_to_os_interval_ms=500"};
}

Words move_to(glm::ivec2 point) {
  return {"mousemove", "--window", "%w", std::to_string(point.x), std::to_string(point.y)};
}

}  // namespace

Monkey::Monkey(unsigned seed)
    : random_(seed),
      files_(set_up_files(home_)),
      app_({"--stay-in", home_.path()}, living_in(home_)) {}

/// As often among the controls, at the left or along the bottom, as anywhere.
glm::ivec2 Monkey::somewhere(glm::ivec2 window) {
  const unsigned part = random_.between(0, 5);
  const glm::dvec2 at(random_.real(0, part < 2 ? 0.25 : 1), random_.real(part == 2 ? 0.7 : 0, 1));
  return at * glm::dvec2(window);
}

Words Monkey::next_event(glm::ivec2 window) {
  const unsigned kind = random_.between(0, 99);
  if (kind < 36) return {"key", any_of(keys, random_)};
  if (kind < 42) return {"type", "--delay", "1", "--args", "1", "--", any_of(texts, random_)};
  Words there = move_to(somewhere(window));
  if (kind < 72) return there + Words{"click", "--delay", "1", "1"};
  if (kind < 76) return there + Words{"click", "--repeat", "2", "--delay", "1", "1"};
  if (kind < 86) return there + Words{"click", "--delay", "1", random_.chance() ? "4" : "5"};
  if (kind < 96) {
    const std::string button = kind < 94 ? "1" : "3";
    return there + Words{"mousedown", button} + move_to(somewhere(window)) +
           Words{"mouseup", button};
  }
  if (kind < 99) return there;
  return {"windowsize", "%w", std::to_string(random_.between(640, 1280)),
          std::to_string(random_.between(400, 720))};
}

std::string Monkey::send(const Words& events, unsigned frames, std::chrono::milliseconds patience) {
  const bool sent = app_.try_send(Words{"windowfocus", "%w"} + events).status == 0;
  if (answers_pings(app_.window(), frames, patience, [&] { return app_.running(); }) && sent)
    return "";
  const std::string log = app_.log();
  return fmt::format("The program {} by event {}. The last were:\n{}\nIt printed:\n{}",
                     app_.running() ? "hung" : "crashed", sent_, fmt::join(recent_, "\n"),
                     log.substr(log.size() - std::min<std::size_t>(log.size(), 8000)));
}

std::string Monkey::play(unsigned events, std::chrono::milliseconds patience) {
  constexpr unsigned batch = 5, remembered = 30;
  for (const unsigned end = sent_ + events; sent_ < end;) {
    if (random_.between(0, 11) == 0) {
      recent_.push_back("drop " + any_of(files_, random_));
      drop_file(app_.window(), recent_.back().substr(5), patience);
    }
    const glm::ivec2 window = size_of_window(app_.window());
    Words words;
    for (unsigned i = 0; i < batch && sent_ < end; ++i, ++sent_) {
      const Words event = next_event(window);
      words = words + event;
      recent_.push_back(fmt::to_string(fmt::join(event, " ")));
    }
    if (recent_.size() > remembered) recent_.erase(recent_.begin(), recent_.end() - remembered);
    // ImGui takes a press and its release in two frames.
    if (std::string trouble = send(words, 2 * batch, patience); !trouble.empty()) return trouble;
  }
  return "";
}

double Monkey::resting_memory() {
  for (int i = 0; i < 6; ++i) send({"key", "Escape"}, 4, 60s);
  send({"key", "Home", "windowsize", "%w", "1280", "720"}, 4, 60s);
  app_.settle();
  const std::string status = read_file(fmt::format("/proc/{}/status", app_.id()));
  return std::stod(status.substr(status.find("RssAnon:") + 8)) / 1024;
}

}  // namespace dim3viz::test
