#include "display/window_memory.h"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/folders.h"
#include "base/input_file.h"
#include "base/output_file.h"

namespace dim3viz {
namespace {

std::filesystem::path memory_path() { return state_folder() / "window.json"; }

}  // namespace

void WindowMemory::add_recent(const std::filesystem::path& file) {
  std::error_code ignored;
  const std::filesystem::path whole = absolute(file, ignored).lexically_normal();
  std::erase(recent, whole);
  recent.insert(recent.begin(), whole);
  recent.resize(std::min(recent.size(), most_recent));
}

WindowMemory recall_window() try {
  const auto json = nlohmann::json::parse(read_text(memory_path(), 1, "window's settings"));
  WindowMemory memory;
  memory.size = max(glm::ivec2(json.at("width").get<int>(), json.at("height").get<int>()),
                    WindowMemory::least_size);
  memory.panel_width = json.at("panel").get<float>();
  for (const auto& file : json.at("recent") | std::views::reverse)
    memory.add_recent(file.get<std::string>());
  return memory;
} catch (const std::exception&) {
  return {};
}

WindowMemory remember_window(const std::function<void(WindowMemory&)>& change) {
  WindowMemory memory = recall_window();
  change(memory);
  try {
    const nlohmann::json json{{"width", memory.size.x},
                              {"height", memory.size.y},
                              {"panel", memory.panel_width},
                              {"recent", memory.recent}};
    create_directories(state_folder());
    OutputFile file(memory_path());
    file.write(json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
    file.commit();
  } catch (const std::exception& error) {
    fmt::print(stderr, "dim3viz: the window's size and recent files are not kept. {}\n",
               error.what());
  }
  return memory;
}

}  // namespace dim3viz
