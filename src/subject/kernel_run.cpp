#include "subject/kernel_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/task_arena.h>

#include <ranges>

#include "base/text.h"
#include "subject/iterated.h"
#include "subject/modelled_times.h"
#include "subject/permitted_files.h"
#include "subject/replay.h"
#include "subject/written_variables.h"
#include "timing/instruction_recorder.h"
#include "trace/variable_log.h"

namespace dim3viz {
namespace {

/// Values are followed in every block of a launch up to this size, and charted up to the other.
constexpr unsigned most_followed = 2048, most_charted = 256;

void count_arithmetic(const ptx::Kernel& /*kernel*/, TraceOptions& options) {
  options.recorders.emplace_back(
      [](const DeviceState&) { return std::make_shared<ArithmeticCounter>(); });
}

/// A figure can turn to any thread of the block, while a report is about one.
void follow_variables(const RunQuestion& question, const ptx::Kernel& kernel,
                      TraceOptions& options) {
  if (!options.selected || question.code->compiled.mode() != Mode::written) return;
  std::optional<unsigned> only;
  if (!question.for_figures) only = id_in_block(options.launch, *options.selected);
  options.recorders.emplace_back(
      [plan = plan_variables(*question.code, kernel), block = options.selected->block,
       only](const DeviceState&) { return std::make_shared<VariableRecorder>(plan, block, only); });
}

Equip equipment(const RunQuestion& question, bool& followed_all) {
  return [&](const ptx::Kernel& kernel, TraceOptions& options) {
    if (question.follows_variables) follow_variables(question, kernel, options);
    if (!question.for_figures) return;
    auto& recorders = options.recorders;
    recorders.emplace_back([&kernel, element = question.element](const DeviceState& state) {
      return std::make_shared<UsageRecorder>(TracedArrays(kernel, state), element);
    });
    if (question.counts_arithmetic) count_arithmetic(kernel, options);
    if (question.follows_instructions) {
      recorders.emplace_back([block = options.selected->block](const DeviceState&) {
        return std::make_shared<InstructionRecorder>(block);
      });
    }
    if (!question.follows_values) return;
    std::optional<Dim3> only;
    if (options.launch.threads() > most_followed) only = options.selected->block;
    followed_all &= !only || options.launch.blocks() == 1;
    recorders.emplace_back([&kernel, only](const DeviceState& state) {
      return std::make_shared<ProvenanceRecorder>(TracedArrays(kernel, state), only);
    });
  };
}

std::vector<Call> parse_calls(const std::vector<std::string>& texts) {
  std::vector<Call> calls(texts.size());
  std::ranges::transform(texts, calls.begin(), parse_call);
  return calls;
}

/// The file's own launch comes with its arguments, even where the user has typed that launch out.
void take_from_file(LaunchRequest& request, const RunQuestion& question,
                    const ptx::Kernel& kernel) {
  const Compiled& compiled = question.code->compiled;
  const auto written = written_launch(compiled, kernel);
  if (question.launch_is_guess) {
    request.launch_origin = Origin::guessed;
  } else if (written && !question.data && written->grid == request.launch.grid &&
             written->block == request.launch.block) {
    request.launch_origin = Origin::read;
  }
  std::vector<std::string>& arguments = request.arguments;
  const std::vector<std::string> stated = written_arguments(compiled, kernel);
  for (const std::string& argument : stated | std::views::reverse) {
    if (std::ranges::count(question.typed, argument) == 0) request.from_file.push_back(argument);
    if (request.launch_origin == Origin::read && takes_argument(kernel, argument) &&
        std::ranges::count(arguments, setting_name(argument), setting_name) == 0)
      arguments.insert(arguments.begin(), argument);
  }
}

/// For the first launch. Arguments for the file's other kernels are left out.
LaunchRequest first_request(const RunQuestion& question) {
  const ptx::Kernel& kernel = question.code->kernel(question.call.name);
  LaunchRequest request{{.launch = question.launch,
                         .arch = question.arch,
                         .sms = question.sms,
                         .data = question.data,
                         .selected = question.selected,
                         .budget = question.call.budget},
                        question.call.arguments};
  request.effort = {question.call.all_blocks, question.hurry, question.for_figures,
                    question.glance};
  if (const auto& replay = question.code->replay) {
    start_from(*replay, request);
    return request;
  }
  if (question.binding) {
    take_binding(request, question, kernel);
    return request;
  }
  take_from_file(request, question, kernel);
  std::erase_if(request.arguments, [&](const std::string& argument) {
    return !takes_argument(kernel, argument) &&
           std::ranges::any_of(question.code->compiled.kernels, [&](const ptx::Kernel& other) {
             return takes_argument(other, argument);
           });
  });
  add_written_sizes(request, *question.code, kernel);
  return request;
}

void run_passes(KernelRun& run, const LaunchRequest& request, Progress& progress) {
  const RunQuestion& question = run.question;
  const LoadedCode& code = *question.code;
  run.followed_all = true;
  // One recorder has to see all the values.
  tbb::task_arena arena(question.follows_values ? 1 : tbb::task_arena::automatic);
  arena.execute([&] {
    const Equip equip = equipment(question, run.followed_all);
    if (trace_later_step(run, request.selected, equip, progress)) return;
    run.passes = trace_sequence(code.module, code.compiled.kernels, code.kernel(question.call.name),
                                request, parse_calls(question.call.then), equip, progress);
    for (KernelPass& pass : run.passes) add_source_findings(pass, code);
    if (code.replay) add_recorded_findings(run.passes.front(), *code.replay);
  });
  run.records.clear();
  for (const KernelPass& pass : run.passes) {
    if (pass.ran() && question.for_figures)
      run.records.push_back(make_record(pass, question.element, progress));
  }
}

/// The thread that wrote the chosen element last, if its block's values were not followed.
std::optional<Thread> unfollowed_writer(const KernelRun& run) {
  if (!run.question.follows_values || run.followed_all || !run.question.element ||
      run.records.empty())
    return std::nullopt;
  const ArrayRef ref = run.find_array(run.question.buffer);
  const TracedArray& array = run.array(ref);
  if (!all(lessThan(*run.question.element, array.size))) return std::nullopt;
  const Toucher writer = run.records[ref.pass]
                             .usage[ref.array]
                             .elements.at(row_major(*run.question.element, array.size))
                             .last_writer;
  const TraceOptions& options = run.passes[ref.pass].options;
  if (!writer || writer.block() == options.selected->block) return std::nullopt;
  return thread_at(writer.block(), writer.thread, options.launch.block);
}

void chart(KernelRun& run, Progress& progress) {
  std::vector<Ancestry::Launched> launches;
  Count threads = 0;
  for (std::size_t i = 0; i < run.records.size(); ++i) {
    const KernelPass& pass = run.passes[i];
    launches.push_back({&pass.names, pass.options.launch.grid, &run.records[i].arrays,
                        &run.records[i].before,
                        &pass.trace.recorded<ProvenanceRecorder>().front()->result});
    if (pass.options.launch.blocks() > 1)
      threads = std::max(threads, pass.options.launch.threads());
  }
  run.ancestry.emplace(std::move(launches));
  run.charted_all = threads <= most_charted;
  run.flow = chart_flow(
      *run.ancestry,
      run.charted_all ? std::nullopt : std::optional(run.passes.front().options.selected->block),
      progress);
}

/// Each starts from the first launch's arguments, as if it had been launched in its place.
void run_rivals(KernelRun& run, Progress& progress) {
  if (run.question.rivals.empty() || run.records.empty()) return;
  const KernelPass& first = run.passes.front();
  run.start = std::make_unique<KernelPass>(KernelPass{
      static_cast<const Plan&>(first), {.state = load_arguments(first, progress)}, first.effort});
  run.start->names = first.names;
  const Equip equip = [&](const ptx::Kernel& kernel, TraceOptions& options) {
    if (run.question.counts_arithmetic) count_arithmetic(kernel, options);
  };
  for (const Call& call : parse_calls(run.question.rivals)) {
    run.rivals.push_back(trace_after(run.question.code->compiled.kernels, {run.start.get(), 1},
                                     call, run.question.call.all_blocks, equip, progress));
  }
}

}  // namespace

const std::string& KernelRun::name(ArrayRef ref) const {
  return array(ref).shared ? array(ref).name : passes[ref.pass].names[ref.array];
}

bool KernelRun::is_hurried() const {
  const auto was_cut = [](const KernelPass& pass) {
    return pass.shortfall && pass.shortfall->cause == Shortfall::hurry &&
           pass.trace.blocks_run == pass.trace.blocks_chosen;
  };
  return std::ranges::any_of(passes, was_cut) || std::ranges::any_of(rivals, was_cut);
}

ArrayRef KernelRun::find_array(const std::string& wanted) const {
  std::optional<ArrayRef> best;
  int best_rank = 0;
  std::set<std::string> names;
  for (unsigned pass = 0; pass < records.size(); ++pass) {
    for (unsigned i = 0; i < records[pass].summaries.size(); ++i) {
      const ArraySummary& summary = records[pass].summaries[i];
      names.insert(name({pass, i}));
      if (wanted.empty() ? array({pass, i}).shared : name({pass, i}) != wanted) continue;
      const int rank = summary.written > 0 ? 2 : int{summary.touched()};
      if (rank < best_rank) continue;
      best = {pass, i};
      best_rank = rank;
    }
  }
  if (best) return *best;
  throw std::invalid_argument(
      names.empty() ? "This launch has no buffer to show. Choose another figure or kernel."
                    : fmt::format("The kernel has no array named \"{}\". Give --buffer one of {}.",
                                  wanted, fmt::join(names, ", ")));
}

std::shared_ptr<const KernelRun> run_kernels(const RunQuestion& question, Progress& progress) {
  require_permitted_arguments(question.call, progress);
  auto run = std::make_shared<KernelRun>();
  run->question = question;
  LaunchRequest request = first_request(question);
  run_passes(*run, request, progress);
  if (const auto writer = unfollowed_writer(*run)) {
    request.selected = writer;
    run_passes(*run, request, progress);
  }
  if (question.follows_values && !run->records.empty()) chart(*run, progress);
  run_rivals(*run, progress);
  if (const auto& gpu = question.modelled_on)
    run->modelled = std::make_shared<const ModelledTimes>(model_times(*run, *gpu, progress));
  return run;
}

}  // namespace dim3viz
