#include "trace/sequence.h"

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
          fmt::format("\"{}\" is an argument too many. Leave it out.", text));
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
    } else if (given) {
      throw std::invalid_argument(fmt::format(
          "No earlier launch has a {} named {}. The buffers are {}; a size makes a new one.",
          input.kind == Input::value ? "number" : "buffer", name,
          fmt::join(buffers_ | std::views::keys, ", ")));
    }
  }

  void set(const std::string& name, const std::string& value) {
    if (!value.empty()) arguments.push_back(name + "=" + value);
  }

  /// It holds only the bytes' addresses, which outlive any moves of the earlier passes.
  std::function<void(DeviceState&)> carrier() const {
    std::map<std::string, std::span<std::byte>> sources;
    for (const auto& [input, name] : shared_) sources[input] = buffers_.at(name).bytes();
    return [sources](DeviceState& state) {
      for (const Buffer& buffer : state.buffers) {
        const auto source = sources.find(buffer.input.name);
        if (source == sources.end()) continue;
        const std::span into = state.memory.bytes(buffer.region);
        std::copy_n(source->second.begin(), std::min(into.size(), source->second.size()),
                    into.begin());
      }
    };
  }

  std::string name_of(const Buffer& buffer) const {
    const std::string& name = buffer.input.name;
    if (const auto found = shared_.find(name); found != shared_.end()) return found->second;
    return buffers_.contains(name) ? fmt::format("{}{}", name, earlier_.size() + 1) : name;
  }

  std::vector<std::string> arguments;

 private:
  const Argument* latest(const std::string& name, Input::Kind kind) const {
    for (const KernelPass& pass : earlier_ | std::views::reverse) {
      for (const Argument& argument : pass.trace.arguments) {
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
    if (input.kind == Input::variable) {
      // So that it counts as set.
      if (const Argument* before = latest(name, input.kind); before != nullptr && before->given)
        set(input.name, before->value);
      return;
    }
    const Size3 size = held.buffer->size;
    if (held.bytes().size() % input.element.size != 0) {
      throw std::invalid_argument(
          fmt::format("{} has {}, which is not a whole number of {}. Give another buffer for {}.",
                      name, counted(held.bytes().size(), "byte"), input.element.name, input.name));
    }
    set(input.name, input.element.size == held.buffer->input.element.size
                        ? join(size, rank(size), "x")
                        : std::to_string(held.bytes().size() / input.element.size));
  }

  std::span<const KernelPass> earlier_;
  std::map<std::string, HeldBuffer> buffers_;
  std::map<std::string, std::string> shared_;  ///< The sequence's names, by this kernel's.
};

void run_pass(KernelPass& pass, const Equip& equip, Progress& progress) {
  const Launch& launch = pass.options.launch;
  if (auto& selected = pass.options.selected) {
    selected = Thread{min(selected->block, max(launch.grid, 1U) - 1U),
                      min(selected->thread, max(launch.block, 1U) - 1U)};
  }
  pass.options.recorders.clear();
  if (equip) equip(pass);
  pass.trace = trace_kernel(*pass.program, *pass.kernel, pass.options, progress);
}

void require_room(std::span<const KernelPass> passes) {
  std::uint64_t bytes = 0;
  for (const KernelPass& pass : passes) {
    for (const Buffer& buffer : pass.trace.state.buffers)
      bytes += pass.trace.state.memory.bytes(buffer.region).size();
  }
  if (bytes > most_bytes) {
    throw std::invalid_argument(
        "Each launch keeps its buffers, and these pass 4 GiB. Use fewer or smaller ones.");
  }
}

}  // namespace

std::shared_ptr<const sim::Program> Linker::program(const ptx::Kernel& kernel) const {
  const std::scoped_lock lock(mutex_);
  auto& program = programs_[kernel.symbol];
  if (!program) program = std::make_shared<const sim::Program>(sim::link(*module_, kernel.symbol));
  return program;
}

std::map<std::string, HeldBuffer> final_buffers(std::span<const KernelPass> passes) {
  std::map<std::string, HeldBuffer> buffers;
  for (const KernelPass& pass : passes) {
    for (std::size_t i = 0; i < pass.names.size(); ++i)
      buffers[pass.names[i]] = {&pass, &pass.trace.state.buffers[i]};
  }
  return buffers;
}

DeviceState state_before(const KernelPass& pass, Progress& progress) {
  DeviceState state =
      load_arguments(*pass.program, pass.trace.arguments, pass.options.launch.shared, progress);
  if (pass.options.prepare) pass.options.prepare(state);
  return state;
}

KernelPass trace_after(const Linker& linker, std::span<const KernelPass> earlier, const Call& call,
                       bool all_blocks, const Equip& equip, Progress& progress) try {
  require_room(earlier);
  const ptx::Kernel& kernel = find_kernel(linker.kernels(), call.kernel);
  KernelPass pass{&kernel, linker.program(kernel), earlier.back().options};
  Binder binder(earlier);
  auto values = named_arguments(kernel, call);
  for (const Input& input : kernel.inputs) {
    const auto value = values.extract(input.name);
    binder.bind(input, value ? std::optional(value.mapped()) : std::nullopt);
  }
  for (const auto& [name, value] : values) binder.set(name, value);

  TraceOptions& options = pass.options;
  if (call.launch) {
    options.launch = {call.launch->grid, call.launch->block, call.launch->shared, 0,
                      options.launch.opt_in};
    options.data.reset();
  }
  options.selected = earlier.front().options.selected;
  options.all_blocks = all_blocks;
  options.arguments = binder.arguments;
  options.suggested.clear();
  options.prepare = binder.carrier();
  run_pass(pass, equip, progress);
  for (const Buffer& buffer : pass.trace.state.buffers)
    pass.names.push_back(binder.name_of(buffer));
  return pass;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("In the launch of {}: {}", call.kernel, error.what()));
}

std::vector<KernelPass> trace_sequence(const Linker& linker, const ptx::Kernel& kernel,
                                       const TraceOptions& options, const std::vector<Call>& later,
                                       const Equip& equip, Progress& progress) {
  std::vector<KernelPass> passes;
  passes.reserve(later.size() + 1);
  KernelPass& first = passes.emplace_back(KernelPass{&kernel, linker.program(kernel), options});
  // A launch that followed a sample would start from the wrong values.
  first.options.all_blocks |= !later.empty();
  run_pass(first, equip, progress);
  for (const Buffer& buffer : first.trace.state.buffers) first.names.push_back(buffer.input.name);
  for (const Call& call : later) {
    if (!passes.back().trace.complete) break;
    passes.push_back(trace_after(linker, passes, call, options.all_blocks || &call != &later.back(),
                                 equip, progress));
  }
  return passes;
}

}  // namespace dim3viz
