#include "guess/plan.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cstring>
#include <functional>

#include "base/numbers.h"
#include "base/text.h"
#include "guess/images.h"
#include "guess/tensor_maps.h"
#include "launch/notation.h"
#include "trace/declared_shapes.h"
#include "trace/values.h"
#include "volume/open.h"

namespace dim3viz {
namespace {

using ptx::Input;

/// Gives room for elements of this size, or refuses it.
using Place = std::function<Components(Size3)>;

std::uint64_t whole_elements(const Input& input, std::uint64_t values) {
  const std::size_t each = input.element.components.size();
  if (each == 0 || values % each != 0) {
    throw std::invalid_argument(
        fmt::format("It has {}, but each {} takes {}. Give a multiple of that many values.",
                    counted(values, "value"), input.element.name, each));
  }
  return values / each;
}

void load_file(const Input& input, std::string_view path, const Place& place, Progress& progress) {
  const Volume volume = open_volume(trimmed(path), std::nullopt, progress);
  const std::uint64_t count = whole_elements(input, volume.voxel_count());
  const Components into =
      place(count == volume.voxel_count() ? Size3(volume.size) : Size3(count, 1, 1));
  std::uint64_t index = 0;
  volume.for_each(0, volume.voxel_count(), [&](double value) {
    if (index % (1U << 20U) == 0) progress.report(0);
    into.set(index++, value);
  });
}

void load_value(const Argument& argument, const Place& place, Progress& progress) {
  const Input& input = argument.input;
  const std::string_view text = argument.value;
  if (const auto& supplied = argument.supplied)
    return supplied->write(place(supplied->size).bytes());
  if (text.starts_with('@')) return load_file(input, text.substr(1), place, progress);
  if (const auto items = parse_list(text)) {
    const Components into = place({whole_elements(input, items->size()), 1, 1});
    for (std::size_t i = 0; i < items->size(); ++i) into.set(i, (*items)[i]);
    return;
  }
  if (input.kind != Input::buffer && input.count * input.element.components.size() == 1)
    return place(Size3(1)).set(0, text);

  const std::size_t colon = text.find(':');
  const Fill fill(colon == std::string_view::npos ? "zeros" : text.substr(colon + 1), input.name);
  const Components into = place(parse_size(text.substr(0, colon)));
  if (fill.is_zeros() && input.kind == Input::buffer) return;
  const std::uint64_t each = input.element.size, count = into.bytes().size() / each,
                      piece = ceil_div<std::uint64_t>(1U << 22U, each);
  tbb::parallel_for(std::uint64_t{0}, count, piece, [&](std::uint64_t first) {
    progress.check();
    fill.write(input.element,
               into.bytes().subspan(first * each, std::min(piece, count - first) * each), first);
  });
}

void load_buffer(DeviceState& state, const Argument& argument, Progress& progress) {
  const Input& input = argument.input;
  const PointerValue value(argument.value);
  if (value.is_alias()) return;
  if (argument.held && !argument.held->copied) {
    state.device.memory.rename(argument.held->region, input.name, input.element.size);
    state.buffers.push_back({input, parse_size(value.buffer), argument.held->region});
    return;
  }
  load_value(
      {.input = input, .value = value.buffer, .supplied = argument.supplied},
      [&](Size3 size) {
        const unsigned region = state.device.allocate(
            input.name, product(size) * input.element.size, input.element.size);
        state.buffers.push_back({input, size, region});
        return Components(input.element, state.device.memory.bytes(region));
      },
      progress);
}

/// The parameter keeps its bytes. An index into a buffer that it points inside is not the kernel's,
/// so that buffer keeps the host's name for it.
void note_real_pointer(DeviceState& state, const Argument& argument) {
  if (!argument.held) return;
  const Input& input = argument.input;
  const auto [region, copied, start] = *argument.held;
  state.pointers.push_back({input, region, start});
  const PointerValue value(argument.value);
  if (value.is_alias()) {
    // A variable is not among the buffers yet, and knows for itself whether it is constant.
    const auto owner = std::ranges::find(state.buffers, region, &Buffer::region);
    if (owner != state.buffers.end()) owner->input.read_only &= input.read_only;
    return;
  }
  sim::Memory& memory = state.device.memory;
  memory.rename(region, start == 0 ? input.name : memory.regions()[region].name,
                input.element.size);
  state.buffers.push_back({input, parse_size(value.buffer), region});
}

void load_in_place(const Argument& argument, std::span<std::byte> room, Progress& progress) {
  const Input& input = argument.input;
  if (argument.value.empty() || argument.held) return;
  load_value(
      argument,
      [&](Size3 size) {
        if (product(size) > input.count) {
          throw std::invalid_argument(
              fmt::format("It has {}, but the source declares {}. Give at most that many.",
                          counted(product(size), "element"), grouped(input.count)));
        }
        return Components(input.element,
                          room.first(static_cast<std::size_t>(product(size)) * input.element.size));
      },
      progress);
}

Buffer& buffer_named(DeviceState& state, std::string_view name) {
  std::string names;
  for (Buffer& buffer : state.buffers) {
    if (state.device.memory.regions()[buffer.region].space != sim::Space::global) continue;
    if (buffer.input.name == name) return buffer;
    names += fmt::format("{}&{}", names.empty() ? "Use one of " : ", ", buffer.input.name);
  }
  throw std::invalid_argument(
      fmt::format("\"{}\" has no buffer of its own. {}.", name,
                  names.empty() ? "Give a size to one of the two pointers" : names));
}

void aim_pointer(DeviceState& state, const Argument& argument, std::byte* parameter) {
  const Input& input = argument.input;
  const PointerValue value(argument.value);
  Buffer& buffer = buffer_named(
      state, value.is_alias() ? trimmed(std::string_view(value.buffer).substr(1)) : input.name);
  if (value.offset > product(buffer.size)) {
    throw std::invalid_argument(
        fmt::format("+{} is past the end of {}, which has {}. Give a smaller offset.", value.offset,
                    buffer.input.name, counted(product(buffer.size), "element")));
  }
  buffer.input.read_only &= input.read_only;
  const Pointer& pointer = state.pointers.emplace_back(
      Pointer{input, buffer.region, value.offset * buffer.input.element.size});
  const std::uint64_t address = sim::address::of_region(pointer.region) + pointer.start;
  std::memcpy(parameter, &address, sizeof address);
}

template <class Work>
void for_each_argument(const std::vector<Argument>& arguments, const Work& work) {
  for (const Argument& argument : arguments) {
    try {
      work(argument);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("--arg {}: {}", argument.input.name, error.what()));
    }
  }
}

/// Refuses buffers that are too large together, before any time goes into filling one.
void require_room(const std::vector<Argument>& arguments) {
  sim::Device empty;
  for_each_argument(arguments, [&](const Argument& argument) {
    const Input& input = argument.input;
    if (input.kind != Input::buffer || input.image || argument.held ||
        argument.origin == Origin::recorded)
      return;
    const std::string buffer = PointerValue(argument.value).buffer;
    if (buffer.find_first_of("&@") != std::string::npos || parse_list(buffer)) return;
    empty.allocate(input.name,
                   product(parse_size(buffer.substr(0, buffer.find(':')))) * input.element.size, 1);
  });
}

}  // namespace

DeviceState load_arguments(const Plan& plan, Progress& progress) {
  if (const auto& from = plan.resumed)
    return {from->device.copy(), from->parameters, from->buffers, from->pointers};
  const sim::Kernel& kernel = plan.program->kernels.at(0);
  const std::vector<Argument>& arguments = plan.arguments;
  DeviceState state{plan.earlier != nullptr ? plan.earlier->copy() : sim::Device(plan.module),
                    plan.real != nullptr ? plan.real->parameters
                                         : std::vector<std::byte>(kernel.parameter_bytes)};
  sim::Memory& memory = state.device.memory;
  require_room(arguments);
  declare_shapes(*plan.kernel, memory);
  const auto region_of = [&](const Input& variable) {
    return plan.module->region_of(plan.module->code().variables[variable.index]);
  };
  const auto room_of = [&](const Input& input) {
    if (input.kind == Input::variable) return memory.bytes(region_of(input)).subspan(input.offset);
    const sim::Span span = kernel.parameters[input.index];
    return std::span(state.parameters).subspan(span.offset, span.size).subspan(input.offset);
  };
  for_each_argument(arguments, [&](const Argument& argument) {
    const Input& input = argument.input;
    if (argument.origin == Origin::recorded) {
      note_real_pointer(state, argument);
    } else if (input.is_tensor_map()) {
      load_tensor_map(state, argument, room_of(input),
                      [&](const Argument& plain) { load_buffer(state, plain, progress); });
    } else if (input.image) {
      load_image(state, argument,
                 [&](const Argument& plain) { load_buffer(state, plain, progress); });
    } else if (input.kind == Input::buffer) {
      load_buffer(state, argument, progress);
    } else {
      load_in_place(argument, room_of(input), progress);
    }
    if (input.kind == Input::variable)
      state.buffers.push_back({input, {input.count, 1, 1}, region_of(input)});
    if (argument.held && argument.held->copied) {
      const std::span from = plan.earlier->memory.bytes(argument.held->region),
                      into = memory.bytes(state.buffers.back().region);
      std::copy_n(from.begin(), std::min(from.size(), into.size()), into.begin());
    }
  });
  for_each_argument(arguments, [&](const Argument& argument) {
    if (argument.input.kind == Input::buffer && argument.origin != Origin::recorded)
      aim_pointer(state, argument, room_of(argument.input).data());
  });
  return state;
}

}  // namespace dim3viz
