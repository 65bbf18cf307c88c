// The interpreter's main loop: it follows one path of a warp at a time.

#include <fmt/format.h>

#include <cstring>

#include "sim/vectorised.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

constexpr unsigned deepest_call = 1024, most_registers = 1U << 16U, largest_stack = 512U << 10U;

bool same_sizes(const std::vector<Span>& a, const std::vector<Span>& b) {
  return std::ranges::equal(a, b, {}, &Span::size, &Span::size);
}

void copy_spans(Warp& warp, Mask lanes, const Frame& source, const std::vector<Span>& from,
                const Frame& target, const std::vector<Span>& to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    const unsigned start = source.local_start + from[i].offset,
                   goal = target.local_start + to[i].offset, size = from[i].size;
    const auto copy = [&](std::size_t bytes) {
      for (const unsigned lane : Lanes{lanes})
        std::memmove(warp.local[lane].data() + goal, warp.local[lane].data() + start, bytes);
    };
    // A constant size needs no call.
    size == 4 ? copy(4) : size == 8 ? copy(8) : copy(size);
    if (warp.undefined.possible()) warp.undefined.copy_local(lanes, start, goal, size);
    for (Observer* observer : warp.block.step_observers) {
      for (const unsigned lane : Lanes{lanes})
        observer->copied(warp.index, lane, start, goal, size);
    }
  }
}

void branch(Warp& warp, Path path, const Step& step, Mask taken) {
  warp.paths.expect(path, step.join, false);
  Path jumping = path;
  jumping.lanes = taken;
  jumping.next = step.target;
  path.lanes &= ~taken;
  // The lanes that are earlier in the code go first.
  if (jumping.next < path.next) std::swap(jumping, path);
  warp.paths.ready.push_back(jumping);
  warp.paths.ready.push_back(path);
}

void branch_by_table(Warp& warp, Path path, const Step& step) {
  const auto& table = warp.block.program.tables[step.target];
  const Row& choices = warp.in(step.in[0]);
  warp.paths.expect(path, step.join, false);
  for (Mask rest = path.lanes; rest != 0; rest &= ~path.lanes) {
    const auto choice = static_cast<std::uint32_t>(choices[first_of(rest)]);
    if (choice >= table.size()) {
      warp.block.stop(Code::out_of_bounds, warp.site(first_of(rest)), "jumps outside a switch.",
                      "Look for an unset variable.");
    }
    path.lanes = alike(choices, rest, 4);
    path.next = table[choice];
    warp.paths.resume(path);
  }
}

Frame callee_frame(Warp& warp, const Path& caller, const Step& step, unsigned lane) {
  const Program& program = warp.block.program;
  const Signature& call = program.calls[step.target];
  const unsigned index = program.routine_at(warp.in(step.in[0])[lane]);
  if (index == nowhere || program.kernels.contains(index) ||
      !same_sizes(call.arguments, program.routines[index].signature.arguments) ||
      !same_sizes(call.results, program.routines[index].signature.results)) {
    warp.block.stop(
        Code::out_of_bounds, warp.site(lane),
        "calls through a pointer that is not to a function of that type.",
        "Make objects with virtual functions, and take functions' addresses, on the device.");
  }
  const Frame& from = caller.frame;
  const unsigned local_start = round_up(from.local_end, 16U);
  const Frame frame{
      .routine = index,
      .depth = from.depth + 1,
      .register_start = from.register_start + program.routines[from.routine].registers,
      .local_start = local_start,
      .local_end = local_start + program.routines[index].local_size,
      .line = warp.line,
      .heeded = warp.heeds(step),
      .calls = from.calls * 0x9e3779b97f4a7c15U + caller.next};
  if (frame.depth > deepest_call || frame.register_start > most_registers ||
      frame.local_end > largest_stack) {
    warp.block.stop(Code::budget, warp.site(lane),
                    fmt::format("runs out of stack, {} calls deep.", from.depth),
                    "Make sure that the recursion ends.");
  }
  return frame;
}

void call(Warp& warp, Path path, const Step& step) {
  const Program& program = warp.block.program;
  warp.paths.expect(path, path.next, true);
  for (Mask rest = path.lanes; rest != 0;) {
    const Mask lanes = step.in[0] < 0 ? rest : alike(warp.in(step.in[0]), rest, 8);
    const Frame frame = callee_frame(warp, path, step, first_of(rest));
    const Routine& routine = program.routines[frame.routine];
    warp.enter(frame);
    warp.undefined.enter(warp, lanes);
    copy_spans(warp, lanes, path.frame, program.calls[step.target].arguments, frame,
               routine.signature.arguments);
    warp.enter(path.frame);
    warp.paths.ready.push_back({lanes, routine.start, frame, path.join});
    rest &= ~lanes;
  }
}

void leave(Warp& warp, const Path& path) {
  const Program& program = warp.block.program;
  // Any join inside the function lay on the way here, so this one is the call's.
  const Path& caller = warp.paths.after_join(path);
  copy_spans(warp, path.lanes, path.frame, program.routines[path.frame.routine].signature.results,
             caller.frame, program.calls[program.steps[caller.next - 1].target].results);
  warp.paths.arrive(path);
}

/// Carries out a step after which the path does not simply go on.
[[gnu::noinline]] void turn(Warp& warp, const Path& path, const Step& step, Mask lanes) {
  switch (step.flow) {
    case Flow::branch:
      return branch(warp, path, step, lanes);
    case Flow::table:
      return branch_by_table(warp, path, step);
    case Flow::call:
      return call(warp, path, step);
    case Flow::leave:
      return leave(warp, path);
    case Flow::barrier:
      return warp.paths.at_barrier.push_back(path);
    case Flow::partial_barrier:
      return warp.block.reach_partial_barrier(warp, path, step);
    case Flow::collective:
      warp.paths.at_collective.push_back(path);
      complete_collective(warp);
      return;
    case Flow::abort:
      step.run(warp, step, lanes);
      warp.aborted |= lanes;
      [[fallthrough]];
    default:
      warp.paths.end(path);
  }
}

/// Takes one step at a time, for those who want to know of each line, step or undefined value.
[[gnu::noinline]] void follow_closely(Warp& warp, Path path) {
  const Step* steps = warp.block.program.steps.data();
  const std::span step_observers(warp.block.step_observers);
  const unsigned meeting = warp.paths.meeting_step(path);
  Stretch stretch{.warp = warp.index, .line = warp.line, .lanes = path.lanes};
  const auto report = [&] {
    if (stretch.instructions != 0) warp.block.executed(stretch);
    stretch.instructions = 0;
  };
  while (path.next != meeting) {
    const Step& step = steps[path.next];
    const unsigned line = step.line != 0 ? step.line : path.frame.line;
    if (line != stretch.line) {
      report();
      warp.line = stretch.line = line;
    }
    ++stretch.instructions;
    warp.block.reached(path.next);
    if (warp.undefined.possible()) warp.undefined.step(warp, path);
    ++path.next;
    const Mask lanes = step.guarded ? guarded_lanes(warp, step, path.lanes) : path.lanes;
    if (lanes == 0) continue;
    for (Observer* observer : step_observers) observer->stepping(warp, step, lanes);
    if (step.flow == Flow::next) {
      step.run(warp, step, lanes);
    } else if (step.flow == Flow::branch && lanes == path.lanes) {
      const bool loops = std::exchange(path.next, step.target) > step.target;
      if (!loops) continue;
      report();
      if (warp.polling.spinning()) return warp.paths.ready.push_back(path);
    } else {
      report();
      return turn(warp, path, step, lanes);
    }
  }
  report();
  warp.paths.arrive(path);
}

/// Does the same, a segment at a time, for the path that runs first.
void follow(Warp& warp) {
  Block& block = warp.block;
  const Program& program = block.program;
  Paths& paths = warp.paths;
  Path& path = paths.ready.back();
  const Mask active = path.lanes;
  const unsigned meeting = paths.meeting_step(path), caller_line = path.frame.line;
  for (unsigned next = path.next; next != meeting;) {
    const Segment& segment = program.segments[next];
    const Step* const busy_end = program.busy_steps.data() + segment.last;
    for (const Step* step = program.busy_steps.data() + segment.first; step != busy_end; ++step) {
      const Mask lanes = step->guarded ? guarded_lanes(warp, *step, active) : active;
      warp.line = step->line != 0 ? step->line : caller_line;
      if (lanes != 0) step->run(warp, *step, lanes);
    }
    block.executed(warp, next, active, caller_line);
    next = segment.end;
    if (segment.flow == Flow::next) continue;
    if (segment.flow == Flow::barrier) return paths.reach_barrier(next);
    if (segment.flow == Flow::exit && path.join == nowhere) return paths.end_unexpected();
    const Step& last = program.steps[next - 1];
    Mask lanes = active;
    if (segment.invariant_branch != nowhere) {
      lanes &= warp.taking[segment.invariant_branch];
    } else if (segment.guarded) {
      lanes = guarded_lanes(warp, last, active);
    }
    if (lanes == 0) continue;
    if (segment.flow != Flow::branch || lanes != active) {
      warp.line = last.line != 0 ? last.line : caller_line;
      return turn(warp, paths.take(next), last, lanes);
    }
    const bool loops = std::exchange(next, segment.target) > segment.target;
    if (loops && warp.polling.spinning()) {
      path.next = next;
      return;
    }
  }
  paths.arrive(paths.take(meeting));
}

void run_until_waiting(Warp& warp) {
  Paths& paths = warp.paths;
  while (!paths.ready.empty() || (!paths.at_collective.empty() && complete_collective(warp)) ||
         (paths.has_joins() && paths.stop_waiting())) {
    warp.enter(paths.ready.back().frame);
    if (warp.block.watched || warp.undefined.possible()) {
      follow_closely(warp, paths.take(paths.ready.back().next));
    } else {
      follow(warp);
    }
    if (!warp.polling.spinning()) continue;
    // What it waits for may be up to its own other lanes, or else to another warp.
    warp.polling.yielded();
    if (!paths.ready.empty()) std::ranges::rotate(paths.ready, paths.ready.end() - 1);
    if (!paths.stop_waiting()) return;
  }
}

bool run_warps(std::vector<Warp>& warps) {
  bool busy = false;
  Block& block = warps.front().block;
  std::uint64_t longest = 0;
  for (Warp& warp : warps) {
    const std::uint64_t before = block.instructions;
    run_until_waiting(warp);
    longest = std::max(longest, block.instructions - before);
    busy |= !warp.paths.ready.empty();
  }
  block.path_length += longest;
  return busy;
}

const auto best_runner = vectorised<run_warps>();

}  // namespace

bool advance(std::vector<Warp>& warps) { return best_runner(warps); }

}  // namespace dim3viz::sim
