#include "guess/real_launch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "guess/integer_roles.h"
#include "guess/tensor_maps.h"
#include "launch/notation.h"
#include "ptx/inputs.h"
#include "trace/values.h"

namespace dim3viz {
namespace {

std::string component_text(const Components& components, std::uint64_t index) {
  const ptx::Type type = components.type(index);
  const std::uint64_t bits = components.bits(index);
  if (type.is_float()) {
    const double value = components.get(index);
    return type.size == 8 ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
  }
  if (type.kind != ptx::Type::signed_int) return fmt::to_string(bits);
  const unsigned unused = 64 - 8U * type.size;
  return fmt::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
}

/// As `--arg` takes it.
std::string value_text(const ptx::Input& input, std::vector<std::byte> bytes) {
  bytes.resize(std::min<std::uint64_t>(bytes.size(), input.count * input.element.size));
  const Components components(input.element, bytes);
  std::vector<std::string> numbers(components.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = component_text(components, i);
  if (numbers.empty()) return "";
  return numbers.size() == 1 ? numbers[0] : fmt::format("[{}]", fmt::join(numbers, ","));
}

/// The kernel may read floats where the texture holds bytes.
ptx::Element texel_of(const sim::Image& image, const ptx::Element& read) {
  if (read.components.size() == image.channels && read.size == image.texel_bytes() &&
      read.components[0].type == image.type)
    return read;
  ptx::Element texel{fmt::format("{} × {}", image.channels, name_of(image.type)),
                     image.texel_bytes()};
  for (std::uint64_t channel = 0; channel < image.channels; ++channel)
    texel.components.push_back({channel * image.type.size, image.type});
  return texel;
}

/// In elements. `height` is the rows in a slice, or 0.
Size3 shape_of_rows(std::uint64_t bytes, std::uint64_t element, std::uint64_t pitch,
                    std::uint64_t height) {
  if (pitch == 0 || pitch % element != 0 || bytes % pitch != 0)
    return {ceil_div(bytes, element), 1, 1};
  const std::uint64_t rows = bytes / pitch;
  if (height < 2 || rows % height != 0) height = rows;
  return {pitch / element, height, rows / height};
}

class RealArguments {
 public:
  RealArguments(std::vector<Argument>& arguments, const RealLaunch& real,
                const sim::Program& program, const ptx::Function& kernel)
      : arguments_(arguments),
        real_(real),
        memory_(real.device.memory),
        program_(program),
        as_used_(ptx::inferred_parameters(kernel)) {}

  void take_all() {
    for (Argument& argument : arguments_) {
      const ptx::Input& input = argument.input;
      if (input.kind == ptx::Input::variable)
        owners_[program_.module->region_of(program_.module->code().variables[input.index])] =
            &input;
      if (argument.origin != Origin::guessed || input.kind == ptx::Input::buffer) continue;
      argument.origin = Origin::recorded;
      argument.value = input.kind == ptx::Input::value ? value_text(input, bytes_of(input)) : "";
    }
    // The numbers come first, since they may tell a buffer's shape.
    for (Argument& argument : arguments_) {
      if (argument.input.kind != ptx::Input::buffer) continue;
      if (argument.origin == Origin::guessed) {
        take_pointer(argument);
      } else if (argument.grows) {
        take_size(argument);
      } else if (argument.lacks_fill) {
        take_contents(argument);
      }
    }
  }

 private:
  struct Target {
    Held held;
    ptx::Element element;
    Size3 size{1};
  };

  /// From the input's start to the end of its parameter.
  std::vector<std::byte> bytes_of(const ptx::Input& input) const {
    const sim::Span span = program_.kernels.at(0).parameters.at(input.index);
    const auto start = real_.parameters.begin() + span.offset;
    return {start + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(input.offset, span.size)),
            start + span.size};
  }

  std::uint64_t address_of(const ptx::Input& input) const {
    std::vector<std::byte> bytes = bytes_of(input);
    std::uint64_t address = 0;
    bytes.resize(sizeof address);
    std::memcpy(&address, bytes.data(), sizeof address);
    return address;
  }

  /// The type behind a pointer to bytes: the host's for the allocation, or else that of the
  /// kernel's accesses.
  ptx::Element element_behind(const ptx::Input& input, const ptx::Element& hosts) const {
    if (hosts.size > 1) return hosts;
    const auto used = std::ranges::find_if(as_used_, [&](const ptx::Input& each) {
      return each.kind == ptx::Input::buffer && each.index == input.index &&
             each.offset == input.offset && each.element.size > 1;
    });
    return used != as_used_.end() ? used->element : input.element;
  }

  /// Of a pitched allocation: a `cudaPitchedPtr` has it, and so have a height and a depth that make
  /// up its rows.
  std::uint64_t slice_height(const ptx::Input& input, std::uint64_t rows) const {
    for (const Argument& field : arguments_) {
      if (field.input.index == input.index && field.input.name.ends_with(".ysize"))
        return field.as_size().value_or(0);
    }
    for (const Argument& height : arguments_) {
      for (const Argument& depth : arguments_) {
        if (role_of(height.input.name) == IntegerRole::height &&
            role_of(depth.input.name) == IntegerRole::depth &&
            height.as_size().value_or(0) * depth.as_size().value_or(0) == rows)
          return height.as_size().value_or(0);
      }
    }
    return 0;
  }

  std::optional<Target> target_of(const ptx::Input& input) const {
    const std::uint64_t address = address_of(input);
    if (input.is_tensor_map()) {
      const auto map = sim::TensorMap::in(bytes_of(input));
      const auto found = memory_.find(address);
      if (!map || !found) return std::nullopt;
      return Target{{.region = found->region, .start = address - found->start},
                    element_of(*map),
                    shape_of_rows(memory_.bytes(found->region).size(), map->type().size,
                                  map->strides[0], map->axes > 2 ? map->sizes[1] : 0)};
    }
    if (input.image) {
      const auto found = memory_.images.find(address);
      if (found == memory_.images.end()) return std::nullopt;
      const sim::Image& image = found->second;
      return Target{{.region = image.region, .start = image.offset},
                    texel_of(image, input.element),
                    shape_of_rows(memory_.bytes(image.region).size(), image.texel_bytes(),
                                  image.size[1] > 1 ? image.pitch() : 0,
                                  image.size[2] > 1 ? image.size[1] : 0)};
    }
    const auto found = memory_.find(address);
    if (!found) return std::nullopt;
    const sim::Region& region = memory_.regions()[found->region];
    if (region.space != sim::Space::global || region.size == 0) return std::nullopt;
    Target target{{.region = found->region, .start = address - found->start}, input.element};
    std::uint64_t pitch = 0;
    if (const auto rows = real_.pitched.find(found->region); rows != real_.pitched.end()) {
      pitch = rows->second.pitch;
      // Kernels often take padded rows as bytes, to add the pitch.
      if (input.element.size == 1) target.element = element_behind(input, rows->second.element);
    } else if (input.element.name == "byte") {
      target.element = element_behind(input, {});
    }
    target.size = shape_of_rows(region.size, target.element.size, pitch,
                                pitch == 0 ? 0 : slice_height(input, region.size / pitch));
    return target;
  }

  void take_pointer(Argument& argument) {
    argument = {.input = argument.input, .origin = Origin::recorded};
    const auto target = target_of(argument.input);
    if (!target) {
      const std::uint64_t address = address_of(argument.input);
      argument.value = address == 0 ? "null" : fmt::format("{:#x}", address);
      return;
    }
    argument.held = target->held;
    argument.input.element = target->element;
    const auto [owner, is_first] = owners_.try_emplace(target->held.region, &argument.input);
    argument.value =
        is_first ? join(target->size, rank(target->size), "x") : "&" + owner->second->name;
    if (const auto start = static_cast<std::int64_t>(target->held.start); start != 0)
      argument.value +=
          fmt::format("+{}", start / static_cast<std::int64_t>(owner->second->element.size));
    // A pointer before its allocation has no notation.
    if (const std::size_t minus = argument.value.find("+-"); minus != std::string::npos)
      argument.value.erase(minus);
  }

  /// For `in=:ones`.
  void take_size(Argument& argument) const {
    const auto target = target_of(argument.input);
    if (!target) return;
    PointerValue value(argument.value);
    const Size3 size =
        target->element.size == argument.input.element.size || argument.input.image
            ? target->size
            : Size3(ceil_div<std::uint64_t>(memory_.bytes(target->held.region).size(),
                                            argument.input.element.size),
                    1, 1);
    value.buffer.replace(0, value.size().size(), join(size, rank(size), "x"));
    argument.value = value.text();
    argument.grows = false;
  }

  /// For `in=32x32x32`, which only gives the buffer a shape if it has that many elements.
  void take_contents(Argument& argument) {
    const auto target = target_of(argument.input);
    const PointerValue value(argument.value);
    if (!target || value.offset > 0 || owners_.contains(target->held.region) ||
        product(parse_size(value.buffer)) != product(target->size))
      return;
    take_pointer(argument);
    argument.value.replace(0, PointerValue(argument.value).buffer.size(), value.buffer);
  }

  std::vector<Argument>& arguments_;
  const RealLaunch& real_;
  const sim::Memory& memory_;
  const sim::Program& program_;
  std::vector<ptx::Input> as_used_;  ///< The parameters, typed by what the kernel does with them.
  std::map<unsigned, const ptx::Input*> owners_;  ///< The first input that leads to each region.
};

}  // namespace

void take_real_arguments(std::vector<Argument>& arguments, const RealLaunch& real,
                         const sim::Program& program, const ptx::Function& kernel) {
  RealArguments(arguments, real, program, kernel).take_all();
}

}  // namespace dim3viz
