#include "subject/counterpart.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/numbers.h"
#include "compile/written_launch.h"
#include "ptx/names.h"

namespace dim3viz {
namespace {

template <class Kernel>
auto parameters_of(Kernel& kernel) {
  std::vector<decltype(kernel.inputs.data())> parameters;
  for (auto& input : kernel.inputs) {
    if (input.kind != ptx::Input::variable) parameters.push_back(&input);
  }
  return parameters;
}

/// A number may be of any type of its kind, but a buffer must hold the same.
bool take_same_values(const ptx::Input* a, const ptx::Input* b) {
  const auto alike = [&](const auto& x, const auto& y) {
    const bool same_kind = x.type.is_integer() ? y.type.is_integer() : x.type.kind == y.type.kind;
    return same_kind && (a->kind == ptx::Input::value || x.type.size == y.type.size);
  };
  return a->kind == b->kind && a->count == b->count &&
         (a->kind == ptx::Input::value || a->element.size == b->element.size) &&
         std::ranges::equal(a->element.components, b->element.components, alike);
}

bool have_same_names(const ptx::Kernel& a, const ptx::Kernel& b) {
  return std::ranges::is_permutation(parameters_of(a), parameters_of(b),
                                     [](const ptx::Input* x, const ptx::Input* y) {
                                       return x->name == y->name && take_same_values(x, y);
                                     });
}

bool fit_by_position(const ptx::Kernel& a, const ptx::Kernel& b) {
  return std::ranges::equal(parameters_of(a), parameters_of(b), take_same_values);
}

bool take_same_inputs(const ptx::Kernel& a, const ptx::Kernel& b) {
  return have_same_names(a, b) || fit_by_position(a, b);
}

std::string declaration_of(const ptx::Kernel& kernel) {
  std::vector<std::string> parameters;
  for (const ptx::Input* input : parameters_of(kernel))
    parameters.push_back(input->type_name() + " " + input->name);
  return fmt::format("{}({})", kernel.name, fmt::join(parameters, ", "));
}

const ptx::Kernel& likeliest_counterpart(const ptx::Kernel& own, const LoadedCode& other) {
  const std::vector<ptx::Kernel>& kernels = other.compiled.kernels;
  std::vector<const ptx::Kernel*> fitting;
  for (const ptx::Kernel& kernel : kernels) {
    if (!take_same_inputs(own, kernel)) continue;
    if (kernel.name == own.name) return kernel;
    fitting.push_back(&kernel);
  }
  if (fitting.size() > 1) {
    throw std::invalid_argument(fmt::format(
        "The reference has several kernels that fit {}: {}. Choose one with --against-kernel.",
        own.name, fmt::join(std::views::transform(fitting, &ptx::Kernel::name), ", ")));
  }
  if (!fitting.empty()) return *fitting.front();
  const auto namesake = std::ranges::find(kernels, own.name, &ptx::Kernel::name);
  return namesake != kernels.end() ? *namesake : other.kernel("");
}

}  // namespace

const ptx::Kernel& counterpart(const ptx::Kernel& own, const LoadedCode& other,
                               const std::string& wanted) {
  const ptx::Kernel& theirs =
      wanted.empty() ? likeliest_counterpart(own, other) : other.kernel(wanted);
  if (take_same_inputs(own, theirs)) return theirs;
  throw std::invalid_argument(
      fmt::format("{} and the reference, {}, cannot be given the same inputs. Give them parameters "
                  "of the same types, in the same order or with the same names.",
                  declaration_of(own), declaration_of(theirs)));
}

void take_names(const ptx::Kernel& own, ptx::Kernel& theirs) {
  if (have_same_names(own, theirs) || !fit_by_position(own, theirs)) return;
  const auto from = parameters_of(own);
  const auto to = parameters_of(theirs);
  for (std::size_t i = 0; i < from.size(); ++i) to[i]->name = from[i]->name;
}

Launch counterpart_launch(const Compiled& file, const ptx::Kernel& theirs, const Launch& own,
                          const std::vector<Argument>& arguments) {
  Launch launch{.grid = own.grid,
                .block = own.block,
                .shared = own.shared,
                .opt_in = own.opt_in,
                .cluster = own.cluster};
  const WrittenLaunch* written = launch_of(file, theirs);
  if (written == nullptr) return launch;
  launch.block = written->launch.block;
  if (written->unknown_shared.empty()) launch.shared = written->launch.shared;

  // Each size that the file passes, and what stands in its place now.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> sizes;
  for (const Argument& argument : arguments) {
    const auto input = std::ranges::find(theirs.inputs, argument.input.name, &ptx::Input::name);
    const auto now = argument.as_size();
    if (!now || input == theirs.inputs.end()) continue;
    if (const auto then = to_number<std::uint64_t>(passed_constant(*written, *input)))
      sizes.emplace_back(*then, *now);
  }
  const bool same_sizes =
      std::ranges::all_of(sizes, [](const auto& size) { return size.first == size.second; });
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t block = launch.block[axis], grid = written->launch.grid[axis];
    // A grid that covers one of those sizes covers its new value. Any other follows the user's.
    std::uint64_t blocks = 0;
    for (const auto& [then, now] : sizes) {
      if (written->whole && block > 1 && ceil_div(then, block) == grid)
        blocks = std::max(blocks, ceil_div(now, block));
    }
    if (written->whole && (same_sizes || (blocks == 0 && grid == 1))) blocks = grid;
    if (blocks == 0) blocks = ceil_div<std::uint64_t>(own.reach()[axis], block);
    launch.grid[axis] = static_cast<unsigned>(std::min<std::uint64_t>(blocks, ~0U));
  }
  return launch;
}

}  // namespace dim3viz
