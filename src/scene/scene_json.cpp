#include "scene/scene_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include <ranges>
#include "base/text.h"
#include "scene/carried.h"
#include "scene/fields.h"
#include "scene/json_text.h"

namespace dim3viz {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* version_key = "dim3viz";
constexpr const char* file_key = "file";
constexpr const char* picture_key = "picture";

Json value_of(const Field& field, Scene& scene) {
  if (const auto* toggle = std::get_if<Toggle>(&field.kind)) return toggle->value(scene);
  if (const auto* range = std::get_if<Range>(&field.kind)) return range->value(scene);
  if (const auto* whole = std::get_if<Whole>(&field.kind)) return whole->value(scene);
  std::string text = value_text(field, scene);
  const auto* typed = std::get_if<Typed>(&field.kind);
  if (typed == nullptr || !typed->is_list || field.name == "callout") return text;
  Json items = Json::array();
  for (const auto line : std::views::split(text, '\n'))
    items.push_back(std::string(line.begin(), line.end()));
  return items;
}

/// Applies `change` to each path that the scene's kernel names.
template <class Change>
void change_kernel_paths(KernelSettings& kernel, const Change& change) {
  if (!kernel.source.file.empty()) kernel.source.file = change(kernel.source.file);
  if (auto& file = kernel.reference.source.file; !file.empty()) file = change(file);
  for (std::string& folder : kernel.source.include_folders) folder = change(folder);
  for (std::string& argument : kernel.call.arguments) {
    const std::size_t value = argument.find_first_not_of(" \t", argument.find('=') + 1);
    if (value != std::string::npos && argument[value] == '@')
      argument = argument.substr(0, value + 1) + change(trimmed(argument.substr(value + 1)));
  }
}

template <class Change>
void change_program_paths(ProgramSource& source, const Change& change) {
  for (std::string& file : source.files) file = change(file);
  if (!source.recording.empty()) source.recording = change(source.recording);
}

/// Leaves only the key that names the scene's code, and none for what a recording is yet to settle.
void erase_unstated(Json& object, const Scene& scene) {
  const auto erase_if = [&](bool unstated, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (unstated) object.erase(key);
    }
  };
  const ProgramSource& source = scene.program.source;
  const ProgramSettings::Open& open = scene.program.open;
  erase_if(has_program(scene) || scene.kernel.source.file.empty(), {"source"});
  erase_if(has_program(scene) || !scene.kernel.source.file.empty(), {"example"});
  erase_if(source.files.empty(), {"program"});
  erase_if(source.arguments.empty(), {"program-arg"});
  erase_if(source.recording.empty(), {"recording"});
  erase_if(source.example.empty(), {"example-program"});
  erase_if(!has_program(scene), {"event", "launch"});
  // Until a program has run, its file may have given the launch.
  const bool from_file = !source.files.empty() && needs_of(scene).code && !scene.kernel.own_launch;
  erase_if(open.grid && !from_file, {"grid"});
  erase_if(open.block && !from_file, {"block"});
  erase_if(open.shared && !from_file, {"shared"});
  erase_if(open.gpu, {"arch", "gpu"});
}

/// As it would be typed after the flag.
std::string text_of(const std::string& key, const Json& value) {
  if (value.is_string()) return value;
  // This also turns the 4.0 that some tools write back into 4.
  if (value.is_number_float()) return fmt::to_string(value.get<double>());
  if (value.is_number() || value.is_boolean()) return value.dump();
  if (value.is_array() && !value.empty() && std::ranges::all_of(value, &Json::is_string))
    return fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), "\n"));
  if (value.is_array() && std::ranges::all_of(value, &Json::is_number)) {
    const std::string list = value.dump();
    return list.substr(1, list.size() - 2);
  }
  throw std::invalid_argument(
      fmt::format("\"{}\" must be text, a number, true, false or a list of numbers.", key));
}

}  // namespace

std::string scene_to_json(Scene scene, const std::filesystem::path& folder) {
  const Feed feed = scene.kernel.feed;
  const bool shows_volume =
      needs_of(scene).volume ? feed != Feed::photo || !needs_of(scene).run : feed == Feed::volume;
  const bool from_file = shows_volume && !scene.source.file.empty();
  scene.auto_grid = scene.auto_grid && has_data(scene);

  Json object{{version_key, scene_version}};
  const auto relative = [&](const std::filesystem::path& file) {
    return proximate(absolute(file), absolute(folder / ".")).generic_string();
  };
  const Json carried = carried_keys(scene);
  if (from_file) object[file_key] = relative(scene.source.file);
  change_kernel_paths(scene.kernel, relative);
  change_program_paths(scene.program.source, relative);
  for (const Field& field : fields()) object[field.name] = value_of(field, scene);
  erase_unstated(object, scene);
  object[picture_key] = (needs_of(scene).photo || (feed == Feed::photo && !scene.picture.empty()))
                            ? relative(scene.picture)
                            : "";
  if (!shows_volume || from_file) object.erase("volume");
  if (!from_file || !scene.source.raw) object.erase("raw");
  object.update(carried);
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Scene scene_from_json(std::string_view text, const std::filesystem::path& folder) {
  Json object = parse_json(text, 3);
  check_version(object, version_key, "scene", scene_version);
  object.erase(version_key);
  const Json carried = extract_carried(object);

  Scene scene;
  FieldValues values;
  for (const auto& [key, value] : object.items()) {
    if (key == file_key) {
      show_volume(scene, {.file = folder / text_of(key, value)});
    } else if (std::ranges::count(fields(), key, &Field::name) > 0) {
      values[key] = text_of(key, value);
    } else {
      throw std::invalid_argument(fmt::format(
          "\"{:.60}\" is not a setting. The keys are the options in --help, without their dashes.",
          key));
    }
  }
  if (object.contains(file_key) && object.contains("volume")) {
    throw std::invalid_argument(R"(both "file" and "volume" name a volume. Keep one of them.)");
  }
  if (object.contains("source") && object.contains("example"))
    throw std::invalid_argument(R"(both "source" and "example" name a kernel. Keep one of them.)");
  require_one_code(values, "");
  assign_all(scene, values, "");
  const auto within = [&](const std::filesystem::path& path) { return (folder / path).string(); };
  change_kernel_paths(scene.kernel, within);
  change_program_paths(scene.program.source, within);
  if (!scene.picture.empty()) scene.picture = folder / scene.picture;
  read_carried(carried, scene);
  return scene;
}

}  // namespace dim3viz
