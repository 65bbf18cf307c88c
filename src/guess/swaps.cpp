#include "guess/swaps.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace dim3viz {
namespace {

using Arrays = std::vector<Iteration::Array>;

bool are_alike(const Buffer& a, const Buffer& b) {
  const auto type_of = [](const ptx::Element::Component& part) { return part.type; };
  return product(a.size) == product(b.size) && a.input.element.size == b.input.element.size &&
         std::ranges::equal(a.input.element.components, b.input.element.components, {}, type_of,
                            type_of);
}

std::string contents_text(const Iteration::Array& array) {
  return fmt::format("{} has {} of type {}", array.name,
                     counted(product(array.buffer.size), "element"),
                     array.buffer.input.element.name);
}

std::string array_names(const Arrays& arrays) {
  std::vector<std::string> names;
  for (const Iteration::Array& array : arrays) names.push_back(array.name);
  return names.empty() ? "it has none" : "it has " + listed(names);
}

}  // namespace

std::vector<Iteration::Ring> named_rings(const Arrays& arrays,
                                         const std::vector<std::string>& swaps) {
  std::vector<Iteration::Ring> rings;
  std::set<std::string> used;
  for (const std::string& swap : swaps) {
    Iteration::Ring& ring = rings.emplace_back();
    for (const std::string& name : words(swap, ",")) {
      const auto found = std::ranges::find(arrays, name, &Iteration::Array::name);
      if (found == arrays.end()) {
        throw std::invalid_argument(
            fmt::format("--swap: the kernel has no buffer named {}; {}. Use those names.",
                        excerpt(name), array_names(arrays)));
      }
      if (!used.insert(name).second)
        throw std::invalid_argument(fmt::format("--swap: {} comes twice. Name it once.", name));
      if (!ring.empty() && !are_alike(arrays[ring[0]].buffer, found->buffer)) {
        throw std::invalid_argument(
            fmt::format("--swap: {}, but {}. Exchange only buffers of one size and type.",
                        contents_text(arrays[ring[0]]), contents_text(*found)));
      }
      ring.push_back(static_cast<unsigned>(found - arrays.begin()));
    }
  }
  return rings;
}

std::vector<Iteration::Ring> evident_rings(const Arrays& arrays) {
  Iteration::Ring inputs, outputs;
  const auto has_partner = [&](const Iteration::Array& array) {
    return std::ranges::any_of(arrays, [&](const Iteration::Array& other) {
      return other.written != array.written && (other.read || other.written) &&
             other.buffer.input.kind == ptx::Input::buffer && are_alike(array.buffer, other.buffer);
    });
  };
  for (unsigned i = 0; i < arrays.size(); ++i) {
    const Iteration::Array& array = arrays[i];
    if (array.buffer.input.kind == ptx::Input::buffer && (array.read || array.written) &&
        has_partner(array))
      (array.written ? outputs : inputs).push_back(i);
  }
  // What one launch of a sequence writes for the next is no result.
  if (outputs.size() > 1 && std::ranges::any_of(arrays, &Iteration::Array::writer))
    std::erase_if(outputs, [&](unsigned i) { return arrays[i].read; });
  if (inputs.size() == 1 && outputs.size() == 1) return {{inputs[0], outputs[0]}};
  if (!outputs.empty()) {
    Iteration::Ring example = outputs.size() == 1 ? inputs : Iteration::Ring{inputs[0]};
    example.push_back(outputs[0]);
    throw std::invalid_argument(
        fmt::format("The kernel has more than two buffers that could be exchanged. Name those that "
                    "rotate after each step, oldest first, as in --swap {}.",
                    ring_text(arrays, example)));
  }
  if (std::ranges::any_of(arrays, [](const auto& array) { return array.read && array.written; }))
    return {};
  throw std::invalid_argument(
      "The kernel has no input of the size and type of an output, so every step would be the same. "
      "Leave out --repeat.");
}

std::string ring_text(const Arrays& arrays, const Iteration::Ring& ring) {
  std::string text;
  for (const unsigned place : ring) text += (text.empty() ? "" : ",") + arrays[place].name;
  return text;
}

}  // namespace dim3viz
