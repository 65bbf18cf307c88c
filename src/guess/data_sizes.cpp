#include "guess/data_sizes.h"

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "guess/integer_roles.h"

namespace dim3viz {
namespace {

/// In lower case, and without its struct or its underscores.
std::string bare_name(const ptx::Input& input) {
  std::string name = folded(input.name.substr(input.name.rfind('.') + 1)).substr(0, 40);
  std::erase(name, '_');
  return name;
}

bool is_one_number(const ptx::Input& input) {
  return input.kind == ptx::Input::value && input.count == 1 &&
         input.element.components.size() == 1;
}

std::optional<int> axis_named(const ptx::Input& input) {
  static const Pattern axis(
      "(?:n|num|dims?|size|sz|s|d|l|res|grid|len|max|vol|volume|extent|img|image)?([xyz])"
      "(?:s|n|size|dim|dimension|res|len|length|max|count|extent)?");
  const std::string name = bare_name(input);
  if (const auto match = axis.match(name)) return (*match)[1][0] - 'x';
  const IntegerRole role = role_of(input.name);
  if (name == "d" || role == IntegerRole::depth || name_has(name, {"slices", "planes", "layers"}))
    return 2;
  if (!names_a_size(input.name)) return std::nullopt;
  if (role == IntegerRole::width || name.ends_with('w')) return 0;
  if (role == IntegerRole::height || name == "imageh" || name == "imgh") return 1;
  return std::nullopt;
}

/// With 1, which other numbers get, an explicit step of a simulation would be unstable.
bool is_named_as_rate(const std::string& name) {
  static const Pattern rate("dt|alpha|kappa|lambda|nu|[rck]|c2|.*(?:coef|diffus|rate|courant).*");
  return rate.match(name).has_value();
}

}  // namespace

bool may_be_data_size(const ptx::Input& input) {
  if (!is_one_number(input) || !input.element.components[0].type.is_integer()) return false;
  const IntegerRole role = role_of(input.name);
  return axis_named(input) || names_a_size(input.name) || role == IntegerRole::pitch ||
         role == IntegerRole::stride;
}

std::vector<Numbers> ways_to_size(const ptx::Kernel& kernel, int dimensions, Size3 size,
                                  std::uint64_t row) {
  Numbers named;
  std::vector<std::string> unnamed;
  glm::bvec3 taken(false);
  const std::uint64_t count = size.x * size.y * size.z;
  for (const ptx::Input& input : kernel.inputs) {
    if (!is_one_number(input)) continue;
    const std::string name = bare_name(input);
    const IntegerRole role = role_of(input.name);
    const auto set = [&](std::uint64_t value) { named[input.name] = std::to_string(value); };
    const bool of_plane = name_has(name, {"slice", "plane"}) || name.ends_with('z');
    if (input.element.components[0].type.is_float()) {
      if (is_named_as_rate(name)) named[input.name] = "0.1";
    } else if (!input.element.components[0].type.is_integer()) {
      continue;
    } else if (role == IntegerRole::pitch || role == IntegerRole::stride) {
      set((role == IntegerRole::pitch ? row : size.x) * (of_plane ? size.y : 1));
    } else if (const auto axis = axis_named(input)) {
      set(size[*axis]);
      taken[*axis] = true;
    } else if (name_has(name, {"channel"}) || name == "nc") {
      set(size.z == 1 ? 3 : 1);
    } else if (role == IntegerRole::count && name != "length") {
      set(count);
    } else if (name_has(name, {"thresh", "level", "cutoff"})) {
      set(128);
    } else if (role >= IntegerRole::count) {
      set(1);  // Unless it turns out to be a size.
      unnamed.push_back(input.name);
    }
  }

  std::vector<int> axes;
  for (int axis = 0; axis < std::max(rank(size), std::min(dimensions, 3)); ++axis) {
    if (!taken[axis]) axes.push_back(axis);
  }
  if (unnamed.size() > axes.size())
    std::erase_if(unnamed, [](const std::string& name) { return !names_a_size(name); });
  if (axes.empty() || (unnamed.size() == 1 && !any(taken))) {
    const bool is_side = !axes.empty() && dimensions > 1;
    if (is_side && (size.x != size.y || (dimensions == 3 && size.x != size.z))) return {};
    for (const std::string& name : unnamed) {
      if (!axes.empty() || role_of(name) != IntegerRole::unknown)
        named[name] = std::to_string(is_side ? size.x : count);
    }
    return {named};
  }
  std::vector<Numbers> ways;
  do {
    Numbers& way = ways.emplace_back(named);
    for (std::size_t i = 0; i < std::min(axes.size(), unnamed.size()); ++i)
      way[unnamed[i]] = std::to_string(size[axes[i]]);
  } while (!unnamed.empty() && std::ranges::next_permutation(axes).found);
  return ways;
}

}  // namespace dim3viz
