#include "subject/iterated.h"

#include <fmt/format.h>

#include "base/text.h"

namespace dim3viz {
namespace {

KernelPass resumed_pass(const Iteration& iteration, unsigned launch, sim::Device device,
                        const std::optional<Thread>& selected, const Equip& equip,
                        Progress& progress) {
  const KernelPass& first = iteration.launches()[launch];
  KernelPass pass{
      static_cast<const Plan&>(first), {}, first.effort, {}, first.remarks, first.names};
  pass.resumed = std::make_shared<const DeviceState>(iteration.state_of(launch, std::move(device)));
  TraceOptions& options = pass.options;
  options.sample.clear();
  options.recorders.clear();
  if (selected) {
    options.selected = Thread{min(selected->block, options.launch.grid - 1U),
                              min(selected->thread, options.launch.block - 1U)};
  }
  equip(*pass.kernel, options);
  pass.trace = carry_out(pass, progress);
  pass.trace.launch_findings = first.trace.launch_findings;
  return pass;
}

/// Adds what an earlier step showed, unless this one shows it too.
void add_earlier_findings(std::vector<KernelPass>& passes,
                          const std::vector<std::pair<unsigned, Finding>>& earlier) {
  std::set<std::pair<Code, unsigned>> shown;
  for (const KernelPass& pass : passes) {
    for (const sim::Fault& fault : pass.trace.faults)
      shown.insert({fault.finding.code, pass.program->lines[fault.site.line].number});
  }
  for (auto [step, finding] : earlier) {
    if (shown.contains({finding.code, finding.line})) continue;
    finding.cause = fmt::format("In step {}: {}", step, finding.cause);
    passes.front().trace.launch_findings.push_back(std::move(finding));
  }
}

}  // namespace

bool Iterated::holds_data(unsigned array) const {
  return binding() != nullptr && binding()->find(iteration().arrays()[array].name) != nullptr &&
         product(iteration().arrays()[array].buffer.size) ==
             product(binding()
                         ->find(iteration().arrays()[array].name)
                         ->layout.buffer_size(binding()->data->size));
}

unsigned Iterated::array_named(const std::string& name) const {
  const std::vector<Iteration::Array>& arrays = iteration().arrays();
  const auto merit = [&](unsigned i) {
    const Iteration::Array& array = arrays[i];
    // Of two outputs the first is mostly the main one, and in a sequence the later launch's.
    return std::tuple{array.written && rank(array.buffer.size) > 1, array.written, array.writer,
                      holds_data(i), !array.read};
  };
  std::optional<unsigned> best;
  std::vector<std::string> names;
  for (unsigned i = 0; i < arrays.size(); ++i) {
    if (arrays[i].buffer.input.element.components.empty()) continue;
    names.push_back(arrays[i].name);
    if (name.empty() ? !best || merit(i) > merit(*best) : arrays[i].name == name) best = i;
  }
  // A histogram or a sum of the data is no picture, but the data is one.
  if (best && name.empty() && rank(size_of(*best)) < 2) best = source_of(*best);
  if (best) return *best;
  throw std::invalid_argument(
      names.empty() ? "This launch has no buffer to show. Choose another figure or kernel."
                    : fmt::format("The kernel has no buffer named \"{}\". Give --buffer one of {}.",
                                  name, listed(names)));
}

unsigned Iterated::source_of(unsigned array) const {
  const std::vector<Iteration::Array>& arrays = iteration().arrays();
  if (arrays[array].read && rank(size_of(array)) > 1) return array;
  for (const Iteration::Ring& ring : iteration().rings()) {
    if (const auto at = std::ranges::find(ring, array); at != ring.end())
      return at == ring.begin() ? ring.back() : at[-1];
  }
  for (unsigned i = 0; i < arrays.size(); ++i) {
    if (holds_data(i) && binding()->find(arrays[i].name)->fed) return i;
  }
  return array;
}

Size3 Iterated::size_of(unsigned array) const {
  return holds_data(array) ? binding()->data->size : iteration().arrays()[array].buffer.size;
}

Layout Iterated::layout_of(unsigned array) const {
  const Iteration::Array& found = iteration().arrays()[array];
  if (holds_data(array)) return binding()->find(found.name)->layout;
  const ptx::Element& element = found.buffer.input.element;
  if (binding() == nullptr || binding()->data->volume) return Layout(element);
  return {element, *binding()->data, 1, Layout::together};
}

RunQuestion first_step(RunQuestion question) {
  question.call.repeat = 0;
  question.call.swaps.clear();
  return {.code = question.code,
          .call = question.call,
          .launch = question.launch,
          .arch = question.arch,
          .sms = question.sms,
          .data = question.data,
          .launch_is_guess = question.launch_is_guess,
          .typed = question.typed,
          .binding = question.binding,
          .colour = question.colour};
}

std::shared_ptr<const Iterated> make_iterated(const IterationQuestion& question,
                                              Progress& progress) {
  auto iterated = std::make_shared<Iterated>();
  iterated->firsts = {question.first};
  for (RunQuestion next = question.first->question; next.colour && ++*next.colour < 3;) {
    next.hurry = next.glance = true;
    iterated->firsts.push_back(run_kernels(next, progress));
  }
  for (const auto& first : iterated->firsts)
    iterated->iterations.emplace_back(first->passes, question.swaps, question.remembers, progress);
  return iterated;
}

Finding in_step(unsigned step, Finding finding) {
  if (step > 1) finding.cause = fmt::format("In step {}: {}", step, finding.cause);
  return finding;
}

bool trace_later_step(KernelRun& run, const std::optional<Thread>& selected, const Equip& equip,
                      Progress& progress) {
  const RunQuestion& question = run.question;
  unsigned turn = question.turn > 0 ? question.turn : question.call.steps();
  run.iterated = run.iterated ? run.iterated : question.iterated;
  // A report refuses a wrong name even where nothing would be exchanged.
  if (turn == 1 && (question.call.swaps.empty() || question.for_figures)) return false;
  if (!run.iterated) {
    run.iterated =
        make_iterated({run_kernels(first_step(question), progress), question.call.swaps}, progress);
  }
  const Iteration& iteration = run.iterated->iteration();
  if (turn > 1 && !iteration.obstacle().empty() && iteration.launches().back().ran())
    throw std::invalid_argument("--repeat: " + iteration.obstacle());

  Iteration::Cursor cursor(iteration, progress);
  if (!cursor.go_to({turn, 0})) {
    turn = cursor.place().step;
    cursor.go_to({turn, 0});
  }
  if (turn == 1) return false;
  run.turn = turn;
  run.passes.clear();
  for (unsigned launch = 0; launch < iteration.launches().size(); ++launch) {
    const sim::Device& before =
        launch == 0 ? cursor.device() : run.passes.back().trace.state.device;
    run.passes.push_back(resumed_pass(iteration, launch, before.copy(), selected, equip, progress));
    if (!run.passes.back().trace.complete) break;
  }
  add_earlier_findings(run.passes, cursor.findings(turn - 1));
  return true;
}

}  // namespace dim3viz
