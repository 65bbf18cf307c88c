#include "scene/feeding.h"

#include <algorithm>

#include "base/text.h"
#include "scene/fields.h"

namespace dim3viz {
namespace {

struct FedExample {
  std::string_view name;
  Feed feed = Feed::volume;
  Builtin builtin = Builtin::seeds;
  FieldValues settings;
  FieldValues look;  ///< For its own data only.
};

const std::vector<FedExample>& fed_examples() {
  static const std::vector<FedExample> all{
      {"heat", Feed::volume, Builtin::seeds, {{"repeat", "100"}}, {{"window", "0.35,0.5"}}},
      {"wave",
       Feed::volume,
       Builtin::seeds,
       {{"repeat", "120"}, {"swap", "before,now,next"}},
       {{"window", "0.2,0.28"}}},
      {"reaction",
       Feed::volume,
       Builtin::seeds,
       {{"repeat", "600"}, {"swap", "v,next_v\nused,next_used"}},
       {{"window", "0.28,0.26"}}},
      {"life", Feed::volume, Builtin::seeds, {{"repeat", "60"}}, {{"window", "0.7,0.6"}}},
      {"blur", Feed::photo, {}, {{"repeat", "20"}}},
      {"edges", Feed::photo}};
  return all;
}

/// The kind of data that the scene shows, or runs its kernel on.
Feed data_on_show(const Scene& scene) {
  const Needs needs = needs_of(scene);
  if (needs.run) return scene.kernel.feed;
  if (needs.volume) return Feed::volume;
  return needs.photo ? Feed::photo : Feed::none;
}

}  // namespace

std::vector<std::string> file_arguments(const KernelCall& call) {
  std::vector<std::string> found = call.arguments;
  std::erase_if(found, [](const std::string& argument) { return file_in(argument).empty(); });
  return found;
}

std::filesystem::path file_in(std::string_view argument) {
  const std::string_view value = trimmed(argument.substr(argument.find('=') + 1));
  return value.starts_with('@') ? trimmed(value.substr(1)) : "";
}

bool is_photo_name(const std::filesystem::path& file) {
  const std::string extension = folded(file.extension().string());
  return extension == ".jpg" || extension == ".jpeg" || extension == ".png";
}

bool is_fed(const Scene& scene) {
  const KernelSettings& kernel = scene.kernel;
  return scene.program.launch == 0 && scene.program.source.recording.empty() &&
         (kernel.feed != Feed::none || (!scene.data && !file_arguments(kernel.call).empty()));
}

bool is_fed_photo(const Scene& scene) {
  if (scene.kernel.feed != Feed::none) return scene.kernel.feed == Feed::photo;
  return is_fed(scene) &&
         std::ranges::any_of(file_arguments(scene.kernel.call), is_photo_name, file_in);
}

bool plays_steps(const Scene& scene) {
  const Needs needs = needs_of(scene);
  const bool repeats = scene.kernel.call.steps() > 1;
  if (needs.volume) return needs.run && (repeats || is_fed(scene));
  return needs.run && repeats && scene.kernel.figure == KernelFigure::buffers &&
         scene.kernel.variable.empty();
}

void feed_kernel(Scene& scene, Feed feed) {
  KernelSettings& kernel = scene.kernel;
  // A volume has millions of voxels, and a debug build's times would mean nothing.
  if (kernel.feed == Feed::none) kernel.source.mode = Mode::optimised;
  kernel.feed = feed;
  kernel.own_launch = true;
  kernel.buffer.clear();
  kernel.step.reset();
  std::erase_if(kernel.call.arguments,
                [](const std::string& each) { return !file_in(each).empty(); });
  scene.view = view_named("volume");
  scene.source.from_kernel = true;
  scene.launch.block = feed == Feed::photo ? Dim3(16, 16, 1) : Dim3(8);
  scene.auto_grid = true;
  scene.data.reset();
  scene.selected.reset();
  scene.element.reset();
  scene.beside.clear();
  scene.time = 1;
}

void feed_example(Scene& scene, const Scene& before) {
  const CompileOptions& source = scene.kernel.source;
  const auto example = std::ranges::find_if(fed_examples(), [&](const FedExample& each) {
    return source.example == each.name || source.example == std::string(each.name) + ".cu";
  });
  if (!source.file.empty() || example == fed_examples().end()) return;
  const bool keeps =
      data_on_show(before) == example->feed &&
      (example->feed == Feed::photo || !needs_of(before).run || !before.source.file.empty());
  if (keeps) {
    scene.camera = before.camera;
  } else if (example->feed == Feed::photo) {
    scene.picture.clear();
  } else {
    show_volume(scene, {.builtin = example->builtin});
  }
  feed_kernel(scene, example->feed);
  assign_all(scene, example->settings, "");
  if (scene.source.file.empty() && scene.source.builtin == example->builtin)
    assign_all(scene, example->look, "");
}

std::vector<std::string> examples_for(Feed feed) {
  std::vector<std::string> names;
  for (const FedExample& example : fed_examples()) {
    if (example.feed == feed) names.emplace_back(example.name);
  }
  return names;
}

void pair_with_shown(Scene& opened, const Scene& shown) {
  if (opened.kernel.feed != Feed::none && needs_of(opened).run) return;
  if (has_program(opened)) return;
  if (needs_of(opened).run) {
    const Feed feed = data_on_show(shown);
    if (feed == Feed::none || (feed == Feed::volume ? shown.source.file : shown.picture).empty())
      return;
    feed_kernel(opened, feed);
    if (needs_of(shown).volume) opened.camera = shown.camera;
    return;
  }
  const Feed feed = data_on_show(opened);
  const bool suits = !shown.kernel.source.file.empty() || shown.kernel.feed == feed;
  if (feed != Feed::none && needs_of(shown).run && suits && shown.kernel.reference.puzzle.empty())
    return feed_kernel(opened, feed);
  opened.kernel.feed = Feed::none;
}

void close_kernel(Scene& scene) {
  const Feed feed = std::exchange(scene.kernel, {.carry = scene.kernel.carry}).feed;
  scene.source.from_kernel = false;
  scene.element.reset();
  scene.view = view_named("volume");
  if (feed == Feed::photo) show_picture(scene, scene.picture);
}

void close_feed(Scene& scene) {
  KernelSettings& kernel = scene.kernel;
  kernel.feed = Feed::none;
  kernel.call = {.name = kernel.call.name};
  kernel.own_launch = true;
  kernel.step.reset();
  scene.source.from_kernel = false;
  scene.view = view_named("kernel");
  scene.element.reset();
  scene.camera = {};
}

}  // namespace dim3viz
