#include "subject/following.h"

#include "base/numbers.h"
#include "base/text.h"
#include "compile/written_launch.h"
#include "subject/kernel_run.h"

namespace dim3viz {
namespace {

std::string_view without_template_arguments(std::string_view name) {
  return name.substr(0, name.find('<'));
}

/// Those that the user has left as the file had them become what the file has now.
void follow_arguments(std::vector<std::string>& arguments, const std::vector<std::string>& before,
                      const std::vector<std::string>& after, const ptx::Kernel& kernel) {
  std::erase_if(arguments, [&](const std::string& each) {
    return std::ranges::count(before, each) > 0 && std::ranges::count(after, each) == 0;
  });
  for (const std::string& each : after | std::views::reverse) {
    if (takes_argument(kernel, each) && std::ranges::count(before, each) == 0 &&
        std::ranges::count(arguments, setting_name(each), setting_name) == 0)
      arguments.insert(arguments.begin(), each);
  }
}

}  // namespace

void follow_code(Scene& scene, const Subject& shown, const LoadedCode& code) {
  const Compiled& old_file = shown.code->compiled;
  const ptx::Kernel &was = shown.code->kernel(shown.scene.kernel.call.name),
                    &kernel = code.kernel(scene.kernel.call.name);
  const WrittenLaunch *before = launch_of(old_file, was), *after = launch_of(code.compiled, kernel);
  const bool is_other =
      without_template_arguments(was.name) != without_template_arguments(kernel.name);
  std::vector<std::string>& arguments = scene.kernel.call.arguments;
  Launch& launch = scene.launch;
  if (after == nullptr || before == nullptr || is_other) {
    // With no launch in the file, only one that the user has not chosen is found anew.
    if (after == nullptr && !shown.launch_is_guess && !(is_other && before != nullptr)) return;
    follow_arguments(arguments, written_arguments(old_file, was), {}, kernel);
    scene.kernel.own_launch = true;
    launch.shared = 0;
    return;
  }
  follow_arguments(arguments, written_arguments(old_file, was),
                   written_arguments(code.compiled, kernel), kernel);
  const Launch &from = before->launch, &to = after->launch;
  if (from.shared != to.shared) launch.shared = to.shared;
  if (launch.grid == from.grid && launch.block == from.block && after->whole) {
    launch.grid = to.grid;
  } else if (from.block != to.block) {
    // The user's own launch goes on covering what it did.
    for (int axis = 0; axis < 3; ++axis) {
      launch.grid[axis] = static_cast<unsigned>(std::min<std::uint64_t>(
          ceil_div<std::uint64_t>(launch.reach()[axis], std::max(to.block[axis], 1U)), ~0U));
    }
  }
  if (from.block != to.block) launch.block = to.block;
}

bool takes_kernel_data(const Scene& scene) {
  const Needs needs = needs_of(scene);
  return needs.data && !needs.photo && !needs.allocation && !scene.data;
}

std::optional<Size3> data_of(const KernelRun& run) {
  if (run.records.empty()) return std::nullopt;
  const KernelPass& pass = run.passes.front();
  const PassRecord& record = run.records.front();
  std::optional<Size3> best;
  std::pair<bool, std::uint64_t> best_rank;
  for (std::size_t i = 0; i < record.summaries.size(); ++i) {
    const TracedArray& array = record.arrays[i];
    const ArraySummary& summary = record.summaries[i];
    if (array.shared || !summary.touched()) continue;
    // A sum or a histogram has far fewer outputs than threads, which then divide the input.
    const std::pair rank{
        summary.stored > 0 && 4 * Count{array.count()} > pass.options.launch.threads(),
        array.count()};
    if (best && rank <= best_rank) continue;
    best = array.size;
    best_rank = rank;
  }
  return best;
}

}  // namespace dim3viz
