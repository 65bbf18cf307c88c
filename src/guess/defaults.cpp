#include "guess/defaults.h"

#include <algorithm>

#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

/// Zeros take no time or room, so larger buffers keep them.
constexpr std::uint64_t most_filled = 1U << 22U;

/// A kernel that adds to such a buffer expects it to start at zero.
bool is_named_as_result(const std::string& full_name) {
  const std::string name = folded(full_name);
  return name == "c" || name == "d_c" ||
         std::ranges::any_of(
             std::array{"out", "res", "dst", "dest", "sum", "total", "hist", "bin", "count"},
             [&](const char* part) { return name.find(part) != std::string::npos; });
}

bool is_small(const Argument& argument, Count elements) {
  return elements * argument.input.element.components.size() <= most_filled;
}

bool lacks_fill(const Argument& argument) {
  return argument.grows && argument.value.find_first_of(":[{") == std::string::npos &&
         !argument.input.element.components.empty();
}

/// Its fill stays, unless that was ours and would now take long.
void resize(Argument& argument, Size3 size) {
  PointerValue value(argument.value);
  const std::size_t colon = value.buffer.find(':');
  const bool keeps_fill = colon != std::string::npos && (argument.origin != Argument::guessed ||
                                                         is_small(argument, product(size)));
  value.buffer = join(size, rank(size), "x") + (keeps_fill ? value.buffer.substr(colon) : "");
  argument.value = value.text();
}

}  // namespace

Defaults::Defaults(Plan& plan, bool hurry, Progress& progress)
    : reach_(plan.options.launch.reach()) {
  std::vector<Argument>& arguments = plan.arguments;
  for (const Argument& argument : arguments) {
    if (argument.grows && !plan.options.data && !argument.input.image &&
        argument.value.substr(0, argument.value.find(':')) == join(reach_, rank(reach_), "x"))
      shapeless_.insert(argument.input.name);
  }
  if (!hurry && shapeless_.empty() && std::ranges::none_of(arguments, lacks_fill)) return;
  rehearsal_ = rehearse(plan, hurry, progress);
  reshape(arguments);
  if (shapeless_.empty() || !rehearsal_.overran || !rehearsal_.finished) return;
  rehearsal_ = rehearse(plan, hurry, progress);
  reshape(arguments);
}

Shaper Defaults::shaper(const std::vector<Argument>& arguments) const {
  std::uint64_t longest = 0;
  for (const auto& [name, footprint] : rehearsal_.footprints)
    longest = std::max(longest, footprint.extent);
  return {arguments, reach_, longest};
}

void Defaults::reshape(std::vector<Argument>& arguments) const {
  const Shaper shapes = shaper(arguments);
  for (Argument& argument : arguments) {
    if (!shapeless_.contains(argument.input.name)) continue;
    const Footprint& footprint = rehearsal_.footprints.at(argument.input.name);
    Size3 shape = reach_;
    if (rehearsal_.finished && footprint.extent > 0) {
      shape = shapes.shape_for(footprint);
    } else if (footprint.extent > product(reach_)) {
      shape = {shapes.next_size(footprint.extent), 1, 1};
    }
    if (product(shape) * argument.input.element.size <= largest_default_buffer)
      resize(argument, shape);
  }
}

bool Defaults::fill(std::vector<Argument>& arguments) const {
  bool any = false;
  for (Argument& argument : arguments) {
    const std::string& name = argument.input.name;
    const bool updated = std::ranges::count(rehearsal_.updated, name) > 0;
    if (!lacks_fill(argument) ||
        (updated ? is_named_as_result(name) : std::ranges::count(rehearsal_.inputs, name) == 0))
      continue;
    PointerValue value(argument.value);
    if (!is_small(argument, product(parse_size(value.buffer)))) continue;
    // Integers may be indices, so they stay small; and they repeat, as a histogram's values do.
    const ptx::Type type = argument.input.element.components[0].type;
    value.buffer += type.is_float() && !type.is_half() ? ":iota"
                    : updated && type.is_integer()     ? ":random"
                                                       : ":mod7";
    argument.value = value.text();
    any = true;
  }
  return any;
}

bool Defaults::grow(std::vector<Argument>& arguments, const Trace& trial) const {
  bool grown = false;
  for (const Buffer& buffer : trial.state.buffers) {
    const std::string& name = buffer.input.name;
    Argument& argument =
        *std::ranges::find(arguments, name, [](const Argument& each) { return each.input.name; });
    const std::uint64_t extent = extent_needed(buffer, trial.faults);
    if (!argument.grows || extent == 0) continue;
    Size3 shape(extent, 1, 1);
    if (shapeless_.contains(name))
      shape = shaper(arguments).shape_for({extent, rehearsal_.footprints.at(name).first});
    resize(argument, shape);
    grown = true;
  }
  return grown;
}

}  // namespace dim3viz
