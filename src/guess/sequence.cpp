#include "guess/sequence.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cctype>
#include <ranges>
#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

using ptx::Input;

constexpr std::uint64_t most_bytes = std::uint64_t{4} << 30U;

bool is_name(std::string_view text) {
  return (std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_') &&
         text != "true" && text != "false";
}

/// The call's arguments by the names of the kernel's inputs.
std::map<std::string, std::string> named_arguments(const ptx::Kernel& kernel, const Call& call) {
  std::map<std::string, std::string> values;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const std::string_view text = call.arguments[i];
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos &&
        (i >= kernel.inputs.size() || kernel.inputs[i].kind == Input::variable))
      throw std::invalid_argument(
          fmt::format("\"{}\" is one argument more than the kernel takes. Leave it out.", text));
    const std::string name = equals == std::string_view::npos
                                 ? kernel.inputs[i].name
                                 : std::string(trimmed(text.substr(0, equals)));
    values[name] = trimmed(text.substr(equals + 1));
    if (values[name].empty())
      throw std::invalid_argument(fmt::format("{} has no value. Write NAME=VALUE.", name));
  }
  return values;
}

/// Works out a later launch's arguments from what it names and what the earlier ones left.
class Binder {
 public:
  explicit Binder(std::span<const KernelPass> earlier)
      : earlier_(earlier), buffers_(final_buffers(earlier)) {}

  void bind(const Input& input, const std::optional<std::string>& given) {
    if (given && !is_name(*given)) return set(input.name, *given);
    const PointerValue pointer(given && input.kind == Input::buffer ? *given : "");
    const std::string name = pointer.buffer.empty() ? given.value_or(input.name) : pointer.buffer;
    const auto held = buffers_.find(name);
    if (input.kind != Input::value && held != buffers_.end()) {
      share(input, name, held->second);
      if (pointer.offset > 0) arguments.back() += fmt::format("+{}", pointer.offset);
      return;
    }
    const Argument* before = input.kind == Input::value ? latest(name, Input::value) : nullptr;
    if (before != nullptr) {
      set(input.name, before->value);
      inherited.insert(input.name);
    } else if (given) {
      throw std::invalid_argument(
          fmt::format("No earlier launch has a {} named {}. The buffers are {}. To make a new one, "
                      "give a size instead of a name.",
                      input.kind == Input::value ? "number" : "buffer", name,
                      fmt::join(buffers_ | std::views::keys, ", ")));
    }
  }

  void set(const std::string& name, const std::string& value) {
    if (!value.empty()) arguments.push_back(name + "=" + value);
  }

  std::string name_of(const Buffer& buffer) const {
    const std::string& name = buffer.input.name;
    if (const auto found = shared_.find(name); found != shared_.end()) return found->second;
    return buffers_.contains(name) ? fmt::format("{}{}", name, earlier_.size() + 1) : name;
  }

  std::vector<std::string> arguments;
  std::map<std::string, Held> held_inputs;
  std::set<std::string> inherited;

 private:
  const Argument* latest(const std::string& name, Input::Kind kind) const {
    for (const KernelPass& pass : earlier_ | std::views::reverse) {
      for (const Argument& argument : pass.arguments) {
        if (argument.input.name == name && argument.input.kind == kind) return &argument;
      }
    }
    return nullptr;
  }

  void share(const Input& input, const std::string& name, const HeldBuffer& held) {
    for (const auto& [other, its_name] : shared_) {
      if (its_name == name) return set(input.name, "&" + other);
    }
    shared_[input.name] = name;
    // On a GPU, a texture, a surface and a variable are each memory of their own.
    const Input& owner = held.buffer->input;
    const bool same_memory = input.kind == Input::variable
                                 ? owner.kind == Input::variable && owner.index == input.index
                                 : owner.kind == Input::buffer && !owner.image && !input.image;
    held_inputs[input.name] = {held.buffer->region, !same_memory};
    if (input.kind == Input::variable) {
      // So that it counts as set.
      if (const Argument* before = latest(name, input.kind);
          before != nullptr && before->origin != Origin::guessed)
        set(input.name, before->value);
      return;
    }
    const Size3 size = held.buffer->size;
    if (held.bytes.size() % input.element.size != 0) {
      throw std::invalid_argument(
          fmt::format("{} has {}, which is not a whole number of {}. Give another buffer for {}.",
                      name, counted(held.bytes.size(), "byte"), input.element.name, input.name));
    }
    set(input.name, input.element.size == held.buffer->input.element.size
                        ? join(size, rank(size), "x")
                        : std::to_string(held.bytes.size() / input.element.size));
  }

  std::span<const KernelPass> earlier_;
  std::map<std::string, HeldBuffer> buffers_;
  std::map<std::string, std::string> shared_;  ///< The sequence's names, by this kernel's.
};

KernelPass run_pass(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                    LaunchRequest request, const Equip& equip, Progress& progress) {
  const Launch& launch = request.launch;
  if (auto& selected = request.selected) {
    selected = Thread{min(selected->block, max(launch.grid, 1U) - 1U),
                      min(selected->thread, max(launch.block, 1U) - 1U)};
  }
  request.recorders.clear();
  if (equip) equip(kernel, request);
  return trace_kernel(std::move(module), kernel, request, progress);
}

void require_room(std::span<const KernelPass> passes) {
  std::uint64_t bytes = 0;
  for (const KernelPass& pass : passes) {
    for (const sim::Region& region : pass.trace.state.device.memory.regions()) bytes += region.size;
  }
  if (bytes > most_bytes) {
    throw std::invalid_argument(
        "Each launch keeps a copy of the buffers, and the copies take more than 4 GiB. Use fewer "
        "launches or smaller buffers.");
  }
}

}  // namespace

std::map<std::string, HeldBuffer> final_buffers(std::span<const KernelPass> passes) {
  std::map<std::string, HeldBuffer> buffers;
  for (const KernelPass& pass : passes) {
    for (std::size_t i = 0; i < pass.names.size(); ++i)
      buffers[pass.names[i]].buffer = &pass.trace.state.buffers[i];
    const sim::Memory& memory = pass.trace.state.device.memory;
    if (memory.regions().empty()) continue;  // The launch was refused.
    // A launch that does not name a buffer may still reach it, through a pointer stored in memory.
    for (auto& [name, held] : buffers) held.bytes = memory.bytes(held.buffer->region);
  }
  return buffers;
}

KernelPass trace_after(const std::vector<ptx::Kernel>& kernels, std::span<const KernelPass> earlier,
                       const Call& call, bool all_blocks, const Equip& equip,
                       Progress& progress) try {
  require_room(earlier);
  const ptx::Kernel& kernel = find_kernel(kernels, call.kernel);
  const KernelPass& last = earlier.back();
  Binder binder(earlier);
  auto values = named_arguments(kernel, call);
  for (const Input& input : kernel.inputs) {
    const auto value = values.extract(input.name);
    binder.bind(input, value ? std::optional(value.mapped()) : std::nullopt);
  }
  for (const auto& [name, value] : values) binder.set(name, value);

  LaunchRequest request{last.options};
  if (call.launch) {
    request.launch = {call.launch->grid, call.launch->block, call.launch->shared, 0,
                      request.launch.opt_in};
    request.data.reset();
  }
  request.selected = earlier.front().options.selected;
  request.launch_origin = call.launch ? Origin::given : Origin::earlier;
  request.effort = last.effort;
  request.effort.all_blocks = all_blocks;
  request.arguments = binder.arguments;
  request.inherited = binder.inherited;
  request.earlier = &last.trace.state.device;
  request.held = binder.held_inputs;
  KernelPass pass = run_pass(last.module, kernel, std::move(request), equip, progress);
  for (const Buffer& buffer : pass.trace.state.buffers)
    pass.names.push_back(binder.name_of(buffer));
  return pass;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("In the launch of {}: {}", call.kernel, error.what()));
}

std::vector<KernelPass> trace_sequence(std::shared_ptr<const sim::Module> module,
                                       const std::vector<ptx::Kernel>& kernels,
                                       const ptx::Kernel& kernel, LaunchRequest request,
                                       const std::vector<Call>& later, const Equip& equip,
                                       Progress& progress) {
  std::vector<KernelPass> passes;
  passes.reserve(later.size() + 1);  // Each refers to the one before it, so none may move.
  const bool all_blocks = request.effort.all_blocks;
  // A launch that followed a sample would start from the wrong values.
  request.effort.all_blocks |= !later.empty();
  KernelPass& first =
      passes.emplace_back(run_pass(std::move(module), kernel, std::move(request), equip, progress));
  for (const Buffer& buffer : first.trace.state.buffers) {
    const auto& held = argument_named(first.arguments, buffer.input.name).held;
    first.names.push_back(held && held->start != 0
                              ? first.trace.state.device.memory.regions()[buffer.region].name
                              : buffer.input.name);
  }
  for (const Call& call : later) {
    if (!passes.back().trace.complete) break;
    passes.push_back(
        trace_after(kernels, passes, call, all_blocks || &call != &later.back(), equip, progress));
  }
  return passes;
}

}  // namespace dim3viz
