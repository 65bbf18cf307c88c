#include "timing/instruction_recorder.h"

#include "sim/warp.h"
#include "trace/traffic.h"

namespace dim3viz {
namespace {

/// `ptxas` makes no instruction of a copy, and takes a parameter or a constant as an operand.
bool is_free_step(const sim::Step& step) {
  return step.role == sim::Step::copy || step.role == sim::Step::frame_address ||
         (step.role == sim::Step::load &&
          (step.space == sim::Space::parameter || step.space == sim::Space::constant));
}

/// An access to global or shared memory shows what it is only when it is made.
WarpInstruction::Kind first_kind_of(const sim::Step& step) {
  if (step.flow == sim::Flow::barrier) return WarpInstruction::barrier;
  if (step.shuffles || step.role == sim::Step::load || step.role == sim::Step::store)
    return WarpInstruction::shared;
  return step.flow == sim::Flow::next || step.flow == sim::Flow::collective
             ? WarpInstruction::arithmetic
             : WarpInstruction::branch;
}

std::uint64_t target_of(const sim::Access& store) {
  const unsigned lane = sim::first_of(store.lanes);
  return std::uint64_t{store.regions[lane]} << 32U | store.offset(lane);
}

/// With no room left, it keeps the latest.
void add_need(WarpInstruction& instruction, std::uint16_t need) {
  auto& needs = instruction.needs;
  if (std::ranges::count(needs, need) > 0 || need == WarpInstruction::nothing) return;
  auto* place = std::ranges::find(needs, WarpInstruction::nothing);
  if (place == needs.end()) place = std::ranges::min_element(needs);
  if (*place == WarpInstruction::nothing || *place < need) *place = need;
}

}  // namespace

void InstructionRecorder::entered(const sim::Block& block) {
  block_ = block.grid == 0 && block.index == wanted_ ? &block : nullptr;
  if (block_ == nullptr) return;
  followers_.resize(block.launch.warps_per_block());
  program_.warps.resize(followers_.size());
}

void InstructionRecorder::stepping(const sim::Warp& warp, const sim::Step& step,
                                   sim::Mask /*lanes*/) {
  Follower& follower = followers_[warp.index];
  // The interpreter does not tell of a step whose guard no lane passes, but a GPU issues it.
  for (; follower.next != nullptr && follower.next < &step && follower.next->guarded;
       ++follower.next)
    add(warp, *follower.next, true);
  add(warp, step, false);
  follower.next = step.flow == sim::Flow::branch ? &warp.block.program.steps[step.target]
                  : step.flow == sim::Flow::next || step.flow == sim::Flow::barrier ? &step + 1
                                                                                    : nullptr;
}

void InstructionRecorder::add(const sim::Warp& warp, const sim::Step& step, bool is_skipped) {
  Follower& follower = followers_[warp.index];
  WarpProgram& list = program_.warps[warp.index];
  follower.is_listed = false;
  if (list.size() == BlockProgram::most_instructions) {
    program_.cut_short = true;
    return;
  }
  const auto writer_of = [&](sim::Slot slot) -> std::uint16_t& {
    const std::size_t at = warp.frame.register_start + static_cast<std::size_t>(slot);
    if (at >= follower.writers.size()) follower.writers.resize(at + 1, WarpInstruction::nothing);
    return follower.writers[at];
  };
  WarpInstruction instruction{
      .kind = first_kind_of(step),
      .stores = step.role == sim::Step::store || step.role == sim::Step::atomic,
      .line = warp.line};
  const auto read = [&](sim::Slot slot) {
    if (slot >= 0) add_need(instruction, writer_of(slot));
  };
  if (step.guarded) read(step.guard);
  if (is_skipped) {
    if (step.flow == sim::Flow::next) instruction.kind = WarpInstruction::arithmetic;
    return list.push_back(instruction);
  }
  const sim::Program& code = warp.block.program;
  read(step.base);
  std::ranges::for_each(code.inputs(step), read);
  if (step.has_operands) std::ranges::for_each(code.operands[step.target].in, read);
  follower.is_listed = step.guarded || !is_free_step(step);
  const auto result =
      follower.is_listed ? static_cast<std::uint16_t>(list.size()) : instruction.needs[0];
  for (const sim::Slot slot : code.outputs(step)) {
    if (slot >= 0) writer_of(slot) = result;
  }
  if (follower.is_listed) list.push_back(instruction);
}

void InstructionRecorder::add_global(WarpInstruction& instruction, const sim::Access& access) {
  // More than an L1 cache holds.
  constexpr std::size_t most_sectors = 8192;
  const Request request = request_of(access, block_->memory);
  const std::vector<std::uint64_t> sectors = touched({&request, 1}, sector_bytes);
  instruction.kind = WarpInstruction::global;
  instruction.sectors = static_cast<std::uint8_t>(sectors.size());
  instruction.passes = static_cast<std::uint8_t>(touched({&request, 1}, line_bytes).size());
  if (access.kind != sim::Access::load || access.order != sim::Access::plain) return;
  if (fetched_.size() > most_sectors) fetched_.clear();
  for (const std::uint64_t sector : sectors) {
    instruction.fetch = std::max(instruction.fetch,
                                 fetched_.try_emplace(sector, program_.fetches + 1).first->second);
  }
  program_.fetches = std::max(program_.fetches, instruction.fetch);
}

void InstructionRecorder::accessed(const sim::Access& access) {
  if (block_ == nullptr || !followers_[access.warp].is_listed || access.lanes == 0) return;
  WarpInstruction& instruction = program_.warps[access.warp].back();
  if (access.route == sim::Access::copy && access.kind == sim::Access::store) {
    followers_[access.warp].copies[target_of(access)] =
        static_cast<std::uint16_t>(program_.warps[access.warp].size() - 1);
  }
  if (access.space == sim::Space::global) {
    add_global(instruction, access);
  } else if (access.space == sim::Space::shared && instruction.kind != WarpInstruction::global) {
    instruction.kind = WarpInstruction::shared;
    instruction.passes =
        static_cast<std::uint8_t>(wavefronts_of(request_of(access, block_->memory)));
  }
}

void InstructionRecorder::landed(const sim::Access& store, bool at_barrier) {
  if (block_ == nullptr) return;
  program_.waits_for_copies_at_barriers |= at_barrier;
  const Follower& follower = followers_[store.warp];
  if (at_barrier || !follower.is_listed || store.lanes == 0) return;
  const auto copy = follower.copies.find(target_of(store));
  WarpProgram& list = program_.warps[store.warp];
  if (copy == follower.copies.end() || copy->second + 1U >= list.size()) return;
  list.back().kind = WarpInstruction::branch;  // No load may be moved ahead of it.
  add_need(list.back(), copy->second);
}

const BlockProgram& InstructionRecorder::program() {
  std::call_once(hoisted_, [&] { std::ranges::for_each(program_.warps, hoist_loads); });
  return program_;
}

}  // namespace dim3viz
