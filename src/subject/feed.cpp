#include "subject/feed.h"

#include "base/text.h"
#include "compile/written_launch.h"
#include "guess/data_sizes.h"
#include "guess/integer_roles.h"
#include "launch/coverage.h"
#include "scene/feeding.h"
#include "subject/permitted_files.h"
#include "subject/photo.h"
#include "subject/sample_photo.h"

namespace dim3viz {
namespace {

FeedData photo_feed(const std::filesystem::path& file) {
  Photo::Level photo = file.empty() ? sample_photo() : std::move(read_photo(file).levels.front());
  FeedData feed{{.name = file.empty() ? "the sample picture" : file.filename().string(),
                 .size = {photo.size, 1},
                 .pixels = std::move(photo.pixels)}};
  feed.is_grey = std::ranges::all_of(
      feed.pixels, [](std::uint32_t pixel) { return ((pixel ^ pixel >> 8U) & 0xffffU) == 0; });
  feed.value = "@" + (file.empty() ? feed.name : file.string());
  return feed;
}

FeedData volume_feed(const Source& source, Progress& progress) {
  FeedData feed{{.volume = read_source(source, progress)}};
  feed.size = feed.volume->size;
  feed.look = prepare_source(*feed.volume, source, progress);
  feed.look.voxels.reset();
  feed.look.missing = {};
  feed.name = feed.look.name;
  feed.low = feed.look.min;
  feed.high = feed.look.max;
  feed.value = "@" + (source.file.empty() ? feed.name : source.file.string());
  return feed;
}

/// Whether an argument of the source's own launch is about the data that the source has.
bool is_about_own_data(std::string_view argument, const ptx::Kernel& kernel,
                       const Binding* binding) {
  constexpr double least_size = 16;
  const auto input = std::ranges::find(kernel.inputs, setting_name(argument), &ptx::Input::name);
  if (input == kernel.inputs.end()) return false;
  if (input->kind == ptx::Input::buffer)
    return binding == nullptr || binding->find(input->name) != nullptr;
  const auto& parts = input->element.components;
  return may_be_data_size(*input) ||
         (parts.size() == 1 && parts[0].type.is_integer() &&
          role_of(input->name) == IntegerRole::unknown &&
          !name_has(input->name, {"thr", "level"}) &&
          to_number<double>(argument.substr(argument.find('=') + 1)).value_or(0) >= least_size);
}

/// The user's own, after those of the source that still hold.
std::vector<std::string> arguments_with_data(std::vector<std::string> arguments,
                                             const Compiled& compiled, const ptx::Kernel& kernel,
                                             const Binding* binding) {
  std::erase_if(arguments, [&](const std::string& each) { return !takes_argument(kernel, each); });
  for (const std::string& written : written_arguments(compiled, kernel)) {
    if (is_about_own_data(written, kernel, binding)) {
      std::erase(arguments, written);
    } else if (takes_argument(kernel, written) &&
               std::ranges::count(arguments, setting_name(written), setting_name) == 0) {
      arguments.insert(arguments.begin(), written);
    }
  }
  return arguments;
}

Dim3 usual_block(const sim::Program& program, Size3 size) {
  constexpr Dim3 blocks[] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 8}};
  Launch launch{.block = blocks[std::min(program.dimensions, std::max(rank(size), 2)) - 1]};
  // The kernel may have bounds of its own.
  for (int axis = rank(launch.block) - 1; launch.block[axis] > 1 && !can_launch(program, {launch});)
    launch.block[axis] /= 2;
  return launch.block;
}

}  // namespace

std::optional<FeedQuestion> feed_question(const Scene& scene) {
  if (!is_fed(scene)) return std::nullopt;
  FeedQuestion question{scene.kernel.feed};
  if (question.kind == Feed::photo) {
    question.picture = scene.picture;
  } else if (question.kind == Feed::volume) {
    question.source = scene.source;
    question.source.from_kernel = false;
  } else {
    question.call.arguments = file_arguments(scene.kernel.call);
    question.call.foreign = scene.kernel.call.foreign;
  }
  return question;
}

std::shared_ptr<const FeedData> load_feed(const FeedQuestion& question, Progress& progress) {
  if (question.kind != Feed::none) {
    return std::make_shared<const FeedData>(question.kind == Feed::photo
                                                ? photo_feed(question.picture)
                                                : volume_feed(question.source, progress));
  }
  require_permitted_arguments(question.call, progress);
  FeedData largest{{.size = Size3(0)}};
  for (const std::string& argument : question.call.arguments) {
    const std::filesystem::path file = file_in(argument);
    // What follows a name, such as an offset, is for `load_arguments`, and so is a complaint.
    if (std::error_code missing; !exists(file, missing)) continue;
    FeedData feed = is_photo_name(file) ? photo_feed(file) : volume_feed({.file = file}, progress);
    if (feed.count() <= largest.count()) continue;
    largest = std::move(feed);
    largest.parameter = setting_name(argument);
    largest.value = trimmed(std::string_view(argument).substr(argument.find('=') + 1));
  }
  return std::make_shared<const FeedData>(std::move(largest));
}

std::shared_ptr<const Binding> find_binding(const BindingQuestion& question, Progress& progress) {
  const LoadedCode& code = *question.code;
  const ptx::Kernel& kernel = code.kernel(question.kernel);
  const sim::Program& program = code.module->program(kernel.symbol);
  const Dim3 usual = usual_block(program, question.data->size);
  const bool is_written = launch_of(code.compiled, kernel) != nullptr;

  Launch launch{.block = question.block.value_or(usual), .shared = question.shared, .opt_in = true};
  const bool is_legal = can_launch(program, {launch});
  if (!question.block || !is_legal) {
    const Launch start = find_start({question.code, question.kernel}, progress).launch;
    launch.block = is_written || !kernel.shared.empty() ? start.block : usual;
    if (launch.shared == 0 || !is_legal)
      launch.shared =
          start.shared * ceil_div(launch.threads_per_block(), start.threads_per_block());
  }
  Binding binding =
      bind_data(code.module, kernel, question.data, launch,
                arguments_with_data(question.arguments, code.compiled, kernel, nullptr),
                code.compiled.casts_pointers, progress);
  if (question.block && !is_legal)
    binding.launch.grid = covering_grid(binding.launch.reach(), max(*question.block, 1U));
  binding.block_is_guess = !is_written && launch.block == usual;
  return std::make_shared<const Binding>(std::move(binding));
}

void take_binding(LaunchRequest& request, const RunQuestion& question, const ptx::Kernel& kernel) {
  const Binding& binding = *question.binding;
  const Compiled& compiled = question.code->compiled;
  request.data.reset();
  request.arguments = arguments_with_data(request.arguments, compiled, kernel, &binding);
  request.from_file = written_arguments(compiled, kernel);
  if (request.launch.grid == binding.launch.grid && binding.block_is_guess)
    request.launch_origin = Origin::guessed;
  binding.complete(request, question.colour);
}

}  // namespace dim3viz
