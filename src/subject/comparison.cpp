#include "subject/comparison.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "compile/puzzles.h"
#include "launch/notation.h"
#include "subject/differences.h"
#include "subject/puzzle_verdict.h"
#include "subject/reference.h"
#include "subject/verdict.h"

namespace dim3viz {
namespace {

class ConflictCounter : public sim::Observer {
 public:
  explicit ConflictCounter(const sim::Memory& memory) : memory_(&memory) {}

  void accessed(const sim::Access& access) override {
    if (access.space != sim::Space::shared || access.route > sim::Access::matrix ||
        access.kind == sim::Access::atomic || access.size > 16)
      return;
    const BankService service = serve_from_banks(request_of(access, *memory_));
    added += service.wavefronts - std::min(service.phases, service.wavefronts);
  }

  std::uint64_t added = 0;

 private:
  const sim::Memory* memory_;
};

/// A wide access takes several wavefronts even with no conflict, so the totals cannot tell.
std::uint64_t count_conflicts(Plan plan, Progress& progress) {
  plan.options.finds_races = false;
  plan.options.recorders = {[](const DeviceState& state) {
    return std::make_shared<ConflictCounter>(state.device.memory);
  }};
  const Trace trace = carry_out(plan, progress);
  std::uint64_t added = 0;
  for (const ConflictCounter* counter : trace.recorded<ConflictCounter>()) added += counter->added;
  return added;
}

Comparison::Costs costs_of(const KernelRun& run, Progress& progress) {
  Comparison::Costs costs;
  for (const KernelPass& pass : run.passes) {
    const Traffic traffic = pass.trace.total();
    const std::uint64_t wavefronts = traffic.shared_loads.cost + traffic.shared_stores.cost;
    costs.sectors += traffic.global_loads.cost + traffic.global_stores.cost;
    costs.wavefronts += wavefronts;
    if (wavefronts > traffic.shared_loads.count + traffic.shared_stores.count)
      costs.conflicts += count_conflicts(pass, progress);
  }
  return costs;
}

bool ran_whole(const KernelRun& run) {
  return run.passes.size() == run.question.call.then.size() + 1 &&
         std::ranges::all_of(run.passes,
                             [](const KernelPass& pass) { return pass.trace.complete; });
}

/// By name, for each buffer that was written, the most elements that one launch wrote.
std::map<std::string, std::uint64_t> written_counts(const KernelRun& run) {
  std::map<std::string, std::uint64_t> counts;
  for (const KernelPass& pass : run.passes) {
    for (std::size_t i = 0; i < pass.names.size(); ++i) {
      const auto all = static_cast<std::uint64_t>(product(pass.trace.state.buffers[i].size));
      if (const std::uint64_t written = all - pass.trace.uses[i].unwritten; written > 0)
        counts[pass.names[i]] = std::max(counts[pass.names[i]], written);
    }
  }
  return counts;
}

void require_sound_reference(const KernelRun& other) {
  const std::vector<Finding> findings = findings_of(other, {});
  if (findings.empty() || findings.front().severity != Severity::error) return;
  const Launch& launch = other.passes.front().options.launch;
  throw std::invalid_argument(fmt::format(
      "The reference itself has an error with these inputs, a grid of {} and blocks of {}, so "
      "nothing was compared. {}",
      shape(Size3(launch.grid)), shape(Size3(launch.block)), findings.front().message()));
}

Comparison compare_outputs(const ComparisonQuestion& question, const OtherGuesses& guesses,
                           Progress& progress) {
  const auto [own, other] = run_pair(question, guesses, progress);
  Comparison result{.with_original = question.reference.empty(), .own = own, .other = other};
  if (!result.with_original && own->passes.front().ran()) require_sound_reference(*other);
  result.compared = ran_whole(*own) && ran_whole(*other);
  if (!result.compared) return result;
  auto written = written_counts(*own);
  written.merge(written_counts(*other));
  const auto theirs = final_buffers(other->passes);
  for (const auto& [name, held] : final_buffers(own->passes)) {
    if (!written.contains(name) || !theirs.contains(name)) continue;
    result.outputs.push_back(find_differences(
        name, held, theirs.at(name), result.with_original ? 0 : question.reference.tolerance));
  }
  return result;
}

bool differs_anywhere(const Comparison& result) {
  return std::ranges::any_of(result.outputs, [](const auto& output) { return output.count > 0; });
}

/// The usual guesses can hide a mistake: two inputs are alike, a factor is 1, and an output that is
/// never written is 0, as the reference's may be. These do not.
OtherGuesses telling_guesses(const Comparison& result) {
  constexpr std::array primes{11, 13, 17, 19, 23, 29};
  constexpr std::array small_primes{7, 5, 3, 2};
  auto own = written_counts(*result.own), other = written_counts(*result.other);
  OtherGuesses guesses;
  std::size_t floats = 0, integers = 0, factors = 0;
  for (const Argument& argument : result.own->passes.front().arguments) {
    const std::string& name = argument.input.name;
    const std::string fill = argument.lacks_fill ? PointerValue(argument.value).fill() : "";
    const auto& parts = argument.input.element.components;
    if (fill == "iota") {
      guesses[name] = fmt::format("mod{}", primes.at(floats++ % primes.size()));
    } else if (fill == "mod7") {
      // These may be indices, so they grow no larger.
      guesses[name] = fmt::format("mod{}", small_primes.at(integers++ % small_primes.size()));
    } else if (argument.lacks_fill && own[name] < other[name]) {
      guesses[name] = "ones";
    } else if (argument.input.kind == ptx::Input::value && argument.origin == Origin::guessed &&
               argument.value == "1" && parts.at(0).type.is_float()) {
      guesses[name] = std::to_string(2 + factors++);
    }
  }
  return guesses;
}

/// A match counts only if it holds for those guesses too, unless the reference cannot take them.
void confirm_match(const ComparisonQuestion& question, Comparison& result, Progress& progress) try {
  if (!result.compared || result.with_original || differs_anywhere(result)) return;
  const OtherGuesses guesses = telling_guesses(result);
  if (guesses.empty()) return;
  if (Comparison second = compare_outputs(question, guesses, progress); differs_anywhere(second))
    result = std::move(second);
} catch (const std::invalid_argument&) {
  progress.check();
}

void add_differences(Comparison& result) {
  if (result.with_original) return;
  const auto own = final_buffers(result.own->passes), other = final_buffers(result.other->passes);
  for (const Comparison::Output& output : result.outputs) {
    if (output.count == 0) continue;
    result.findings.push_back(
        {Severity::error, Code::differs,
         fmt::format("{} differs from the reference in {} of its {}: {}.", output.name,
                     grouped(output.count), counted(output.differs.size(), "element"),
                     first_difference(output, own.at(output.name), other.at(output.name),
                                      "the reference gives")),
         "Check which thread takes that element, and what it reads."});
  }
}

std::string outcome_of(const Comparison& result) {
  if (!result.compared) {
    const bool sampled =
        result.own->passes.back().shortfall || result.other->passes.back().shortfall;
    if (sampled) return "Only a sample of the blocks ran, so the outputs were not compared.";
    return fmt::format("The outputs were not compared, since the kernel did not run to its end{}.",
                       ran_whole(*result.own) ? " before the edit" : "");
  }
  std::uint64_t count = 0, rounded = 0;
  for (const Comparison::Output& output : result.outputs) {
    count += output.count;
    rounded += output.rounded;
  }
  if (result.with_original && count > 0)
    return fmt::format("The edit changes {}.", counted(count, "output"));
  if (result.with_original) {
    const bool races =
        std::ranges::count(findings_of(*result.own, {}), Code::race, &Finding::code) > 0;
    return races ? "The edit changes no output in this order of the threads, but a GPU may choose "
                   "another."
                 : "The edit changes no output.";
  }
  if (count > 0)
    return fmt::format("{} {} from the reference.", counted(count, "output"),
                       count == 1 ? "differs" : "differ");
  if (result.outputs.empty()) return "Neither kernel writes anything that can be compared.";
  return rounded > 0 ? "The outputs match the reference, apart from rounding."
                     : "The outputs match the reference.";
}

std::string costs_sentence(const Comparison& result) {
  const Comparison::Costs &own = result.own_costs, &other = result.other_costs;
  const char* than = result.with_original ? "before" : "for the reference";
  std::string text =
      fmt::format("{} ({} {})", counted(own.sectors, "sector"), grouped(other.sectors), than);
  if (own.wavefronts + other.wavefronts > 0)
    text +=
        fmt::format(", {} ({})", counted(own.conflicts, "bank conflict"), grouped(other.conflicts));
  return text + ".";
}

}  // namespace

std::shared_ptr<const Comparison> compare_runs(const ComparisonQuestion& question,
                                               Progress& progress) {
  Comparison result;
  try {
    result = compare_outputs(question, {}, progress);
  } catch (const std::invalid_argument&) {
    if (!question.reference.empty()) throw;
    // An edit may change the parameters. Any other complaint comes again.
    result = {.with_original = true, .own = run_kernels(question.own, progress)};
    result.other = result.own;
    result.summary =
        "The kernel took other inputs before the edit, so the outputs were not compared.";
    return std::make_shared<const Comparison>(std::move(result));
  }
  confirm_match(question, result, progress);
  add_differences(result);
  result.summary = outcome_of(result);
  if (result.compared) {
    result.own_costs = costs_of(*result.own, progress);
    result.other_costs = costs_of(*result.other, progress);
    result.summary += " " + costs_sentence(result);
  }
  if (!question.reference.puzzle.empty())
    judge_puzzle(find_puzzle(question.reference.puzzle), *question.other, result);
  return std::make_shared<const Comparison>(std::move(result));
}

}  // namespace dim3viz
