#include "subject/reference.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compile/puzzles.h"
#include "compile/written_launch.h"
#include "launch/notation.h"
#include "subject/counterpart.h"

namespace dim3viz {
namespace {

/// Only parameters are renamed, so the code itself is shared.
std::shared_ptr<const LoadedCode> with_own_names(const LoadedCode& other, const ptx::Kernel& first,
                                                 const KernelRun& own) {
  Compiled compiled = other.compiled;
  for (ptx::Kernel& kernel : compiled.kernels) {
    for (const KernelPass& pass : own.passes) {
      const bool is_first = &pass == own.passes.data();
      if (is_first ? kernel.symbol == first.symbol : kernel.name == pass.kernel->name)
        take_names(*pass.kernel, kernel);
    }
  }
  // Its `// --arg` comments still have the old names.
  compiled.sources.clear();
  return std::make_shared<const LoadedCode>(std::move(compiled), other.module, nullptr);
}

/// `NAME=VALUE` for all that is settled. A buffer's guessed size or fill is left open.
std::vector<std::string> settled_arguments(const std::vector<Argument>& arguments,
                                           const ptx::Kernel& kernel) {
  std::vector<std::string> stated;
  for (const Argument& argument : arguments) {
    PointerValue value(argument.value);
    if (argument.grows || argument.lacks_fill) {
      value.buffer = (argument.grows ? "" : value.size()) +
                     (argument.lacks_fill || value.fill().empty() ? "" : ":" + value.fill());
    }
    const std::string text =
        argument.input.kind == ptx::Input::buffer ? value.text() : argument.value;
    if (!text.empty() && takes_argument(kernel, argument.input.name))
      stated.push_back(argument.input.name + "=" + text);
  }
  return stated;
}

/// A buffer is large enough for both, and is filled if either reads it.
std::string agreed_value(const Argument& own, const Argument& other, const OtherGuesses& guesses) {
  const auto guess = guesses.find(own.input.name);
  if (!own.grows && !own.lacks_fill) return guess != guesses.end() ? guess->second : own.value;
  PointerValue value(own.value);
  const PointerValue theirs(other.value);
  const bool larger = product(parse_size(theirs.size())) > product(parse_size(value.size()));
  std::string fill = theirs.fill().empty() ? value.fill() : theirs.fill();
  if (guess != guesses.end()) fill = guess->second;
  value.buffer = (larger ? theirs : value).size() + (fill.empty() ? "" : ":" + fill);
  return value.text();
}

/// A buffer's shape changes nothing that a kernel can see.
bool is_same_input(const Argument& argument, const std::string& agreed) {
  if (argument.value == agreed) return true;
  if (!argument.grows && !argument.lacks_fill) return false;
  const PointerValue a(argument.value), b(agreed);
  return a.fill() == b.fill() && product(parse_size(a.size())) == product(parse_size(b.size()));
}

/// Runs it again if it has had other values. They are still reported with the origins they had.
std::shared_ptr<const KernelRun> with_values(std::shared_ptr<const KernelRun> run,
                                             const std::map<std::string, std::string>& values,
                                             Progress& progress) {
  const std::vector<Argument>& before = run->passes.front().arguments;
  if (std::ranges::all_of(before, [&](const Argument& each) {
        const auto value = values.find(each.input.name);
        return value == values.end() || is_same_input(each, value->second);
      }))
    return run;
  RunQuestion question = run->question;
  question.iterated.reset();
  for (const Argument& each : before) {
    const auto agreed = values.find(each.input.name);
    if (agreed == values.end() || agreed->second.empty()) continue;
    std::string text = agreed->second;
    // A size alone would leave the fill to be guessed again.
    if (PointerValue value(text); each.lacks_fill && value.fill().empty()) {
      value.buffer += ":zeros";
      text = value.text();
    }
    question.call.arguments.push_back(each.input.name + "=" + text);
  }
  const auto again = std::const_pointer_cast<KernelRun>(run_kernels(question, progress));
  for (Argument& argument : again->passes.front().arguments) {
    const Argument& was = argument_named(before, argument.input.name);
    argument.origin = was.origin;
    argument.grows = was.grows;
    argument.lacks_fill = was.lacks_fill;
  }
  return again;
}

/// What the kernel has taken from the reference's file was not typed by the user.
void credit_reference(const KernelRun& own, const KernelStart& start) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nobody else has the run yet.
  auto& pass = const_cast<KernelPass&>(own.passes.front());
  const Launch& launch = pass.options.launch;
  if (launch_of(own.question.code->compiled, *pass.kernel) != nullptr) return;
  if (launch.grid == start.launch.grid && launch.block == start.launch.block)
    pass.launch_origin = Origin::read;
  for (Argument& argument : pass.arguments) {
    const std::string& name = argument.input.name;
    const auto stated = std::ranges::find(start.arguments, name, setting_name);
    if (stated != start.arguments.end() && std::ranges::count(own.question.typed, *stated) == 0 &&
        std::ranges::count(own.question.call.arguments, *stated) > 0)
      argument.origin = Origin::read;
  }
}

}  // namespace

std::optional<CodeQuestion> other_code_question(const Scene& scene) {
  const Reference& reference = scene.kernel.reference;
  CodeQuestion question = code_question(scene);
  CompileOptions& options = question.options;
  if (reference.empty() && options.edits.empty() && options.off.empty()) return std::nullopt;
  options.edits = {};
  options.off.clear();
  if (reference.empty()) return question;
  options.instances.clear();
  if (reference.kernel.find('<') != std::string::npos) options.instances = {reference.kernel};
  if (reference.puzzle.empty()) {
    options.file = reference.source.file;
    options.carried = reference.source.carried;
    return question;
  }
  CompileOptions answer = puzzle_answer(find_puzzle(reference.puzzle));
  answer.mode = options.mode;
  answer.capability = options.capability;
  return CodeQuestion{std::move(answer), true};
}

void require_no_comparison(const Scene& scene) {
  if (!other_code_question(scene)) return;
  throw std::invalid_argument(
      "A recorded launch cannot be edited or compared with another kernel. Open the kernel's "
      "source file instead.");
}

std::optional<KernelStart> borrowed_start(const ptx::Kernel& own, const LoadedCode& other,
                                          const std::string& other_kernel) {
  const ptx::Kernel& theirs = counterpart(own, other, other_kernel);
  const WrittenLaunch* written = launch_of(other.compiled, theirs);
  if (written == nullptr || !written->whole) return std::nullopt;
  ptx::Kernel renamed = theirs;
  take_names(own, renamed);
  KernelStart start{written->launch};
  for (const std::string& argument : written_arguments(other.compiled, theirs)) {
    const auto input = std::ranges::find(theirs.inputs, setting_name(argument), &ptx::Input::name);
    if (input == theirs.inputs.end()) continue;
    const std::string& name =
        renamed.inputs[static_cast<std::size_t>(input - theirs.inputs.begin())].name;
    std::erase_if(start.arguments,
                  [&](const std::string& each) { return setting_name(each) == name; });
    if (takes_argument(own, name))
      start.arguments.push_back(name + argument.substr(argument.find('=')));
  }
  return start;
}

PairedRuns run_pair(const ComparisonQuestion& question, const OtherGuesses& guesses,
                    Progress& progress) {
  const ptx::Kernel& own_kernel = question.own.code->kernel(question.own.call.name);
  const ptx::Kernel& theirs = counterpart(own_kernel, *question.other, question.reference.kernel);
  PairedRuns runs{run_kernels(question.own, progress)};
  const KernelPass& own = runs.own->passes.front();

  RunQuestion same{.code = with_own_names(*question.other, theirs, *runs.own),
                   .call = question.own.call,
                   .launch = own.options.launch,
                   .arch = question.own.arch,
                   .sms = question.own.sms,
                   .hurry = question.own.hurry,
                   .binding = question.own.binding,
                   .turn = question.own.turn};
  same.call.name = question.other->unique_name(theirs);
  const ptx::Kernel& kernel = same.code->kernel(same.call.name);
  same.call.arguments = settled_arguments(own.arguments, kernel);
  // Before an edit, the kernel would have had any launch that the user has chosen.
  if (!same.binding && (!question.reference.empty() || own.launch_origin == Origin::read))
    same.launch = counterpart_launch(same.code->compiled, kernel, same.launch, own.arguments);
  same.launch.regs = 0;
  same.launch = as_compiled(same.launch, *same.code, same.call);
  runs.other = run_kernels(same, progress);

  std::map<std::string, std::string> values;
  for (const Argument& other : runs.other->passes.front().arguments) {
    const std::string& name = other.input.name;
    if (other.input.kind != ptx::Input::variable)
      values[name] = agreed_value(argument_named(own.arguments, name), other, guesses);
  }
  runs = {with_values(runs.own, values, progress), with_values(runs.other, values, progress)};
  if (question.reference.empty()) return runs;
  if (const auto start = borrowed_start(own_kernel, *question.other, question.reference.kernel))
    credit_reference(*runs.own, *start);
  return runs;
}

}  // namespace dim3viz
