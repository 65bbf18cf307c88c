#include "guess/uncovered.h"

#include <fmt/format.h>

#include "guess/effort.h"
#include "guess/integer_roles.h"
#include "launch/coverage.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

/// A launch with less work is always recorded, since that costs next to nothing.
constexpr double little_work = 2e6;

bool is_integer(const Argument& argument) {
  const auto& parts = argument.input.element.components;
  return argument.input.kind == ptx::Input::value && parts.size() == 1 &&
         parts[0].type.is_integer();
}

/// Not if a size is a guess, which follows the launch; nor if the launch may be one of several that
/// each start at an offset.
bool can_be_judged(const Plan& plan) {
  return plan.options.data || std::ranges::none_of(plan.arguments, [](const Argument& argument) {
           const std::string& name = argument.input.name;
           const bool stated = argument.origin == Origin::given || argument.is_from_host();
           return is_integer(argument) &&
                  ((names_a_size(name) && !stated) ||
                   (role_of(name) == IntegerRole::origin && !name_has(name, {"seed", "shift"})));
         });
}

bool overruns(std::span<const sim::Fault> faults, const Buffer& buffer) {
  return std::ranges::any_of(faults, [&](const sim::Fault& fault) {
    return fault.finding.code == Code::out_of_bounds && fault.region == buffer.region;
  });
}

std::uint64_t elements_in(const Buffer& buffer) {
  return static_cast<std::uint64_t>(product(buffer.size));
}

/// With a guessed launch, it is no mistake of the user's.
Finding uncovered(const Plan& plan, std::string cause, std::string fix) {
  if (plan.launch_origin != Origin::guessed)
    return {Severity::error, Code::uncovered, std::move(cause), std::move(fix)};
  return {Severity::note, Code::uncovered, std::move(cause),
          "The launch is a guess: give the real one with --grid and --block."};
}

std::string left_out_text(const Buffer& buffer, std::uint64_t touched, std::uint64_t first) {
  return fmt::format("No thread touches {0} of the {1} of {2}. The first is {2}[{3}].",
                     grouped(elements_in(buffer) - touched),
                     counted(elements_in(buffer), "element"), buffer.input.name, first);
}

std::string grid_advice(const Launch& launch, const Buffer& buffer, std::uint64_t touched,
                        int axis) {
  const Size3 size = buffer.size;
  if (rank(size) == launch.dimensions() && touched == product(min(size, launch.reach()))) {
    return fmt::format("Round the number of blocks up: use grid {} with block {}.",
                       shape(covering_grid(size, launch.block)), shape(launch.block));
  }
  return fmt::format(
      "The grid needs more blocks along {}: round their number up, or use a grid-stride loop.",
      axis_name(axis));
}

}  // namespace

CoverageCheck::CoverageCheck(Plan& plan, const Rehearsal& rehearsal, Rig& rig) : evidence_(plan) {
  if (!can_be_judged(plan)) return;
  only_sizes_ = std::ranges::all_of(plan.arguments, [](const Argument& argument) {
    return !is_integer(argument) || names_a_size(argument.input.name);
  });
  const bool has_size = !evidence_.sizes().empty() || plan.launch_origin == Origin::read ||
                        std::ranges::any_of(plan.arguments, [](const Argument& argument) {
                          return argument.input.kind == ptx::Input::buffer && !argument.grows;
                        });
  if (has_size && !plan.program->grid_workspace &&
      std::ranges::none_of(rehearsal.blocks, &Rehearsal::Block::waits)) {
    for (int axis = 0; axis < plan.program->dimensions; ++axis)
      try_axis(plan, rehearsal, rig, axis);
  }
  if (!is_in_doubt(plan, rehearsal)) return;
  plan.options.recorders.emplace_back([kernel = plan.kernel](const DeviceState& state) {
    return std::make_shared<TouchRecorder>(*kernel, state);
  });
}

void CoverageCheck::try_axis(const Plan& plan, const Rehearsal& rehearsal, Rig& rig, int axis) {
  const Launch& launch = plan.options.launch;
  const std::uint64_t budget = Script{}.budget;
  // As far as an `int` holds the index of a thread that takes several elements.
  const unsigned far =
      std::min((1U << 27U) / launch.block[axis], plan.options.arch.max_grid()[axis] - 1);
  if (far <= launch.grid[axis]) return;
  const auto with = [&](Dim3 triple, unsigned value) {
    triple[axis] = value;
    return triple;
  };

  const unsigned next = launch.grid[axis];
  Probe probe{axis, TouchRecorder(*plan.kernel, rig.set(plan))};
  const auto run_next = [&](Dim3 beside) {
    return rig.run(plan, with(launch.grid, next + 1), with(beside, next), budget, {&probe.touched});
  };
  Rig::Turn turn = run_next(Dim3(0));
  if (with(launch.grid, 1) != Dim3(1)) turn.faults.append(run_next(launch.grid - 1U).faults);
  probe.faults = turn.faults.faults();
  // A block that only loads a halo has no work of its own.
  if (turn.finished && probe.faults.empty() &&
      std::ranges::none_of(probe.touched.buffers, &TouchRecorder::Touched::written))
    return;

  // A kernel that shares its work among however many blocks there are needs no more of them.
  TouchRecorder beyond(*plan.kernel, rig.set(plan));
  const Dim3 huge = with(launch.grid, far + 1);
  if (rig.run(plan, huge, Dim3(0), budget, {}).instructions !=
      rehearsal.blocks.front().instructions)
    return;
  const auto faults = rig.run(plan, huge, with(Dim3(0), far), budget, {&beyond}).faults.faults();
  for (std::size_t i = 0; i < rehearsal.buffers.size(); ++i) {
    probe.guarded.push_back(!beyond.buffers[i].read && !beyond.buffers[i].written &&
                            !overruns(faults, rehearsal.buffers[i]));
  }
  probes_.push_back(std::move(probe));
}

bool CoverageCheck::holds_data(const Buffer& buffer) const {
  return buffer.input.kind == ptx::Input::buffer &&
         std::ranges::any_of(evidence_.sizes(), [&](const EvidentSize& size) {
           return product(size.shape) == product(buffer.size);
         });
}

/// Recording slows a large launch, so it is left out where the rehearsal has reached the data's
/// end.
bool CoverageCheck::is_in_doubt(const Plan& plan, const Rehearsal& rehearsal) const {
  if (probes_.empty() && evidence_.sizes().empty()) return false;
  if (work_of_launch(plan.options.launch, rehearsal) < little_work) return true;
  std::set<std::uint64_t> ends;
  bool reaches_an_end = false;
  for (std::size_t i = 0; i < rehearsal.buffers.size(); ++i) {
    const Buffer& buffer = rehearsal.buffers[i];
    const std::uint64_t extent = rehearsal.footprints.at(buffer.input.name).extent;
    if (holds_data(buffer) && extent > 0) {
      ends.insert(extent);
      reaches_an_end |= extent >= elements_in(buffer);
    }
    const bool grows = argument_named(plan.arguments, buffer.input.name).grows;
    for (const Probe& probe : probes_) {
      if ((probe.guarded[i] || holds_data(buffer)) &&
          (probe.touched.buffers[i].elements.extent() > extent ||
           (grows && overruns(probe.faults, buffer))))
        return true;
    }
  }
  return ends.size() == 1 && !reaches_an_end;
}

/// An element of this buffer that is the launch's business, and that only the probe touches.
std::optional<std::uint64_t> CoverageCheck::first_missed(const Plan& plan, const Trace& trace,
                                                         const TouchRecorder& launch,
                                                         const Probe& probe,
                                                         std::size_t place) const {
  const Buffer& buffer = trace.state.buffers[place];
  const ElementSet& touched = launch.buffers[place].elements;
  const bool grows = argument_named(plan.arguments, buffer.input.name).grows;
  if (buffer.input.kind != ptx::Input::buffer || buffer.input.image) return std::nullopt;
  auto first = probe.touched.buffers[place].elements.first_not_in(
      touched, trace.complete ? 0 : touched.extent());
  if (probe.guarded[place]) {
    // The kernel's own guard says how far the data goes, and a guessed size may fall short of that.
    if (grows && evidence_.sizes().empty() && plan.launch_origin != Origin::read)
      return std::nullopt;
    if (!first && grows && overruns(probe.faults, buffer) && !overruns(trace.faults, buffer) &&
        touched.extent() > 0)
      first = elements_in(buffer);
    return first;
  }
  // With no guard, only its size says so; but it may hold just a result for each block or thread.
  const std::uint64_t count = touched.count();
  if (!holds_data(buffer) || (grows && !plan.options.data) || count <= trace.blocks_run ||
      (count >= elements_in(buffer) / 2 && evidence_.explains(count)))
    return std::nullopt;
  for (std::size_t other = 0; other < launch.buffers.size(); ++other) {
    const Buffer& input = trace.state.buffers[other];
    const bool is_done = holds_data(input) &&
                         launch.buffers[other].elements.extent() == elements_in(input) &&
                         (!probe.touched.buffers[other].read || overruns(probe.faults, input));
    if (is_done && !launch.buffers[other].written && launch.buffers[place].written)
      return std::nullopt;
  }
  return first;
}

std::optional<Finding> CoverageCheck::short_grid(const Plan& plan, const Trace& trace,
                                                 const TouchRecorder& launch) const {
  // An output that is left unwritten says more than an input that is left unread.
  for (const bool written : {true, false}) {
    for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
      if (launch.buffers[i].written != written) continue;
      for (const Probe& probe : probes_) {
        const auto first = first_missed(plan, trace, launch, probe, i);
        if (!first) continue;
        const Buffer& buffer = trace.state.buffers[i];
        const ElementSet& touched = launch.buffers[i].elements;
        return uncovered(
            plan,
            trace.complete && *first < elements_in(buffer)
                ? left_out_text(buffer, touched.count(), touched.first_gap())
                : fmt::format("No thread touches {}[{}], though one more block would.",
                              buffer.input.name, *first),
            grid_advice(plan.options.launch, buffer,
                        *first < elements_in(buffer) ? touched.count() : 0, probe.axis));
      }
    }
  }
  return std::nullopt;
}

std::optional<Finding> CoverageCheck::short_indices(const Plan& plan, const Trace& trace,
                                                    const TouchRecorder& launch) const {
  const Launch& sizes = plan.options.launch;
  std::optional<std::size_t> output;
  std::set<std::pair<std::uint64_t, std::uint64_t>> spans;  // Counts, and extents.
  std::size_t buffers = 0;
  bool stated = plan.options.data.has_value();
  for (std::size_t i = 0; i < launch.buffers.size(); ++i) {
    const Buffer& buffer = trace.state.buffers[i];
    const ElementSet& touched = launch.buffers[i].elements;
    if (touched.extent() == 0 || (!holds_data(buffer) && touched.count() < warp_size)) continue;
    if (!holds_data(buffer) || overruns(trace.faults, buffer)) return std::nullopt;
    spans.insert({touched.count(), touched.extent()});
    ++buffers;
    stated |= !argument_named(plan.arguments, buffer.input.name).grows;
    if (launch.buffers[i].written) output = i;
  }
  if (!output || spans.size() != 1) return std::nullopt;
  const Buffer& buffer = trace.state.buffers[*output];
  const auto [count, extent] = *spans.begin();
  const std::uint64_t size = elements_in(buffer),
                      gap = launch.buffers[*output].elements.first_gap();
  if (count >= size || count < 2 || evidence_.explains(count) ||
      evidence_.explains(count * buffer.input.element.components.size()))
    return std::nullopt;
  const bool is_row = std::ranges::any_of(
      evidence_.sizes(), [&](const EvidentSize& each) { return each.shape == Size3(size, 1, 1); });
  const bool one_each = count == sizes.threads() || count == sizes.threads_per_block();
  const bool skips_blocks =
      is_row && count != extent && gap >= warp_size && gap % sizes.threads_per_block() == 0;
  if (!skips_blocks && count != extent && !(one_each && is_row)) return std::nullopt;
  // Work in place often leaves a part alone, and an output may well lack its last element.
  if (!skips_blocks && !one_each &&
      (count <= size / 4 || (buffers == 1 && (launch.buffers[*output].read || count + 1 == size))))
    return std::nullopt;
  // With guessed sizes, these may be the results of threads that each loop n times, or that share
  // n steps among them. A kernel that ignores its block's index does neither.
  if (!skips_blocks && one_each && !stated) {
    const bool repeats = !probes_.empty() && probes_.front().touched.buffers[*output].written &&
                         probes_.front().touched.buffers[*output].elements.extent() <= extent;
    if (!repeats || trace.total().instructions >=
                        sizes.blocks() * sizes.warps_per_block() * elements_in(buffer))
      return std::nullopt;
  }
  return uncovered(plan, left_out_text(buffer, count, gap),
                   "More blocks would not reach them: check the index and its guard.");
}

std::optional<Finding> CoverageCheck::verdict(const Plan& plan, const Trace& trace) const {
  const auto recorders = trace.recorded<TouchRecorder>();
  if (recorders.empty() || trace.blocks_run < trace.blocks_chosen) return std::nullopt;
  TouchRecorder launch(*plan.kernel, trace.state);
  for (const TouchRecorder* recorder : recorders) launch.add(*recorder);
  if (auto finding = short_grid(plan, trace, launch)) return finding;
  return trace.complete && only_sizes_ ? short_indices(plan, trace, launch) : std::nullopt;
}

}  // namespace dim3viz
