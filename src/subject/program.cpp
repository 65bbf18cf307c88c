#include "subject/program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "assets/programs.h"
#include "base/text.h"
#include "compile/user_files.h"
#include "profile/open.h"
#include "recording/file.h"
#include "subject/permitted_files.h"

namespace dim3viz {
namespace {

Recording example_recording(const std::string& name) {
  const std::span all = embedded::programs();
  if (all.empty())
    throw std::invalid_argument("This build has no example programs. Build dim3viz with CUDA 13.");
  const auto found = std::ranges::find(all, name, &embedded::ExampleProgram::name);
  if (found != all.end()) return decode_recording(found->recording);
  throw std::invalid_argument(
      fmt::format("There is no example program {}. Use one of {}.", excerpt(name),
                  fmt::join(all | std::views::transform(&embedded::ExampleProgram::name), ", ")));
}

Recording sources_alone(const ProgramSource& source) {
  Recording recording{.files = source.files, .arguments = source.arguments};
  recording.has_run = false;
  for (const std::string& file : source.files) {
    require_permitted_source(file, source.scene_folder);
    recording.sources[file] = cu::read_text(file);
  }
  return recording;
}

}  // namespace

std::shared_ptr<const Recording> load_program(const ProgramSource& source, Progress& progress) {
  if (!source.recording.empty())
    return std::make_shared<const Recording>(open_recording(source.recording, progress));
  return std::make_shared<const Recording>(
      source.example.empty() ? sources_alone(source) : example_recording(source.example));
}

bool choose_view_of(const Recording& recording, Scene& scene) {
  if (!has_only_times(recording) || scene.view->name != "program") return false;
  switch_view(scene, view_named("timeline"));
  return true;
}

ProgramSource sample_program() { return {.example = embedded::programs().empty() ? "" : "add"}; }

std::vector<unsigned> launch_events(const Recording& recording) {
  std::vector<unsigned> places;
  for (unsigned i = 0; i < recording.events.size(); ++i) {
    if (recording.events[i].launched) places.push_back(i);
  }
  return places;
}

FieldValues open_launch(const Recording& recording, unsigned event, bool as_volume) {
  const auto& launched = recording.events.at(event).launched;
  if (!launched || !launched->before) return {};
  const std::vector<unsigned> places = launch_events(recording);
  FieldValues values{
      {"view", as_volume ? "volume" : "kernel"},
      {"launch", std::to_string(std::ranges::lower_bound(places, event) - places.begin() + 1)}};
  if (as_volume) values["from-kernel"] = "true";
  return values;
}

}  // namespace dim3viz
