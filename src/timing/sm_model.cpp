#include "timing/sm_model.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace dim3viz {
namespace {

class SmModel {
 public:
  SmModel(const BlockProgram& program, const SmSetup& setup)
      : program_(program),
        setup_(setup),
        per_block_(static_cast<unsigned>(program.warps.size())),
        blocks_(setup.resident_blocks),
        warps_(blocks_.size() * per_block_),
        schedulers_(setup.schedulers) {
    history_.warps.resize(warps_.size());
    for (unsigned i = 0; i < schedulers_.size(); ++i) schedulers_[i].current = i;
  }

  SmHistory run() && {
    for (unsigned block = 0; block < blocks_.size(); ++block) start_block(block, 0);
    for (; running_ > 0 && now_ < most_cycles && !history_.is_steady; ++now_) {
      std::uint8_t issued = 0;
      // They take turns at being first, since they compete for the queues.
      for (unsigned i = 0; i < setup_.schedulers; ++i)
        issued += take_turn((now_ + i) % setup_.schedulers) ? 1 : 0;
      history_.issued.push_back(issued);
    }
    for (unsigned i = 0; i < warps_.size(); ++i) {
      const Warp& warp = warps_[i];
      mark(i, now_,
           warp.at_barrier          ? WarpState::at_barrier
           : warp.ready_at == never ? WarpState::absent
                                    : WarpState::ready);
    }
    history_.first = history_.is_steady ? rounds_[settling] : 0;
    history_.last = now_;
    const double cycles = std::max(1U, now_ - history_.first);
    history_.used =
        std::accumulate(history_.issued.begin() + history_.first, history_.issued.end(), 0.0) /
        cycles / setup_.schedulers;
    history_.memory_busy =
        std::min(1.0, memory_spent_ / std::max<double>({1, memory_free_, 1.0 * now_}));
    return std::move(history_);
  }

 private:
  // In cycles.
  static constexpr unsigned never = UINT32_MAX, most_cycles = 40'000, least_steady = 6000;
  static constexpr unsigned arithmetic_latency = 4, branch_latency = 8, barrier_latency = 16,
                            shared_latency = 24, l1_latency = 32;
  static constexpr unsigned longest_unit_queue = 32;

  /// The rounds in which warps that started together drift apart.
  static constexpr std::size_t settling = 2;

  struct Warp {
    unsigned next = 0, ready_at = never, last_issue = 0;
    bool at_barrier = false;
    std::vector<unsigned> results;  ///< When each instruction's is there.
  };
  struct Block {
    unsigned running = 0, at_barrier = 0;
    std::vector<unsigned> arrivals;  ///< Of each fetch, or 0 until it starts.
  };
  struct WarpScheduler {
    unsigned current = 0, asleep_until = 0;
  };

  const WarpProgram& program_of(unsigned warp) const { return program_.warps[warp % per_block_]; }

  void mark(unsigned warp, unsigned end, WarpState state, unsigned line = 0) {
    if (!setup_.keeps_runs) return;
    std::vector<SmHistory::Run>& runs = history_.warps[warp];
    if (end <= (runs.empty() ? 0 : runs.back().end)) return;
    if (!runs.empty() && runs.back().state == state && runs.back().line == line) runs.pop_back();
    runs.push_back({end, line, state});
  }

  void hold(unsigned index, unsigned until, WarpState state, unsigned line) {
    warps_[index].ready_at = until;
    mark(index, until, state, line);
    unsigned& asleep_until = schedulers_[index % schedulers_.size()].asleep_until;
    asleep_until = std::min(asleep_until, until);
  }

  /// Works out when the warp's next instruction can issue, which is not before `earliest`.
  void prepare(unsigned index, unsigned earliest) {
    Warp& warp = warps_[index];
    const WarpProgram& code = program_of(index);
    if (warp.next == code.size()) return end_warp(index);
    const WarpInstruction* awaited = &code[warp.next];
    WarpState state = WarpState::on_result;
    for (const std::uint16_t need : code[warp.next].needs) {
      if (need == WarpInstruction::nothing || warp.results[need] <= earliest) continue;
      earliest = warp.results[need];
      awaited = &code[need];
      state = awaited->kind == WarpInstruction::global   ? WarpState::on_memory
              : awaited->kind == WarpInstruction::shared ? WarpState::on_shared
                                                         : WarpState::on_result;
    }
    hold(index, earliest, state, awaited->line);
  }

  void start_block(unsigned number, unsigned cycle) {
    if (started_ == setup_.blocks) return;
    ++started_;
    if (number == 0) {
      rounds_.push_back(cycle);
      history_.is_steady =
          rounds_.size() > settling + 1 && cycle - rounds_[settling] >= least_steady;
    }
    Block& block = blocks_[number];
    block.arrivals.assign(program_.fetches + 1, 0);
    for (unsigned i = number * per_block_; i < (number + 1) * per_block_; ++i) {
      if (program_of(i).empty()) continue;
      ++block.running;
      ++running_;
      warps_[i].next = 0;
      warps_[i].results.resize(program_of(i).size());
      mark(i, cycle, WarpState::absent);
      prepare(i, cycle);
    }
  }

  void end_warp(unsigned index) {
    warps_[index].ready_at = never;
    --running_;
    const unsigned number = index / per_block_;
    if (--blocks_[number].running == 0) return start_block(number, now_ + 1);
    open_barrier(number);
  }

  void open_barrier(unsigned number) {
    Block& block = blocks_[number];
    if (block.at_barrier < block.running) return;
    block.at_barrier = 0;
    for (unsigned i = number * per_block_; i < (number + 1) * per_block_; ++i) {
      if (!std::exchange(warps_[i].at_barrier, false)) continue;
      mark(i, now_ + barrier_latency, WarpState::at_barrier,
           program_of(i)[warps_[i].next - 1].line);
      prepare(i, now_ + barrier_latency);
    }
  }

  /// Whether the queue that the warp's next instruction needs has room. If not, the warp waits.
  bool finds_room(unsigned index) {
    const WarpInstruction& instruction = program_of(index)[warps_[index].next];
    double until = instruction.passes == 0 ? 0 : 1.0 * unit_free_ - longest_unit_queue;
    if (instruction.sectors > 0) until = std::max(until, memory_free_ - 2 * setup_.latency);
    if (until < now_ + 1) return true;
    mark(index, now_, WarpState::ready);
    hold(index, static_cast<unsigned>(std::min<double>(until, most_cycles)),
         instruction.kind == WarpInstruction::global ? WarpState::on_memory : WarpState::on_shared,
         instruction.line);
    return false;
  }

  unsigned result_time(const WarpInstruction& instruction, Block& block) {
    if (instruction.kind != WarpInstruction::global && instruction.kind != WarpInstruction::shared)
      return now_ + arithmetic_latency;
    unsigned served = now_;
    if (instruction.passes > 0)
      served = unit_free_ = std::max(unit_free_, now_) + instruction.passes;
    if (instruction.kind == WarpInstruction::shared) return served + shared_latency;
    const double spent = instruction.sectors * setup_.cycles_per_sector;
    memory_spent_ += spent;
    memory_free_ = std::max<double>(memory_free_, now_) + spent;
    unsigned& arrival = block.arrivals[instruction.fetch];
    if (arrival != 0 && instruction.fetch != 0) return std::max(arrival, served + l1_latency);
    return arrival = std::max(served + setup_.latency,
                              static_cast<unsigned>(std::min<double>(memory_free_, most_cycles)));
  }

  void issue(unsigned index) {
    Warp& warp = warps_[index];
    Block& block = blocks_[index / per_block_];
    const WarpInstruction& instruction = program_of(index)[warp.next];
    mark(index, now_, WarpState::ready);
    mark(index, now_ + 1, WarpState::issuing, instruction.line);
    warp.last_issue = now_ + 1;
    warp.results[warp.next++] = result_time(instruction, block);
    if (instruction.kind != WarpInstruction::barrier)
      return prepare(index,
                     now_ + (instruction.kind == WarpInstruction::branch ? branch_latency : 1));
    warp.at_barrier = true;
    warp.ready_at = never;
    ++block.at_barrier;
    open_barrier(index / per_block_);
  }

  /// A scheduler stays with one warp while it can, and then takes the one that has waited longest.
  bool take_turn(unsigned number) {
    WarpScheduler& scheduler = schedulers_[number];
    if (now_ < scheduler.asleep_until || number >= warps_.size()) return false;
    while (warps_[scheduler.current].ready_at > now_ || !finds_room(scheduler.current)) {
      const Warp* chosen = nullptr;
      unsigned soonest = never;
      for (std::size_t i = number; i < warps_.size(); i += schedulers_.size()) {
        const Warp& warp = warps_[i];
        soonest = std::min(soonest, warp.ready_at);
        if (warp.ready_at <= now_ && (chosen == nullptr || warp.last_issue < chosen->last_issue))
          chosen = &warp;
      }
      if (chosen == nullptr) {
        scheduler.asleep_until = soonest;
        return false;
      }
      scheduler.current = static_cast<unsigned>(chosen - warps_.data());
    }
    issue(scheduler.current);
    return true;
  }

  const BlockProgram& program_;
  SmSetup setup_;
  unsigned per_block_;
  std::vector<Block> blocks_;
  std::vector<Warp> warps_;
  std::vector<WarpScheduler> schedulers_;
  unsigned now_ = 0, running_ = 0;
  std::uint64_t started_ = 0;
  std::vector<unsigned> rounds_;  ///< When each block started in the first place.
  unsigned unit_free_ = 0;  ///< When the load and store unit has served all that it was given.
  double memory_free_ = 0, memory_spent_ = 0;
  SmHistory history_;
};

}  // namespace

SmHistory run_sm(const BlockProgram& program, const SmSetup& setup) {
  return SmModel(program, setup).run();
}

}  // namespace dim3viz
