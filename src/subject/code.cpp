#include "subject/code.h"

#include <fmt/format.h>
#include <ranges>

#include "base/text.h"
#include "compile/written_launch.h"
#include "guess/starting_launch.h"
#include "launch/check.h"
#include "subject/permitted_files.h"
#include "subject/replay.h"

namespace dim3viz {
namespace {

/// The index in such a fault counts from the element that stands in for the allocation.
void explain_tiny_allocations(KernelPass& pass) {
  for (const Argument& argument : pass.arguments) {
    if (argument.origin != Origin::read || !argument.value.ends_with("+1") ||
        PointerValue(argument.value).size() != "1")
      continue;
    for (sim::Fault& fault : pass.trace.faults) {
      if (fault.finding.code != Code::out_of_bounds || !fault.region || fault.lead > 0 ||
          pass.trace.state.device.memory.regions()[*fault.region].name != argument.input.name)
        continue;
      fault.finding.cause = fmt::format(
          "At {}, the kernel uses {}, but the file leaves room there for less than one {}.",
          pass.program->place(fault.site.line), argument.input.name, argument.input.element.name);
    }
  }
}

}  // namespace

const ptx::Kernel& LoadedCode::kernel(const std::string& name) const {
  if (name.empty() && !compiled.kernels.empty()) return compiled.kernels.front();
  // Files that are linked may each have a kernel of this name.
  if (replay && name == unique_name(compiled.kernels.front())) return compiled.kernels.front();
  return find_kernel(compiled, name);
}

std::string LoadedCode::unique_name(const ptx::Kernel& kernel) const {
  return std::ranges::count(compiled.kernels, kernel.name, &ptx::Kernel::name) > 1
             ? kernel.signature
             : kernel.name;
}

std::string LoadedCode::line_text(const ptx::SourceLine& line) const {
  const auto file = compiled.module.files.find(line.file);
  if (file == compiled.module.files.end() || line.number == 0) return "";
  const auto source = compiled.sources.find(file->second);
  if (source == compiled.sources.end()) return "";
  auto rest = std::views::split(source->second, '\n') | std::views::drop(line.number - 1);
  if (rest.empty()) return "";
  std::string text;
  for (const char c : rest.front() | std::views::take(400))
    text += c == '\t' ? std::string(4 - text.size() % 4, ' ') : std::string(1, c);
  return text.erase(text.find_last_not_of(' ') + 1);
}

void require_trust_for_gpu(const Scene& scene) {
  const KernelSettings& kernel = scene.kernel;
  const CompileOptions& source = kernel.source;
  if (const ProgramSource& program = scene.program.source;
      !program.recording.empty() && (!kernel.trusted || !program.scene_folder.empty())) {
    throw Untrusted(fmt::format("This scene would run code from {} on your GPU.",
                                weakly_canonical(program.recording).string()));
  }
  if (!kernel.trusted && !source.file.empty())
    throw Untrusted(fmt::format("This scene would run {} on your GPU.",
                                weakly_canonical(source.file).string()));
}

CodeQuestion code_question(const Scene& scene) {
  const KernelSettings& kernel = scene.kernel;
  CodeQuestion question{kernel.source, kernel.trusted};
  if (!kernel.trusted) question.scene_folder = kernel.call.foreign.scene_folder;
  question.options.capability = scene.arch.capability;
  // The instructions of a `-G` build say nothing about how a kernel really runs.
  if (needs_of(scene).instructions) question.options.mode = Mode::optimised;
  auto& instances = question.options.instances;
  const auto add = [&](const std::string& name) {
    if (name.find('<') != std::string::npos && std::ranges::count(instances, name) == 0)
      instances.push_back(name);
  };
  add(kernel.call.name);
  for (const auto* calls : {&kernel.call.then, &kernel.rivals}) {
    for (const std::string& call : *calls) add(parse_call(call).kernel);
  }
  return question;
}

std::shared_ptr<const LoadedCode> load_code(const CodeQuestion& question, Progress& progress) {
  const CompileOptions& options = question.options;
  // Leaving a line out of an example cannot make it read a file.
  CompileOptions whole = options;
  whole.off.clear();
  if (!question.trusted && needs_nvcc(whole)) {
    std::string what =
        options.file.empty() ? "a changed example" : weakly_canonical(options.file).string();
    if (!options.carried.empty()) what = "its own copy of " + options.file.filename().string();
    if (!options.file.empty() && !options.edits.empty()) what += ", with edits";
    throw Untrusted(fmt::format(
        "This scene would compile {}, and a compiler can read any of your files.", what));
  }
  if (options.carried.empty()) require_permitted_ptx(options.file, question.scene_folder);
  try {
    return std::make_shared<const LoadedCode>(compile(options, progress));
  } catch (const CompileError& error) {
    if (!question.may_fail) throw;
    return std::make_shared<const LoadedCode>(Compiled{.read = error.read});
  }
}

KernelStart find_start(const StartQuestion& question, Progress& progress) {
  const LoadedCode& code = *question.code;
  const ptx::Kernel& kernel = code.kernel(question.kernel);
  const auto written = written_launch(code.compiled, kernel);
  KernelStart start{written ? *written : starting_launch(code.module, kernel, progress)};
  // A `// --arg` comment comes after the launch's constants, and overrides them.
  for (std::string& argument : written_arguments(code.compiled, kernel)) {
    if (!takes_argument(kernel, argument)) continue;
    std::erase_if(start.arguments, [&](const std::string& earlier) {
      return setting_name(earlier) == setting_name(argument);
    });
    start.arguments.push_back(std::move(argument));
  }
  if (const WrittenLaunch* own = any_launch_of(code.compiled, kernel)) {
    if (!own->unknown_shared.empty()) {
      start.launch.shared =
          shared_that_suits(code.module, kernel, start.launch, start.arguments, progress);
    } else if (own->launch.shared > 0) {
      start.launch.shared = own->launch.shared;
    }
  }
  return start;
}

std::vector<std::string> take_start(Scene& scene, const KernelStart& start) {
  scene.kernel.own_launch = false;
  scene.launch.grid = start.launch.grid;
  scene.launch.block = start.launch.block;
  if (scene.launch.shared == 0) scene.launch.shared = start.launch.shared;
  scene.auto_grid = false;
  scene.data.reset();
  std::vector<std::string>& own = scene.kernel.call.arguments;
  std::vector<std::string> added = start.arguments;
  std::erase_if(added, [&](const std::string& argument) {
    return std::ranges::count(own, setting_name(argument), setting_name) > 0;
  });
  own.insert(own.begin(), added.begin(), added.end());
  return added;
}

Launch as_compiled(Launch launch, const LoadedCode& code, const KernelCall& call) {
  const Compiled& compiled = code.compiled;
  const ptx::Kernel& first = code.kernel(call.name);
  if (const auto found = compiled.resources.find(first.symbol);
      launch.regs == 0 && found != compiled.resources.end())
    launch.regs = found->second.registers;
  if (code.replay) launch.opt_in |= code.replay->launched().launch.opt_in;
  if (code.replay && launch.cluster == Dim3(1))
    launch.cluster = code.replay->launched().launch.cluster;
  if (compiled.opt_ins.empty()) return launch;
  launch.opt_in |= opt_in_of(compiled, first) != nullptr;
  // Later launches take this from the first.
  for (const std::string& later : call.then)
    launch.opt_in |= opt_in_of(compiled, code.kernel(parse_call(later).kernel)) != nullptr;
  return launch;
}

void add_written_sizes(LaunchRequest& request, const LoadedCode& code, const ptx::Kernel& kernel) {
  if (request.data) return;
  std::vector<std::string>& arguments = request.arguments;
  const auto written = written_arguments(code.compiled, kernel);
  for (const std::string& size : written_sizes(code.compiled, kernel, request.launch, arguments)) {
    const auto own = std::ranges::find(arguments, setting_name(size), setting_name);
    if (own == arguments.end()) {
      arguments.push_back(request.from_file.emplace_back(size));
      continue;
    }
    // `in=:ones` and `in=+3` leave the size open.
    const std::string rest(trimmed(std::string_view(*own).substr(own->find('=') + 1)));
    if ((!rest.starts_with(':') && !rest.starts_with('+')) || size.find('+') != std::string::npos)
      continue;
    if (std::ranges::count(written, *own) > 0) request.from_file.push_back(size + rest);
    *own = size + rest;
  }
}

void add_source_findings(KernelPass& pass, const LoadedCode& code) {
  explain_tiny_allocations(pass);
  std::vector<Finding>& findings = pass.trace.launch_findings;
  Launch launch = pass.options.launch;
  // Only a sequence's first launch has its registers already.
  if (const auto found = code.compiled.resources.find(pass.kernel->symbol);
      pass.earlier != nullptr && pass.real == nullptr && found != code.compiled.resources.end()) {
    launch.regs = found->second.registers;
    std::ranges::copy_if(check(launch, pass.options.arch, std::nullopt),
                         std::back_inserter(findings),
                         [](const Finding& finding) { return finding.code == Code::registers; });
  }
  add_written_findings(code.compiled, *pass.kernel, launch, pass.options.arch,
                       pass.program->static_shared, findings);
}

bool takes_argument(const ptx::Kernel& kernel, std::string_view argument) {
  const std::string name(setting_name(argument));
  return std::ranges::any_of(kernel.inputs, [&](const ptx::Input& input) {
    return input.name == name || input.name.starts_with(name + ".");
  });
}

void forget_what_is_gone(KernelCall& call, const LoadedCode& code) {
  // A kernel that did not compile is not gone.
  if (!code.compiled.left_out.empty()) return;
  try {
    code.kernel(call.name);
  } catch (const std::invalid_argument&) {
    call.name.clear();
  }
  std::erase_if(call.arguments, [&](const std::string& argument) {
    return std::ranges::none_of(code.compiled.kernels, [&](const ptx::Kernel& kernel) {
      return takes_argument(kernel, argument);
    });
  });
}

Resources find_resources(const ResourcesQuestion& question) {
  const LoadedCode& code = *question.code;
  const std::string& symbol = code.kernel(question.kernel).symbol;
  if (const auto found = code.compiled.resources.find(symbol);
      found != code.compiled.resources.end())
    return found->second;
  const std::uint64_t declared = code.module->program(symbol).static_shared;
  return {.static_shared = static_cast<unsigned>(std::min<std::uint64_t>(declared, ~0U))};
}

Launch with_resources(Launch launch, const Resources& resources) {
  if (launch.regs == 0) launch.regs = resources.registers;
  launch.shared = static_cast<unsigned>(
      std::min<std::uint64_t>(std::uint64_t{launch.shared} + resources.static_shared, ~0U));
  return launch;
}

}  // namespace dim3viz
