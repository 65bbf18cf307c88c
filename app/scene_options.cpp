#include "app/scene_options.h"

#include <fmt/format.h>
#include "app/commands/progress_line.h"
#include "base/text.h"
#include "export/saved_scene.h"
#include "launch/notation.h"
#include "scene/carried.h"
#include "scene/feeding.h"
#include "scene/permission.h"
#include "subject/following.h"
#include "subject/kernel_run.h"
#include "workspace/present_gpu.h"
#include "workspace/puzzle_files.h"

namespace dim3viz {
namespace {

Scene with_gpu(Scene scene, const SceneOptions& options) {
  if (!options.has("arch")) scene.gpu = present_gpu();
  if (scene.gpu) scene.arch = scene.gpu->arch;
  return scene;
}

/// A kernel that is named together with a volume or a photo is run on it.
Scene paired_scene(Scene scene, const SceneOptions& options) {
  const auto named = [&](std::initializer_list<const char*> names) {
    FieldValues values;
    for (const char* name : names) {
      if (options.has(name)) values[name] = options.values.at(name);
    }
    return values;
  };
  for (const std::string& file : options.files) {
    if (!is_kernel_file(file)) scene = scene_for_file(scene, file);
  }
  assign_all(scene, named({"volume", "picture"}), "--");
  const Scene data = scene;
  for (const std::string& file : options.files) {
    if (is_kernel_file(file)) scene = scene_for_file(scene, file);
  }
  assign_all(scene, named({"source", "example"}), "--");
  // An example may be made for the other kind of data.
  scene.source = data.source;
  scene.picture = data.picture;
  scene.camera = data.camera;
  feed_kernel(scene, needs_of(data).photo ? Feed::photo : Feed::volume);
  return scene;
}

/// What the options override: FILE's scene, or the defaults.
Scene base_scene(const SceneOptions& options) {
  if (options.lesson_page) return *options.lesson_page;
  const bool has_file = !options.files.empty();
  Scene scene = welcome_scene();
  if (options.has("grid") || options.has("block") || options.has("data"))
    scene = {.launch = {.block = {warp_size, 1, 1}}, .auto_grid = options.has("data")};
  if (names_a_pair(options)) return with_gpu(paired_scene(scene, options), options);
  if (has_file && is_scene_file(options.files.front())) return read_scene(options.files.front());
  if (has_file && (options.has("volume") || options.has("picture")))
    throw std::invalid_argument(
        "Both a file and --volume or --picture name the data. Give one of them.");
  if (has_file && (options.has("source") || options.has("example")))
    throw std::invalid_argument(
        "Both a file and --source or --example are named. Give one of them.");
  if (has_file && names_program(options.values))
    throw std::invalid_argument("Both a file and an option name the code. Give one of them.");
  if (has_file) scene = scene_for_file(scene, options.files.front());
  if (!has_file && options.has("puzzle") && !options.has("source") && !options.has("example"))
    for_option("--puzzle", [&] { show_puzzle(scene, find_puzzle(options.values.at("puzzle"))); });
  return with_gpu(scene, options);
}

FieldValues with_present_gpu(FieldValues values) {
  if (const auto gpu = values.find("gpu");
      gpu != values.end() && folded(gpu->second) == "present") {
    const auto present = present_gpu();
    if (!present)
      throw std::invalid_argument("--gpu: no NVIDIA GPU is present. Name one, such as A100.");
    gpu->second = print_gpu(*present);
  }
  return values;
}

/// An option that only one view reads chooses that view, unless something else does.
void imply_view(FieldValues& values) {
  for (const View* view : views()) {
    for (const std::string_view option : view->implied_by) {
      const auto value = values.find(option);
      if (value != values.end() && value->second != "false") values.try_emplace("view", view->name);
    }
  }
}

void require_element(const Subject& subject) {
  if (!subject.scene.element) return;
  const ArrayRef ref = subject.run->find_array(subject.scene.kernel.buffer);
  const Size3 size = subject.run->array(ref).size;
  if (all(lessThan(*subject.scene.element, size))) return;
  throw std::invalid_argument(
      fmt::format("{} has {} elements, x first. Give an element inside it, or name another array "
                  "with --buffer.",
                  subject.run->name(ref), shape(size)));
}

void refuse_contradictions(const SceneOptions& options, const Scene& scene) {
  if (options.has("raw") && scene.source.file.empty())
    throw std::invalid_argument(
        "--raw describes a file, but no file is named. Give the file's path too.");
  if (options.has("grid") && scene.auto_grid && !has_data(scene))
    throw std::invalid_argument(
        "An automatic grid covers the data, but there is no data. Give --data or --grid D.");
  if (options.has("data") && scene.data && !field_named("data").applies(scene))
    throw std::invalid_argument(
        "The volume or picture is the data, so its size cannot be set. Leave out --data.");
  if (options.has("source") && options.has("example"))
    throw std::invalid_argument("Both --source and --example name a kernel. Give one of them.");
  require_one_code(options.values, "--");
  for (const char* name : {"repeat", "swap"}) {
    if (options.has(name) && !needs_of(scene).code && !has_kernel(scene) && !has_program(scene))
      throw std::invalid_argument(
          fmt::format("--{} is about a kernel, but none is named. Give its file too.", name));
  }
  const Reference& reference = scene.kernel.reference;
  if (options.has("against") && options.has("puzzle") && !reference.puzzle.empty())
    throw std::invalid_argument("Both --against and --puzzle name a reference. Give one of them.");
  for (const char* name : {"against-kernel", "tolerance"}) {
    if (options.has(name) && reference.source.file.empty())
      throw std::invalid_argument(
          fmt::format("--{} is about a reference, but none is named. Add --against FILE.", name));
  }
  if (options.has("against") && !reference.empty() && !needs_of(scene).run)
    throw std::invalid_argument(
        "--against compares two kernels, but only one is named. Give your own kernel's file too.");
  for (const char* name : {"launch", "event", "program-arg"}) {
    if (options.has(name) && !has_program(scene))
      throw std::invalid_argument(fmt::format(
          "--{} is about a whole program, but none is named. Give a recording too.", name));
  }
  for (const char* name : {"mode", "define", "include", "std", "compile-for"}) {
    if (options.has(name) && has_program(scene) && scene.program.source.files.empty())
      throw std::invalid_argument(fmt::format(
          "--{} cannot change code that is recorded. Leave it out, or record the program again.",
          name));
  }
  const bool follows = scene.camera.focus == Focus::block || scene.camera.focus == Focus::thread;
  if (options.has("focus") && follows && !scene.selected && !needs_of(scene).element &&
      !options.log.text)
    throw std::invalid_argument(
        "--focus goes to the selected block or thread, but nothing is selected. Add --select "
        "BLOCK:THREAD.");
}

/// A view of data, asked for together with a kernel, shows that kernel's data and launch.
Scene with_kernel_data(const SceneOptions& options, const Scene& scene, Progress& progress) {
  const bool names_kernel = options.has("source") || options.has("example") ||
                            (!options.files.empty() && is_kernel_file(options.files.front()));
  if (!names_kernel || !takes_kernel_data(scene)) return scene;
  Scene traced = scene;
  traced.view = view_named("kernel");
  traced.element.reset();
  traced.beside.clear();
  const Subject subject = examine_with(traced, {}, {}, progress);
  Scene result = scene;
  result.launch = subject.scene.launch;
  result.kernel = subject.scene.kernel;
  result.data = data_of(*subject.run);
  return result;
}

}  // namespace

bool names_a_pair(const SceneOptions& options) {
  const auto count = [&](std::initializer_list<const char*> names, const auto& is_such) {
    return std::ranges::count_if(names, [&](const char* name) { return options.has(name); }) +
           std::ranges::count_if(options.files, is_such);
  };
  const std::string view = options.has("view") ? folded(options.values.at("view")) : "volume";
  return !options.lesson_page && !names_program(options.values) &&
         (view == "volume" || view == "kernel") && !options.has("feed") &&
         count({"source", "example"}, is_kernel_file) == 1 &&
         count({"volume", "picture"}, std::not_fn(is_kernel_file)) == 1 &&
         std::ranges::all_of(options.files, [](const std::string& file) {
           // A stray word is more likely a value that lacks its quotes.
           std::error_code missing;
           const std::filesystem::path path(file);
           return is_kernel_file(path) ||
                  ((path.has_extension() || exists(path, missing)) && is_data_file(path));
         });
}

Scene make_scene(const SceneOptions& options) {
  Scene scene = base_scene(options);
  note_inputs(scene);
  if (options.saved_copies) {
    use_saved_copies(scene, *options.saved_copies);
  } else if (const std::string notice = stale_copy_notice(scene);
             !notice.empty() && !options.has("source")) {
    fmt::print(stderr, "dim3viz: {}\n", notice);
  }
  FieldValues values = overrides(options);
  const bool is_pair = names_a_pair(options);
  if (options.files.empty() || is_pair) imply_view(values);
  if (options.has("tensor")) values.try_emplace("view", "tensor");
  const bool by_option = options.has("source") || options.has("example") || names_program(values);
  const bool names_code = needs_of(scene).run || has_program(scene) || by_option;
  // Options that only the kernel view reads open a program's launch in it.
  if ((has_program(scene) || names_program(values)) && !needs_of(scene).code &&
      (options.has("launch") || options.has("trace")))
    values.try_emplace("view", "kernel");
  if (names_code && values.contains("view") && folded(values["view"]) == "volume" &&
      !options.has("volume") && scene.kernel.feed == Feed::none) {
    scene.source = {.from_kernel = true};
  }
  for (const char* name : {"volume", "picture", "source", "example"}) {
    if (is_pair) values.erase(name);
  }
  if (options.files.empty() && !names_code && values.contains("view") && !options.has("grid") &&
      !options.has("block") && !options.has("data")) {
    assign_all(scene, {{"view", values["view"]}}, "--");
    use_sample_launch(scene);
  }
  assign_all(scene, values, "--");
  const bool from_scene =
      !is_pair && !options.files.empty() && is_scene_file(options.files.front());
  if (is_fed(scene) && !options.has("grid") && !from_scene && !options.lesson_page)
    scene.auto_grid = true;
  note_inputs(scene);
  refuse_contradictions(options, scene);
  // What the user names needs no permission.
  if ((needs_of(scene).code || has_kernel(scene) || names_code) &&
      (by_option || (!from_scene && !options.lesson_page)))
    scene.kernel.trusted = true;
  if (options.trust) trust(scene);
  options.log.apply(scene, values);
  return scene;
}

FieldValues overrides(const SceneOptions& options) { return with_present_gpu(options.values); }

void require_selection(const SceneOptions& options, const Subject& subject) {
  const Scene& scene = subject.scene;
  if (options.has("select") && scene.selected && subject.drawn == Subject::Drawn::as_asked)
    for_option("--select", [&] { require_thread(subject.launch, *scene.selected); });
}

void require_granted(const SceneOptions& options, const Subject& subject) {
  require_selection(options, subject);
  if (options.has("measure") && subject.timeline && !subject.timeline->failure.empty())
    throw std::invalid_argument("--measure: " + subject.timeline->failure +
                                ". Leave it out to see the model.");
  if (options.has("on-gpu") && subject.timing && !subject.timing->failure.empty())
    throw std::invalid_argument(
        fmt::format("--on-gpu: the kernel did not run on a GPU, because {}. Leave out --on-gpu: "
                    "the figure can be drawn without it.",
                    subject.timing->failure));
  if (options.has("element") && subject.run && !subject.run->records.empty())
    for_option("--element", [&] { require_element(subject); });
}

Subject load_subject(const SceneOptions& options, const Scene& scene) {
  Progress progress;
  const ProgressLine line(progress);
  Subject subject =
      examine_with(with_kernel_data(options, scene, progress), {}, present_hardware(), progress);
  require_granted(options, subject);
  return subject;
}

}  // namespace dim3viz
