#include "guess/binding.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "guess/data_sizes.h"
#include "guess/survey.h"
#include "launch/coverage.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

/// A photo's buffer may have so many elements for each pixel.
constexpr unsigned most_for_pixel = 4;

std::string size_text(Size3 size) { return join(size, rank(size), "x"); }

class DataBinder {
 public:
  DataBinder(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel, Binding& binding,
             const std::vector<std::string>& arguments, Progress& progress)
      : binding_(&binding),
        data_(binding.data.get()),
        progress_(&progress),
        stated_(choose_arguments(kernel, arguments, data_->size)) {
    const sim::Program& program = module->program(kernel.symbol);
    plan_ = {std::move(module), &kernel, &program, nullptr, {.launch = binding.launch}};
    Size3 size = data_->size;
    if (program.dimensions == 1) size = {data_->count(), 1, 1};
    if (program.dimensions == 2) size.z = 1;
    plan_.options.launch.grid = covering_grid(size, max(binding.launch.block, 1U));
  }

  void bind(bool casts) {
    if (contradicts_data()) return refuse("its sizes are not those of the data", "Leave them out");
    const auto first = std::ranges::find_if(stated_, is_buffer);
    if (first == stated_.end()) return refuse("it has no buffer", "Choose another kernel");
    const std::vector<Numbers> ways =
        ways_to_size(*plan_.kernel, plan_.program->dimensions, data_->size,
                     data_->size.x * (casts ? first->input.element.size : 1));
    if (ways.empty()) {
      return refuse(
          fmt::format("it has one size for all axes, and the data is {}", shape(data_->size)),
          "Give the kernel a size for each axis");
    }
    const Numbers& numbers = ways.size() == 1
                                 ? ways.front()
                                 : *std::ranges::min_element(ways, {}, [&](const Numbers& way) {
                                     return survey_with(way).scatter();
                                   });
    for (const Argument& argument : stated_) {
      const auto number = numbers.find(argument.input.name);
      if (number == numbers.end()) continue;
      // A size that the file gives is no guess, so a grid that falls short of it is a mistake.
      binding_->suggested.push_back(
          {argument.input, number->second,
           may_be_data_size(argument.input) ? Origin::read : Origin::guessed});
    }
    Survey survey = survey_with(numbers);
    find_buffers(survey);
    if (std::ranges::none_of(binding_->buffers, &Binding::Bound::fed))
      return refuse("none of its buffers is left to take it", "Leave out the --arg of its input");
    const auto output = std::ranges::find(binding_->buffers, true, &Binding::Bound::written);
    const Binding::Bound& leader =
        output != binding_->buffers.end() ? *output : binding_->buffers.front();
    binding_->launch.grid = survey.covering(leader.name, leader.layout);
  }

 private:
  static bool is_buffer(const Argument& argument) {
    return argument.input.kind == ptx::Input::buffer &&
           !argument.input.element.components.empty() && !argument.value.starts_with('&');
  }

  void refuse(const std::string& reason, std::string_view fix) const {
    binding_->follows = false;
    if (!data_->parameter.empty() && data_->volume) return;
    throw std::invalid_argument(
        fmt::format("{} cannot run on {}: {}. {}.", plan_.kernel->name, data_->name, reason, fix));
  }

  /// A file in an argument may be one matrix among others, or hold the parts of vectors.
  bool contradicts_data() const {
    const Size3 size = data_->size;
    const std::array fitting{size.x, size.y, size.z, data_->count()};
    return !data_->parameter.empty() && data_->volume &&
           std::ranges::any_of(stated_, [&](const Argument& argument) {
             const ptx::Input& input = argument.input;
             if (input.name == data_->parameter)
               return !is_buffer(argument) || input.element.components.size() != 1;
             return argument.origin != Origin::guessed && may_be_data_size(input) &&
                    std::ranges::count(fitting, argument.as_size().value_or(0)) == 0;
           });
  }

  bool may_have_channels(const ptx::Input& input) const {
    return !data_->volume && !input.image && input.element.components.size() == 1;
  }

  /// The survey keeps a pointer to the plan, so there is one at a time.
  Survey survey_with(const Numbers& numbers) {
    plan_.arguments = stated_;
    for (Argument& argument : plan_.arguments) {
      const auto number = numbers.find(argument.input.name);
      if (argument.origin == Origin::guessed && number != numbers.end())
        argument.value = number->second;
      if (!is_buffer(argument) || !(argument.grows || argument.input.name == data_->parameter))
        continue;
      argument.value = size_text(
          data_->size * Size3(1, 1, may_have_channels(argument.input) ? most_for_pixel : 1));
    }
    return {plan_, data_->size, *progress_};
  }

  Layout layout_of(const ptx::Input& input, Survey& survey) const {
    const double plane = static_cast<double>(data_->count() * input.element.size),
                 planes =
                     std::ceil(static_cast<double>(survey.of_all(input.name).end) / plane - 0.2);
    if (!may_have_channels(input) || planes < 2)
      return {input.element, *data_, 1, Layout::together};
    const Sounding& one = survey.of_one(input.name);
    const bool apart = one.touched() && static_cast<double>(one.end - one.lowest) > 1.9 * plane;
    return {input.element, *data_, std::clamp(static_cast<unsigned>(planes), 3U, most_for_pixel),
            apart ? Layout::in_planes : Layout::together};
  }

  /// Those that the blocks go about as far in as in any other. A filter or a table is far smaller.
  void find_buffers(Survey& survey) {
    const auto extent_of = [&](const Argument& argument) -> std::uint64_t {
      if (!is_buffer(argument)) return 0;
      const Sounding& found = survey.of_all(argument.input.name);
      return found.only_atomics ? 0 : found.end / argument.input.element.size;
    };
    std::uint64_t longest = 0;
    for (const Argument& argument : stated_) longest = std::max(longest, extent_of(argument));
    for (const Argument& argument : stated_) {
      if (!is_buffer(argument)) continue;
      const ptx::Input& input = argument.input;
      const Sounding& found = survey.of_all(input.name);
      // On zeros, a kernel may leave its output alone.
      const bool is_data = !found.touched() || input.name == data_->parameter ||
                           extent_of(argument) * (data_->volume ? 2 : 5) > longest;
      if (!is_data) continue;
      const bool read = found.read || (!found.touched() && input.read_only);
      binding_->buffers.push_back(
          {input.name, layout_of(input, survey), read, found.written || !read,
           input.name == data_->parameter || (read && argument.origin == Origin::guessed)});
    }
    auto& buffers = binding_->buffers;
    // A kernel that never got to its input still has one.
    if (!buffers.empty() && std::ranges::none_of(buffers, &Binding::Bound::read) && longest == 0)
      buffers.front() = {buffers.front().name, buffers.front().layout, true, false, true};
    for (const Binding::Bound& bound : buffers) {
      binding_->suggested.push_back(
          {argument_named(stated_, bound.name).input,
           size_text(bound.layout.buffer_size(data_->size)) + (bound.read ? "" : ":zeros"),
           Origin::read});
    }
  }

  Binding* binding_;
  const Dataset* data_;
  Progress* progress_;
  std::vector<Argument> stated_;
  Plan plan_;
};

}  // namespace

const Binding::Bound* Binding::find(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &Bound::name);
  return found == buffers.end() ? nullptr : &*found;
}

bool Binding::takes_one_colour() const {
  return !data->is_grey && std::ranges::none_of(buffers, [](const Bound& bound) {
    return bound.layout.has_colour();
  });
}

void Binding::complete(LaunchRequest& request, std::optional<unsigned> colour) const {
  request.suggested = suggested;
  for (Argument& argument : request.suggested) {
    const Bound* bound = find(argument.input.name);
    if (bound == nullptr || !bound->fed) continue;
    argument.value = data->value;
    // Whoever names a file for a buffer gets its very values, or a refusal.
    if (!data->parameter.empty() && !bound->layout.is_exact) continue;
    argument.supplied = std::make_shared<Supplied>(
        bound->layout.buffer_size(data->size),
        [data = data, layout = bound->layout, colour](std::span<std::byte> bytes) {
          write_dataset(*data, layout, colour, bytes);
        });
  }
}

Binding bind_data(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                  std::shared_ptr<const Dataset> data, const Launch& launch,
                  const std::vector<std::string>& arguments, bool casts, Progress& progress) {
  Binding binding{.data = std::move(data), .launch = launch};
  DataBinder(std::move(module), kernel, binding, arguments, progress).bind(casts);
  return binding;
}

}  // namespace dim3viz
