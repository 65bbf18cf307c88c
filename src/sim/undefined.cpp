#include "sim/undefined.h"

#include <fmt/format.h>

#include "sim/addressing.h"

namespace dim3viz::sim {
namespace {

constexpr Origin unset_variable = 1, first_shuffle = 2;

/// Of the steps that a branch skips, at most this many are searched for what they would have set.
constexpr unsigned longest_skip = 64;

void report_use(Warp& warp, Mask lanes, Origin origin, std::string_view verb) {
  if (lanes == 0) return;
  Block& block = warp.block;
  const bool unset = origin == unset_variable;
  const unsigned shuffle_line = origin - first_shuffle;
  block.faults.add(
      {unset ? Code::uninitialised : Code::shuffle, warp.line, std::uint64_t{origin} << 32U},
      [&] {
        const Site site = warp.site(first_of(lanes));
        if (unset) {
          return block.fault(Severity::warning, site,
                             fmt::format("{} a value that comes from an unset variable.", verb),
                             "A variable starts with whatever was there before. Give it a value "
                             "where you declare it.");
        }
        Fault fault = block.fault(
            Severity::error, site,
            fmt::format("{} a value that the shuffle at {} read from a lane which took no part.",
                        verb, block.program.place(shuffle_line)),
            "Such a value is undefined. Keep all the lanes in the shuffle, with a neutral value "
            "such as 0 in the spare ones, or ignore what comes from those.");
        fault.other = Site{site.thread, shuffle_line, site.grid};
        return fault;
      },
      std::popcount(lanes));
}

}  // namespace

void Undefined::reset() {
  if (!std::exchange(possible_, false)) return;
  registers_.clear();
  local_.clear();
  steered_ = {};
}

Undefined::Mark Undefined::read(const Frame& frame, Slot slot) const {
  const std::size_t index = frame.register_start + static_cast<unsigned>(slot);
  return slot < 0 || index >= registers_.size() ? Mark{} : registers_[index];
}

void Undefined::write(const Frame& frame, Slot slot, Mask lanes, Mark mark) {
  if (slot < 0) return;
  const std::size_t index = frame.register_start + static_cast<unsigned>(slot);
  if (index >= registers_.size()) {
    if ((mark.lanes & lanes) == 0) return;
    registers_.resize(index + 1);
    possible_ = true;
  }
  registers_[index] = (registers_[index] & ~lanes) | (mark & lanes);
}

void Undefined::enter(Warp& warp, Mask lanes) {
  const Frame& frame = warp.frame;
  const Routine& routine = warp.block.program.routines[frame.routine];
  for (const Slot slot : routine.unset_registers) {
    // What it holds must not depend on which block ran here before.
    assign(warp.out(slot).low, {}, lanes);
    assign(warp.out(slot).high, {}, lanes);
    write(frame, slot, lanes, {lanes, unset_variable});
  }
  mark_local(lanes, frame.local_start, routine.local_size, 0);
  for (const Span span : routine.unset_locals)
    mark_local(lanes, frame.local_start + span.offset, span.size, unset_variable);
}

void Undefined::mark_local(Mask lanes, std::uint64_t place, std::uint64_t size, Origin origin) {
  // A word is undefined only if all of it is.
  const std::uint64_t first = origin != 0 ? (place + 3) / 4 : place / 4,
                      end = origin != 0 ? (place + size) / 4 : (place + size + 3) / 4;
  if (origin != 0) {
    local_.resize(std::max(local_.size(), end));
    possible_ = true;
  }
  for (std::uint64_t word = first; word < std::min(end, local_.size()); ++word) {
    for (const unsigned lane : Lanes{lanes}) local_[word][lane] = origin;
  }
}

void Undefined::copy_local(Mask lanes, unsigned from, unsigned to, unsigned size) {
  if (local_.empty()) return;
  local_.resize(std::max<std::size_t>(local_.size(), (std::max(from, to) + size) / 4 + 1));
  for (unsigned at = 0; at < size; at += 4)
    assign(local_[(to + at) / 4], local_[(from + at) / 4], lanes);
}

void Undefined::use_local(Warp& warp, unsigned lane, std::uint64_t address, std::string_view verb) {
  const Origin* word = word_at(warp, lane, address, false);
  if (word != nullptr && *word != 0) report_use(warp, bit(lane), *word, verb);
}

/// Null unless the address is in local or shared memory, and there is a record or `make` is set.
Origin* Undefined::word_at(Warp& warp, unsigned lane, std::uint64_t address, bool make) {
  Block& block = warp.block;
  if (address::Local::holds(address)) {
    const std::uint64_t place = address::Local::place_of(address);
    if (make && place < warp.frame.local_end) local_.resize(std::max(local_.size(), place / 4 + 1));
    return place / 4 < local_.size() ? &local_[place / 4][lane] : nullptr;
  }
  if (address >> address::slot_bits != address::shared_slot ||
      (block.undefined_shared.empty() && !make))
    return nullptr;
  const Window window = window_at(warp, lane, address);
  if (!window.holds(address, 1) || window.peer != nowhere) return nullptr;
  if (block.undefined_shared.empty()) block.expect_undefined();
  return &block.undefined_shared[(window.bytes - block.shared.data() + address - window.start) / 4];
}

/// Where a defined source settles the result, or may do so, the result counts as defined.
Undefined::Mark Undefined::result_of(const Warp& warp, const Step& step, Mask lanes) const {
  Mark any;
  Mask all = all_lanes;
  for (const Slot slot : warp.block.program.inputs(step)) {
    any = any | read(warp.frame, slot);
    if (slot >= 0) all &= read(warp.frame, slot).lanes;
  }
  if ((any.lanes & lanes) == 0 || (step.may_overwrite && where(warp.in(step.in[2]), lanes) == 0))
    return {};
  const auto mark = [&](int i) { return read(warp.frame, step.in[i]); };
  const auto holds = [&](int i) { return where(warp.in(step.in[i]), lanes); };
  if (step.role == Step::selection) return mark(2) | (mark(0) & holds(2)) | (mark(1) & ~holds(2));
  if (step.role == Step::assembly) return any & all;
  if (step.role == Step::conjunction && step.type != ptx::pred) return mark(0) & mark(1).lanes;
  if (step.type != ptx::pred || (step.role != Step::conjunction && step.role != Step::disjunction))
    return any;
  const auto settles = [&](int i) {
    return ~mark(i).lanes & (step.role == Step::disjunction ? holds(i) : ~holds(i));
  };
  return any & ~(settles(0) | settles(1));
}

void Undefined::step(Warp& warp, const Path& path) {
  const Step& step = warp.block.program.steps[path.next];
  for (const unsigned lane : Lanes{steered_.lanes & path.lanes}) {
    const Join join = joins_[lane];
    if (path.frame.depth < join.depth || (path.frame.depth == join.depth && path.next == join.step))
      steered_.lanes &= ~bit(lane);
  }
  const Mark guard = step.guarded ? read(warp.frame, step.guard) & path.lanes : Mark{};
  if (step.flow == Flow::branch) return branch(warp, path, guard);
  if (step.flow == Flow::table)
    return branch(warp, path, read(warp.frame, step.in[0]) & path.lanes);
  if (step.flow == Flow::collective && !step.on_fragments) return;

  const Mask lanes = step.guarded ? guarded_lanes(warp, step, path.lanes) : path.lanes;
  const Mark steering = guard | steered_;
  if (step.role >= Step::load && step.role <= Step::atomic)
    return access(warp, step, lanes, steering);
  const Mark result = result_of(warp, step, lanes) | steering;
  for (const Slot slot : warp.block.program.outputs(step))
    write(warp.frame, slot, lanes | guard.lanes, result);
}

/// A spare lane may compare what a shuffle gave it, as in `if (other > mine) mine = other`. So
/// that is no use yet, but it makes all that the branch could set undefined.
void Undefined::branch(Warp& warp, const Path& path, Mark condition) {
  if (condition.lanes == 0) return;
  if (condition.origin == unset_variable)
    return report_use(warp, condition.lanes, condition.origin, "branches on");
  const std::vector<Step>& steps = warp.block.program.steps;
  const unsigned join = steps[path.next].join;
  for (const unsigned lane : Lanes{condition.lanes & ~steered_.lanes})
    joins_[lane] = {join, path.frame.depth};
  steered_ = steered_ | condition;
  for (unsigned i = path.next; join - path.next <= longest_skip && i < join; ++i) {
    for (const Slot slot : steps[i].out) write(path.frame, slot, condition.lanes, condition);
  }
}

void Undefined::access(Warp& warp, const Step& step, Mask lanes, Mark steering) {
  const Mark pointer = read(warp.frame, step.base) & lanes;
  if (step.role != Step::load || pointer.origin == unset_variable)
    report_use(warp, pointer.lanes, pointer.origin, "takes an address from");
  const Row& bases = warp.in(step.base);
  Mark stored;  // In global memory.
  Mask all_parts = all_lanes;
  for (unsigned part = 0; part < step.components; ++part) {
    const Mark value = (read(warp.frame, step.in[part]) | steering) & lanes;
    Mark loaded = steering | (pointer.origin == unset_variable ? Mark{} : pointer);
    Mask global = 0;
    const bool has_records = !local_.empty() || !warp.block.undefined_shared.empty();
    for (const unsigned lane :
         Lanes{has_records && step.space != Space::global ? lanes : value.lanes}) {
      const std::uint64_t address = generic_address(step.space, bases[lane] + step.number) +
                                    std::uint64_t{part} * step.type.size;
      const bool undefined = has(value.lanes, lane);
      for (unsigned at = 0; at < step.type.size; at += 4) {
        Origin* word = word_at(warp, lane, address + at, undefined);
        if (word == nullptr) {
          global |= bit(lane);
        } else if (step.role == Step::store) {
          *word = undefined && step.type.size >= 4 ? value.origin : 0;
        } else {
          if (*word != 0) loaded = loaded | Mark{bit(lane), *word};
          if (step.role == Step::atomic && undefined) *word = value.origin;
        }
      }
    }
    stored = stored | (value & global);
    all_parts &= value.lanes;
    write(warp.frame, step.out[part], lanes, loaded);
  }
  if (step.role == Step::load) return;
  // A wide store may take a struct's padding along.
  report_use(warp, stored.lanes & (stored.origin == unset_variable ? all_parts : all_lanes),
             stored.origin, "writes");
}

void Undefined::exchange(Warp& warp, const Step& kind, const Exchange& exchange) {
  if (!possible_ && exchange.from_absent == 0) return;
  Mark given, result;
  for (const Path& path : warp.paths.at_collective) {
    const Step& step = awaited(warp, path);
    given = given | (read(path.frame, step.in[0]) & (path.lanes & exchange.lanes));
    result = result | (read(path.frame, step.in[1]) & (path.lanes & exchange.lanes));
  }
  // Only a shuffle passes them on. The bits of a vote that spare lanes gave may be masked out.
  for (const unsigned lane : Lanes{kind.shuffles ? exchange.lanes : 0}) {
    if (has(given.lanes, exchange.sources[lane])) result = result | Mark{bit(lane), given.origin};
  }
  result = result | Mark{exchange.from_absent, first_shuffle + warp.line};
  for (const Path& path : warp.paths.at_collective) {
    write(path.frame, awaited(warp, path).out[0], path.lanes & exchange.lanes, result);
    write(path.frame, awaited(warp, path).out[1], path.lanes & exchange.lanes, {});
  }
}

}  // namespace dim3viz::sim
