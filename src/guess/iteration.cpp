#include "guess/iteration.h"

#include <algorithm>
#include <chrono>
#include <ranges>

#include "guess/soundings.h"
#include "guess/swaps.h"
#include "trace/sampling.h"

namespace dim3viz {
namespace {

/// For all the states that are kept.
constexpr std::uint64_t most_remembered_bytes = std::uint64_t{256} << 20U;
constexpr std::uint64_t most_remembered = 64;

/// Gives a device back when it goes out of scope.
struct DeviceLoan {
  DeviceLoan(const Iteration& iteration, unsigned launch, sim::Device& device)
      : owner(&device), trace{.state = iteration.state_of(launch, std::move(device))} {}
  DeviceLoan(const DeviceLoan&) = delete;
  DeviceLoan& operator=(const DeviceLoan&) = delete;
  ~DeviceLoan() { *owner = std::move(trace.state.device); }

  sim::Device* owner;
  Trace trace;
};

}  // namespace

Iteration::Iteration(std::span<const KernelPass> first, const std::vector<std::string>& swaps,
                     bool remembers, Progress& progress)
    : first_(first), remembers_(remembers), precautions_(first.size()) {
  for (const KernelPass& pass : first) {
    const auto add_shell = [&](const DeviceState& state) {
      shells_.push_back({{}, state.parameters, state.buffers, state.pointers});
    };
    pass.ran() ? add_shell(pass.trace.state) : add_shell(load_arguments(pass, progress));
  }
  now_ = {{}, first_device(progress), true};
  find_arrays(progress);
  rings_ = named_rings(arrays_, swaps);
  if (swaps.empty()) choose_rings();
  for (const KernelPass& pass : first) {
    for (const Argument& argument : pass.arguments) {
      if (!argument.held || !argument.held->copied) continue;
      obstacle_ = "A later launch gets a copy in " + argument.input.name +
                  ", which cannot be made again at each step. Pass it a plain buffer.";
    }
  }
}

void Iteration::choose_rings() try {
  rings_ = evident_rings(arrays_);
} catch (const std::invalid_argument& error) {
  obstacle_ = error.what();
}

/// It has the buffers of all the launches, each as the first that takes it finds it.
sim::Device Iteration::first_device(Progress& progress) const {
  sim::Device device = load_arguments(first_.back(), progress).device;
  for (const KernelPass& pass : first_ | std::views::reverse | std::views::drop(1)) {
    const DeviceState earlier = load_arguments(pass, progress);
    for (const Buffer& buffer : earlier.buffers) {
      std::ranges::copy(earlier.device.memory.bytes(buffer.region),
                        device.memory.bytes(buffer.region).begin());
    }
  }
  return device;
}

void Iteration::find_arrays(Progress& progress) {
  constexpr unsigned scattered = 24;
  for (unsigned launch = 0; launch < first_.size(); ++launch) {
    const KernelPass& pass = first_[launch];
    const TraceOptions& options = pass.options;
    Soundings found;
    if (pass.ran()) {
      DeviceLoan loan(*this, launch, now_.device);
      sim::Memory& memory = loan.trace.state.device.memory;
      memory.set_checkpoint();
      found = sound_blocks(*pass.program, loan.trace.state,
                           {options.launch, options.arch, options.budget,
                            scattered_blocks(options.launch.grid, scattered)},
                           progress)
                  .value_or(found);
      memory.roll_back();
    }
    const std::vector<Buffer>& buffers = shells_[launch].buffers;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const Buffer& buffer = buffers[i];
      auto array = std::ranges::find(arrays_, buffer.region,
                                     [](const Array& each) { return each.buffer.region; });
      if (array == arrays_.end()) {
        array = arrays_.insert(array,
                               {i < pass.names.size() ? pass.names[i] : buffer.input.name, buffer});
      }
      // Where those blocks have left a buffer alone, its declaration tells.
      const bool seen = buffer.region < found.size() && found[buffer.region].touched();
      const bool writes = seen ? found[buffer.region].written
                               : !buffer.input.read_only && buffer.input.kind == ptx::Input::buffer;
      array->read |= seen ? found[buffer.region].read : buffer.input.read_only;
      array->written |= writes;
      if (writes) array->writer = launch;
    }
  }
}

DeviceState Iteration::state_of(unsigned launch, sim::Device device) const {
  const DeviceState& shell = shells_[launch];
  for (const Buffer& buffer : shell.buffers) {
    if (buffer.input.kind == ptx::Input::buffer)
      device.memory.rename(buffer.region, buffer.input.name, buffer.input.element.size);
  }
  return {std::move(device), shell.parameters, shell.buffers, shell.pointers};
}

/// The states that are kept are evenly spaced, and every other one goes when there are too many.
void Iteration::remember() const {
  const unsigned step = now_.place.step;
  std::uint64_t bytes = 1;
  for (const sim::Region& region : now_.device.memory.regions()) bytes += region.size;
  const std::uint64_t most = std::min(most_remembered_bytes / bytes, most_remembered);
  if (!remembers_ || most == 0 || step % steps_apart_ != 0 || kept_.contains(step)) return;
  while (kept_.size() >= most) {
    steps_apart_ *= 2;
    std::erase_if(kept_, [&](const auto& state) { return state.first % steps_apart_ != 0; });
  }
  if (step % steps_apart_ == 0) kept_.emplace(step, now_.device.copy());
}

void Iteration::Cursor::go_back_for(Place wanted) {
  State& now = iteration_->now_;
  if (now.is_whole && now.can_undo && Place{now.place.step, now.place.launch - 1} == wanted) {
    now.device.memory.roll_back();
    now.place = wanted;
    now.can_undo = now.stopped = false;
    return;
  }
  auto kept = iteration_->kept_.upper_bound(wanted.step);
  const bool has_kept = kept != iteration_->kept_.begin();
  const Place start{has_kept ? (--kept)->first : 1, 0};
  if (now.is_whole && now.place <= wanted && now.place >= start) return;
  now = {};  // So that two devices never take room at once.
  now = {start, has_kept ? kept->second.copy() : iteration_->first_device(*progress_), true};
}

void Iteration::Cursor::start_next_step() {
  if (!iteration_->obstacle_.empty()) throw std::invalid_argument(iteration_->obstacle_);
  State& now = iteration_->now_;
  const auto bytes_of = [&](unsigned array) {
    return now.device.memory.bytes(iteration_->arrays_[array].buffer.region);
  };
  // The contents move, rather than the pointers, so every buffer keeps its name in a report.
  for (const Ring& ring : iteration_->rings_) {
    for (std::size_t i = 1; i < ring.size(); ++i)
      std::ranges::swap_ranges(bytes_of(ring[i - 1]), bytes_of(ring[i]));
  }
  now.place = {now.place.step + 1, 0};
  now.can_undo = false;
  iteration_->remember();
}

bool Iteration::Cursor::go_to(Place wanted) {
  go_back_for(wanted);
  const State& now = iteration_->now_;
  for (const unsigned from = now.place.step; now.place < wanted && !now.stopped;) {
    progress_->report(now.place.step - from, wanted.step + 1 - from);
    if (now.place.launch == iteration_->first_.size()) {
      start_next_step();
    } else if (!run_next({})) {
      return false;
    }
  }
  return !now.stopped;
}

bool Iteration::Cursor::run_next(const decltype(TraceOptions::recorders)& recorders) {
  using namespace std::chrono_literals;
  State& now = iteration_->now_;
  const auto [step, launch] = now.place;
  const KernelPass& pass = iteration_->first_[launch];
  if (!pass.ran()) return false;
  TraceOptions options = pass.options;
  options.sample.clear();
  options.selected.reset();
  options.recorders = recorders;

  // A quick launch is left to end, and its own progress would hide that of the steps.
  Progress unwatched;
  const auto start = std::chrono::steady_clock::now();
  now.is_whole = false;
  DeviceLoan loan(*iteration_, launch, now.device);
  Trace& trace = loan.trace;
  trace_in_place(*pass.program, options, iteration_->precautions_[launch], trace,
                 iteration_->launches_are_slow_ ? *progress_ : unwatched);
  if (trace.cancelled) trace.state.device.memory.roll_back();
  now.is_whole = true;
  now.can_undo = !trace.cancelled;
  if (trace.cancelled) throw Cancelled();
  iteration_->launches_are_slow_ = std::chrono::steady_clock::now() - start > 300ms;
  ++now.place.launch;
  now.stopped = !trace.complete;

  auto& findings = iteration_->findings_;
  for (const sim::Fault& fault : trace.faults) {
    Finding finding = placed_finding(fault, *pass.program);
    const bool is_known = std::ranges::any_of(findings, [&](const auto& known) {
      return known.second.code == finding.code && known.second.line == finding.line &&
             (known.first < step || known.second.cause == finding.cause);
    });
    if (!is_known) findings.emplace_back(step, std::move(finding));
  }
  return trace.complete;
}

std::vector<std::pair<unsigned, Finding>> Iteration::Cursor::findings(unsigned last_step) const {
  auto found = iteration_->findings_;
  std::erase_if(found, [&](const auto& each) { return each.first > last_step; });
  return found;
}

Trace Iteration::Cursor::try_launch(unsigned launch, const TraceOptions& options) {
  iteration_->now_.can_undo = false;
  return iteration_->try_launch(launch, device(), options, *progress_);
}

Trace Iteration::try_launch(unsigned launch, sim::Device& device, const TraceOptions& options,
                            Progress& progress) const {
  DeviceLoan loan(*this, launch, device);
  Trace& trace = loan.trace;
  Precautions precautions;
  trace_in_place(*first_[launch].program, options, precautions, trace, progress);
  trace.state.device.memory.roll_back();
  if (trace.cancelled) throw Cancelled();
  return {.faults = std::move(trace.faults),
          .blocks_chosen = trace.blocks_chosen,
          .blocks_run = trace.blocks_run,
          .recorders = std::move(trace.recorders)};
}

}  // namespace dim3viz
