#include "export/saved_scene.h"

#include <fmt/format.h>

#include <cerrno>

#include "export/png_file.h"
#include "launch/notation.h"
#include "scene/scene_json.h"

namespace dim3viz {
namespace {

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return folded(path.extension().string()) == extension;
}

std::string read_text(std::FILE* file) {
  constexpr std::size_t longest = std::size_t{1} << 20U;
  std::string text(longest + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file));
  if (text.size() > longest)
    throw std::invalid_argument("it is over 1 MiB, so it is not a scene. Name another file.");
  return text;
}

}  // namespace

bool is_scene_file(const std::filesystem::path& path) {
  return has_extension(path, ".json") || has_extension(path, ".png");
}

Scene read_scene(const std::filesystem::path& path) {
  try {
    if (std::error_code ignored; exists(path, ignored) && !is_regular_file(path, ignored)) {
      throw std::invalid_argument("it is a folder or a device. Name a file.");
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                               std::fclose);
    if (!file)
      throw std::invalid_argument(std::generic_category().message(errno) + ". Check the path.");
    const std::string text =
        has_extension(path, ".png") ? read_png_scene(file.get()) : read_text(file.get());
    // A link's paths are relative to where it leads, since that is where it was written.
    return scene_from_json(text, canonical(path).parent_path());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
  }
}

void write_scene(const Scene& scene, OutputFile& file) {
  if (std::fputs(scene_to_json(scene, file.folder()).c_str(), file.stream()) < 0) file.fail();
}

}  // namespace dim3viz
