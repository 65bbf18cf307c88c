#include "scene/permission.h"

#include <algorithm>

#include "scene/beside.h"

namespace dim3viz {

void mark_as_foreign(Scene& scene, const std::filesystem::path& folder) {
  if (!scene.source.file.empty()) scene.source.scene_folder = folder;
  if (has_program(scene) && scene.program.source.example.empty())
    scene.program.source.scene_folder = folder;
  std::vector<std::string> arguments = scene.kernel.call.arguments;
  if (scene.beside.contains("arg"))
    std::ranges::copy(beside_scene(scene).kernel.call.arguments, back_inserter(arguments));
  std::erase_if(arguments,
                [](const std::string& text) { return text.find('@') == std::string::npos; });
  if (!arguments.empty() || !scene.kernel.source.file.empty() ||
      !scene.kernel.reference.source.file.empty())
    scene.kernel.call.foreign = {folder, std::move(arguments)};
}

void trust(Scene& scene) {
  scene.kernel.trusted = true;
  scene.kernel.call.foreign = {};
  scene.source.scene_folder.clear();
  scene.program.source.scene_folder.clear();
}

void share_permission(const Scene& allowed, Scene& other) {
  const KernelSettings& kernel = allowed.kernel;
  if (kernel.trusted && kernel.source == other.kernel.source &&
      kernel.reference == other.kernel.reference)
    other.kernel.trusted = true;
  if (allowed.source.scene_folder.empty() && allowed.source.file == other.source.file)
    other.source.scene_folder.clear();
  ProgramSource program = other.program.source;
  program.scene_folder.clear();
  if (program == allowed.program.source) other.program.source = program;
  std::erase_if(other.kernel.call.foreign.arguments, [&](const std::string& argument) {
    return std::ranges::count(kernel.call.arguments, argument) > 0 &&
           std::ranges::count(kernel.call.foreign.arguments, argument) == 0;
  });
}

}  // namespace dim3viz
