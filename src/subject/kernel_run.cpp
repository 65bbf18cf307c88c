#include "subject/kernel_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/task_arena.h>

namespace dim3viz {
namespace {

/// Values are followed in every block of a launch up to this size, and charted up to the other.
constexpr unsigned most_followed = 2048, most_charted = 256;

Equip equipment(const RunQuestion& question, bool& followed_all) {
  return [&](KernelPass& pass) {
    const ptx::Kernel* kernel = pass.kernel;
    auto& recorders = pass.options.recorders;
    recorders.emplace_back([kernel, element = question.element](const DeviceState& state) {
      return std::make_shared<UsageRecorder>(TracedArrays(*kernel, state), element);
    });
    if (question.counts_arithmetic)
      recorders.emplace_back(
          [](const DeviceState&) { return std::make_shared<ArithmeticCounter>(); });
    if (!question.follows_values) return;
    std::optional<Dim3> only;
    if (pass.options.launch.threads() > most_followed) only = pass.options.selected->block;
    followed_all &= !only || pass.options.launch.blocks() == 1;
    recorders.emplace_back([kernel, only](const DeviceState& state) {
      return std::make_shared<ProvenanceRecorder>(TracedArrays(*kernel, state), only);
    });
  };
}

void run_passes(KernelRun& run, const TraceOptions& options, Progress& progress) {
  const RunQuestion& question = run.question;
  const LoadedCode& code = *question.code;
  run.followed_all = true;
  // One recorder has to see all the values.
  tbb::task_arena arena(question.follows_values ? 1 : tbb::task_arena::automatic);
  arena.execute([&] {
    run.passes = trace_sequence(code.linker, code.kernel(question.call.name), options,
                                parse_calls(question.call.then),
                                equipment(question, run.followed_all), progress);
  });
  run.records.clear();
  for (const KernelPass& pass : run.passes) {
    if (pass.ran()) run.records.push_back(make_record(pass, question.element, progress));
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
    launches.push_back({&pass, &run.records[i].arrays, &run.records[i].before,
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
  KernelPass start{first.kernel,
                   first.program,
                   first.options,
                   {.arguments = first.trace.arguments, .state = state_before(first, progress)},
                   first.names};
  const Equip counting = [](KernelPass& pass) {
    pass.options.recorders.emplace_back(
        [](const DeviceState&) { return std::make_shared<ArithmeticCounter>(); });
  };
  run.start = std::make_unique<KernelPass>(std::move(start));
  for (const Call& call : parse_calls(run.question.rivals)) {
    run.rivals.push_back(trace_after(run.question.code->linker, {run.start.get(), 1}, call,
                                     run.question.call.all_blocks, counting, progress));
  }
}

}  // namespace

const std::string& KernelRun::name(ArrayRef ref) const {
  return array(ref).shared ? array(ref).name : passes[ref.pass].names[ref.array];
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

RunQuestion run_question(const Scene& scene, std::shared_ptr<const LoadedCode> code,
                         const Launch& launch) {
  using enum KernelFigure;
  const KernelSettings& kernel = scene.kernel;
  const KernelFigure figure = scene.view == View::kernel ? kernel.figure : buffers;
  const bool has_element = scene.element && scene.view == View::kernel;
  // Only the block matters, so choosing another of its threads runs nothing again.
  const Thread selected{scene.selected ? min(scene.selected->block, launch.grid - 1U) : Dim3(0)};
  return {.code = std::move(code),
          .call = kernel.call,
          .launch = launch,
          .arch = scene.arch,
          .data = scene.data,
          .selected = selected,
          .buffer = has_element ? kernel.buffer : "",
          .element = has_element ? scene.element : std::nullopt,
          .follows_values = figure == flow || figure == depends,
          .counts_arithmetic = figure == roofline,
          .rivals = figure == roofline ? kernel.rivals : std::vector<std::string>()};
}

TraceOptions trace_options(const RunQuestion& question) {
  const Compiled& compiled = question.code->compiled;
  const ptx::Kernel& kernel = question.code->kernel(question.call.name);
  TraceOptions options{.launch = question.launch, .arch = question.arch};
  if (question.data) options.data = Data{.size = *question.data};
  options.arguments = question.call.arguments;
  std::erase_if(options.arguments, [&](const std::string& argument) {
    return !takes_argument(kernel, argument) &&
           std::ranges::any_of(compiled.kernels, [&](const ptx::Kernel& other) {
             return takes_argument(other, argument);
           });
  });
  options.all_blocks = question.call.all_blocks;
  const auto written = written_launch(compiled, kernel);
  options.hurry = written && written->grid == question.launch.grid;
  options.selected = question.selected;
  options.budget = question.call.budget;
  return options;
}

std::vector<Call> parse_calls(const std::vector<std::string>& texts) {
  std::vector<Call> calls(texts.size());
  std::ranges::transform(texts, calls.begin(), parse_call);
  return calls;
}

std::shared_ptr<const KernelRun> run_kernels(const RunQuestion& question, Progress& progress) {
  auto run = std::make_shared<KernelRun>();
  run->question = question;
  TraceOptions options = trace_options(question);
  run_passes(*run, options, progress);
  if (const auto writer = unfollowed_writer(*run)) {
    options.selected = writer;
    run_passes(*run, options, progress);
  }
  if (question.follows_values && !run->records.empty()) chart(*run, progress);
  run_rivals(*run, progress);
  return run;
}

}  // namespace dim3viz
