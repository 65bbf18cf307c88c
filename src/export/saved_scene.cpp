#include "export/saved_scene.h"

#include <fmt/format.h>

#include "base/input_file.h"
#include "base/inputs.h"
#include "base/text.h"
#include "compile/source_kind.h"
#include "export/format.h"
#include "export/html_file.h"
#include "export/png_file.h"
#include "export/svg_file.h"
#include "profile/open.h"
#include "profile/pytorch.h"
#include "scene/another_file.h"
#include "scene/permission.h"
#include "scene/scene_json.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

std::string scene_text_in(const fs::path& path, std::optional<Format> format) {
  if (format == Format::png) return read_png_scene(open_input(path).get());
  if (format == Format::svg) return read_svg_scene(read_text(path, 256, "scene"));
  if (format == Format::html) return read_enclosed(path, Enclosed::scene);
  return read_text(path, 1, "scene");
}

/// Empty for a picture that carries none.
std::optional<Scene> scene_in(const fs::path& path) try {
  const auto format = format_of(path);
  const std::string text = scene_text_in(path, format);
  if (text.empty() && format != Format::json) return std::nullopt;
  // A link's paths are relative to where it leads, since that is where it was written.
  const fs::path folder = canonical(path).parent_path();
  Scene scene = scene_from_json(text, folder);
  mark_as_foreign(scene, folder);
  return scene;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
}

}  // namespace

bool is_scene_file(const fs::path& path) {
  const auto format = format_of(path);
  return format && (format != Format::json || !is_pytorch_trace(path));
}

bool is_kernel_file(const fs::path& path) { return source_kind(path) != SourceKind::none; }

bool is_data_file(const fs::path& path) {
  if (format_of(path) == Format::png) return !scene_in(path);
  return !is_scene_file(path) && !is_kernel_file(path) && !holds_recording(path) &&
         folded(path.extension().string()) != ".lesson";
}

Scene read_scene(const fs::path& path) {
  const auto format = format_of(path);
  if (format == Format::pdf || format == Format::gif)
    throw std::invalid_argument(
        fmt::format("Cannot open {}: a PDF or GIF carries no scene. Open the PNG, SVG or JSON.",
                    path.string()));
  if (const auto scene = scene_in(path)) return *scene;
  throw std::invalid_argument(fmt::format(
      "Cannot open {}: this picture carries no scene. Editors and slide programs can strip it: use "
      "the file that dim3viz wrote.{}",
      path.string(),
      format == Format::png ? " To lay a launch over its pixels, give it with --picture." : ""));
}

Scene scene_for_file(Scene current, const fs::path& path) {
  forget_words(current);
  const std::string extension = folded(path.extension().string());
  if (extension == ".jpg" || extension == ".jpeg" || (extension == ".png" && !scene_in(path))) {
    show_picture(current, path);
  } else if (holds_recording(path)) {
    show_program(current, {.recording = path});
    current.kernel.trusted = true;
  } else if (is_kernel_file(path)) {
    show_kernel(current, {.file = path});
    current.kernel.trusted = true;
    current.launch.shared = current.launch.regs = 0;
  } else if (is_scene_file(path)) {
    current = read_scene(path);
  } else {
    show_volume(current, {.file = path});
  }
  return current;
}

void write_scene(const Scene& scene, OutputFile& file) {
  file.write(scene_to_json(scene, file.folder()));
}

void note_inputs(const Scene& scene) {
  for (const fs::path& file : {scene.source.file, scene.picture, scene.kernel.source.file,
                               scene.kernel.reference.source.file, scene.program.source.recording})
    note_input(file);
  for (const std::string& file : scene.program.source.files) note_input(file);
  for (const std::string_view argument : scene.kernel.call.arguments) {
    if (const std::size_t at = argument.find('@'); at != std::string_view::npos)
      note_input(trimmed(argument.substr(at + 1)));
  }
}

}  // namespace dim3viz
