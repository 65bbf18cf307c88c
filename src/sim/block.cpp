#include "sim/block.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "sim/readings.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

constexpr std::uint64_t instructions_between_checks = 1U << 16U;

}  // namespace

Block::Block(const Program& program, const Launch& launch, Memory& memory, std::uint64_t budget)
    : program(program),
      launch(launch),
      memory(memory),
      habits(program.habits),
      host_launch_(launch),
      line_work_(program.lines.size()),
      segment_work_(program.segments.size()),
      steps_reached_(program.steps.size()),
      budget_(budget) {
  const Dim3 shape = program.kernels.at(0).cluster_in(launch);
  cluster = {shape, static_cast<unsigned>(product(shape))};
}

Block::~Block() = default;

bool Block::run(Dim3 block) {
  try {
    admit(block);
    return !abandoned;
  } catch (const Stopped&) {
    return false;
  }
}

void Block::start(Dim3 block) {
  index = block;
  serial = ++started_;
  instructions = copied_chunks = path_length = 0;
  patience_ = first_patience;
  if (warps_.empty()) forget_windows();
  shared.assign(program.dynamic_shared_offset + launch.shared, {});
  undefined_shared.clear();
  barriers = {};
  failed_waits = 0;
  warps_.reserve(launch.warps_per_block());
  for (auto i = static_cast<unsigned>(warps_.size()); i < launch.warps_per_block(); ++i)
    warps_.emplace_back(*this, i);
  for (Warp& warp : warps_) warp.reset();
  tell_observers();
  for (Observer* observer : observers) observer->block_started(block);
  if (until_check_in_++ % 16 == 0 && check_in) check_in();
  take_turn();
}

/// Shared memory moves with each new grid, and when a block pauses or goes on.
void Block::forget_windows() {
  for (Habit& habit : habits) {
    habit.window = {};
    habit.lanes = 0;
  }
}

void Block::tell_observers() {
  step_observers.clear();
  lists_offsets = false;
  watched = program.reads_clock;  // Which counts by lines.
  for (Observer* observer : observers) {
    observer->entered(*this);
    if (observer->follows_steps()) step_observers.push_back(observer);
    watched |= observer->follows_lines();
    lists_offsets |= !observer->reads_patterns();
  }
  watched |= !step_observers.empty();
}

void Block::take_turn() {
  alarm_ = std::min(budget_, instructions + instructions_between_checks);
  if (!members_.empty()) return take_turn_in_cluster();
  const std::uint32_t arrivals = grid_arrivals();
  for (bool busy = true; busy || pass_barrier();) {
    if (patience_ < 0) return pause(stalled_);  // It keeps its place on the GPU.
    busy = advance(warps_);
    if (grid_arrivals() == arrivals) continue;
    if (!std::exchange(synchronised_grid, true)) check_residency(warps_.front().site(0));
    leaves_grid_sync_ = true;
    return pause(at_grid_sync_);
  }
  finish_block();
}

void Block::finish_block() {
  for (Warp& warp : warps_) {
    if (warp.copies) check_readings_are_over(warp);
  }
  spent_stalled_ = 0;
  if (grid == 0) ++blocks_ended;
  balance.add({1, path_length, path_length, instructions});
}

[[gnu::noinline]] void Block::signal_globally(Warp& warp, const Access& access) {
  const bool polls = access.kind != Access::store && access.as_flag;
  if (polls) interact();
  if ((access.changed & access.lanes) != 0) {
    spent_stalled_ = 0;
    if (access.as_flag) patience_ = first_patience;
  } else if (polls && --patience_ < 0) {
    warp.polling.blocked();
  }
}

[[gnu::noinline]] void Block::interact() {
  interacts = true;
  if (!beside_others) return;
  abandoned = true;
  throw Stopped{};
}

void Block::expect_undefined() {
  undefined_shared.resize(shared.size() / 4 + 2);
  for (Warp& warp : warps_) warp.undefined.expect();
}

bool Block::all_at_one_barrier() const {
  const std::vector<Path>& first = warps_.front().paths.at_barrier;
  return std::ranges::all_of(warps_, [&](const Warp& warp) {
    const std::vector<Path>& waiting = warp.paths.at_barrier;
    return !waiting.empty() && waiting.front().lanes == warp.present &&
           waiting.front().next == first.front().next &&
           waiting.front().frame.calls == first.front().frame.calls;
  });
}

bool Block::pass_barrier() {
  auto first = warps_.begin();
  if (!all_at_one_barrier()) {
    if (pass_partial_barriers()) return true;
    for (const Warp& warp : warps_) {
      if (warp.paths.at_collective.empty()) continue;
      stop(Code::divergent_barrier, site_of(warp, warp.paths.at_collective.front()),
           "waits in a shuffle, a vote, WMMA or __syncwarp for lanes that wait somewhere else.",
           "Have every lane in its mask make the same call, or leave the others out of the mask.");
    }
    first = std::ranges::find_if(warps_, [](const Warp& warp) { return warp.paths.live() != 0; });
    if (first == warps_.end()) return false;
    check_barrier(*first, first->paths.at_barrier.front());
  }
  const Path& leader = first->paths.at_barrier.front();
  tally(static_cast<Tally>(awaited(*first, leader).variant));
  synchronised(
      {.line = line_of(*first, leader), .whole_grid = std::exchange(leaves_grid_sync_, false)});
  for (Warp& warp : warps_) warp.paths.pass_barrier();
  return true;
}

void Block::check_barrier(const Warp& first, const Path& leader) {
  for (const Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) {
      if (path.next == leader.next && path.frame.calls == leader.frame.calls) continue;
      const Site site = site_of(first, leader), other = site_of(warp, path);
      faults.add({Code::divergent_barrier, std::min(site.line, other.line),
                  std::max(site.line, other.line)},
                 [&] {
                   Fault result =
                       fault(Severity::error, site,
                             fmt::format("waits at a barrier while {} waits at another, at {}.",
                                         describe(other), program.place(other.line)),
                             "Move __syncthreads() to where every thread of the block passes.");
                   result.other = other;
                   return result;
                 });
    }
    const Mask gone = warp.present & ~warp.paths.live() & ~warp.aborted;
    if (gone == 0) continue;
    const Site site = site_of(first, leader);
    faults.add(
        {Code::exit_before_barrier, site.line},
        [&] {
          return fault(
              Severity::warning, {warp.site(first_of(gone)).thread, site.line, grid},
              "has ended without reaching this barrier.",
              "Current GPUs go on without it, but its share of the work may be missing. Guard "
              "the work instead of leaving early.");
        },
        std::popcount(gone));
  }
}

void Block::tally(Tally kind) {
  if (kind == Tally::none) return;
  unsigned voters = 0, ayes = 0;
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) {
      warp.enter(path.frame);
      voters += std::popcount(path.lanes);
      ayes += std::popcount(where(warp.in(awaited(warp, path).in[0]), path.lanes));
    }
  }
  const bool carried = kind == Tally::all ? ayes == voters : ayes > 0;
  const unsigned result = kind == Tally::count ? ayes : unsigned{carried};
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) {
      warp.enter(path.frame);
      fill(warp.out(awaited(warp, path).out[0]), path.lanes, [&](unsigned) { return result; });
    }
  }
}

void Block::executed(const Stretch& stretch) {
  for (Observer* observer : observers) {
    if (observer->follows_lines()) observer->executed(stretch);
  }
  line_work_[stretch.line].add(stretch.instructions, stretch.lanes);
  instructions += stretch.instructions;
  if (instructions > alarm_) check_progress(warps_[stretch.warp], stretch.lanes, stretch.line);
}

[[gnu::noinline]] void Block::check_progress(const Warp& warp, Mask lanes, unsigned line) {
  if (abandoned) throw Stopped{};
  if (instructions > budget_) {
    const Site site{warp.site(first_of(lanes)).thread, line, grid};
    if (interacts && !members_.empty() && launch.blocks() > cluster.size)
      refuse(program, line, "a long wait in a cluster, which may be for a later cluster");
    if (patience_ > first_patience) give_up_waiting(site);
    stop(Code::budget, site,
         fmt::format("is still running after its block's budget of {} warp instructions.",
                     grouped(budget_)),
         "Make sure that the loop ends, or raise --budget.");
  }
  alarm_ = std::min(budget_, instructions + instructions_between_checks);
  if (check_in) check_in();
}

std::vector<Work> Block::work() const {
  std::vector<Work> lines = line_work_;
  for (unsigned first = 0; first < segment_work_.size(); ++first) {
    for (unsigned i = first; i < program.segments[first].end; ++i) {
      const unsigned line = program.steps[i].line;
      if (line == 0) continue;
      lines[line].instructions += segment_work_[first].instructions;
      lines[line].active_lanes += segment_work_[first].active_lanes;
    }
  }
  return lines;
}

std::vector<std::uint64_t> Block::segment_runs() const {
  std::vector<std::uint64_t> runs(segment_work_.size());
  for (unsigned first = 0; first < runs.size(); ++first) {
    if (program.segments[first].end != 0)
      runs[first] = segment_work_[first].instructions + steps_reached_[first];
  }
  return runs;
}

void Block::synchronised(const Synchronisation& event) {
  for (Observer* observer : observers) observer->synchronised(event);
}

void Block::signalled(const Signal& signal) {
  for (Observer* observer : observers) observer->signalled(signal);
}

void Block::landed(const Access& store, bool at_barrier) {
  for (Observer* observer : observers) observer->landed(store, at_barrier);
}

std::string Block::describe(const Site& site) const {
  const std::string thread = sim::describe(site.thread, launch_of(site.grid));
  return site.grid == 0 ? thread : fmt::format("{} of child grid {}", thread, site.grid);
}

Fault Block::fault(Severity severity, const Site& site, std::string_view what,
                   std::string fix) const {
  const std::string cause =
      fmt::format("At {}, {} {}", program.place(site.line), describe(site), what);
  return {.finding = {.severity = severity, .cause = cause, .fix = std::move(fix)}, .site = site};
}

void Block::stop(Code code, const Site& site, std::string_view what, std::string fix) {
  faults.add({code, site.line, ~std::uint64_t{0}},
             [&] { return fault(Severity::error, site, what, std::move(fix)); });
  throw Stopped{};
}

}  // namespace dim3viz::sim
