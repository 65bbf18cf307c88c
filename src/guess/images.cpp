#include "guess/images.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "ptx/images.h"

namespace dim3viz {
namespace {

using ptx::Input;

/// False if the word is no option.
bool apply_option(const std::string& word, sim::Image& image, ptx::Element& texel) {
  constexpr std::string_view edges[] = {"wrap", "clamp", "mirror", "border"};
  if (const auto* edge = std::ranges::find(edges, word); edge != std::end(edges)) {
    image.edges.fill(static_cast<sim::Image::Edge>(edge - edges));
  } else if (word == "linear" || word == "point") {
    image.linear = word == "linear";
  } else if (word == "normalised" || word == "normalized") {
    image.normalised = true;
  } else if (const auto named = ptx::texel_named(word)) {
    texel = *named;
  } else {
    return false;
  }
  return true;
}

/// Takes them off the end of the value. Of two that disagree, the last counts.
sim::Image take_options(Argument& argument) {
  std::vector<std::string> words;
  for (std::size_t colon = 0; (colon = argument.value.rfind(':')) != std::string::npos;) {
    std::string word = folded(argument.value.substr(colon + 1));
    sim::Image image;
    ptx::Element texel;
    if (!apply_option(word, image, texel)) break;
    words.insert(words.begin(), std::move(word));
    argument.value.erase(colon);
  }
  sim::Image image;
  for (const std::string& word : words) apply_option(word, image, argument.input.element);
  image.type = argument.input.element.components.at(0).type;
  image.channels = static_cast<unsigned>(argument.input.element.components.size());
  return image;
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

/// `input` is as the kernel reads it.
void check_options(const sim::Image& image, const Input& input, Input::Image::Kind kind) {
  require(kind == Input::Image::texture ||
              !(image.linear || image.normalised || image.edges[0] != sim::Image::clamp),
          fmt::format("{} has no filter, address mode or normalised coordinates. Leave them out.",
                      kind == Input::Image::surface ? "A surface" : "A texture for tex1Dfetch"));
  if (kind == Input::Image::surface) return;
  const bool reads_floats = input.element.components.at(0).type.is_float();
  require(
      reads_floats == (image.type.is_float() || image.scaled),
      reads_floats
          ? "The kernel reads floats from it. Give it floats, halves, or integers of 8 or 16 bits."
          : "The kernel reads integers from it. Give it an integer type.");
  require(reads_floats || !image.linear,
          "Only floats can be interpolated. Leave out :linear, or have the kernel read floats.");
  require(image.normalised || image.edges[0] == sim::Image::clamp ||
              image.edges[0] == sim::Image::border,
          "CUDA wraps and mirrors only normalised coordinates. Add :normalised.");
}

}  // namespace

void load_image(DeviceState& state, const Argument& argument,
                const std::function<void(const Argument&)>& load) {
  const auto [kind, dimensions] = argument.input.image.value_or(Input::Image{});
  Argument plain = argument;
  sim::Image image = take_options(plain);
  require(plain.value.starts_with('@') || plain.value.starts_with('[') ||
              (plain.value.find_first_of("&+") == std::string::npos &&
               std::ranges::count(plain.value, ':') <= 1),
          "Write a size and a fill, and after them any of :linear, :wrap, :mirror, :border, "
          ":normalised and a type such as :uchar4.");
  image.scaled = kind != Input::Image::surface && image.type.is_integer() && image.type.size < 4 &&
                 argument.input.element.components.at(0).type.is_float();
  check_options(image, argument.input, kind);
  load(plain);

  // Axes that the kernel does not have run on along its last.
  const Buffer& buffer = state.buffers.back();
  require(product(buffer.size) <= sim::nowhere, "It has too many texels. Give a smaller size.");
  for (int axis = 0; axis < 3; ++axis)
    image.size[std::min(axis, dimensions - 1)] *= static_cast<unsigned>(buffer.size[axis]);
  image.region = buffer.region;
  state.device.memory.images[sim::address::of_region(buffer.region)] = image;
}

}  // namespace dim3viz
