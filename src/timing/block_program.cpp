#include "timing/block_program.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace dim3viz {
namespace {

bool is_plain_load(const WarpInstruction& instruction) {
  return !instruction.stores && (instruction.kind == WarpInstruction::global ||
                                 instruction.kind == WarpInstruction::shared);
}

/// Each load keeps a register until it is used, so only this many are moved together.
constexpr unsigned most_hoisted = 16;

/// Sorts `order`, whose instructions follow one another, so that each generation of loads comes
/// with what it needs before the rest. A load is a generation later than one that it depends on.
void hoist_within(const WarpProgram& program, std::span<std::uint16_t> order) {
  if (order.size() < 2) return;
  const std::size_t first = order.front();
  std::vector<unsigned> generation(order.size());
  std::vector<bool> feeds_load(order.size());
  const auto for_each_need = [&](std::size_t i, const auto& visit) {
    for (const std::uint16_t need : program[first + i].needs) {
      if (need != WarpInstruction::nothing && need >= first) visit(need - first);
    }
  };
  for (std::size_t i = 0; i < order.size(); ++i) {
    for_each_need(i, [&](std::size_t need) {
      generation[i] = std::max(generation[i],
                               generation[need] + (is_plain_load(program[first + need]) ? 1 : 0));
    });
  }
  for (std::size_t i = order.size(); i-- > 0;) {
    if (is_plain_load(program[first + i])) feeds_load[i] = true;
    if (feeds_load[i]) for_each_need(i, [&](std::size_t need) { feeds_load[need] = true; });
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t at) {
    return std::pair(generation[at - first], !feeds_load[at - first]);
  });
}

}  // namespace

BlockProgram textbook_loop(unsigned loads, unsigned arithmetic) {
  WarpProgram round(loads, {WarpInstruction::global});
  for (unsigned load = 0; load < loads; ++load) {
    WarpInstruction use;
    use.needs[0] = static_cast<std::uint16_t>(load);
    round.insert(round.end(), arithmetic, use);
  }
  return {{std::move(round)}};
}

void hoist_loads(WarpProgram& program) {
  std::vector<std::uint16_t> order(program.size()), places(program.size());
  std::iota(order.begin(), order.end(), 0);
  std::size_t first = 0;
  unsigned loads = 0;
  bool has_shared_store = false;
  const auto close_before = [&](std::size_t end) {
    hoist_within(program, std::span(order).subspan(first, end - first));
    first = end;
    loads = 0;
    has_shared_store = false;
  };
  for (std::size_t i = 0; i < program.size(); ++i) {
    const bool is_shared = program[i].kind == WarpInstruction::shared;
    if (is_plain_load(program[i])) {
      if (loads == most_hoisted || (is_shared && has_shared_store)) close_before(i);
      ++loads;
    } else if (is_shared) {
      has_shared_store = true;
    } else if (program[i].kind != WarpInstruction::arithmetic) {
      close_before(i);
      ++first;
    }
  }
  close_before(program.size());
  WarpProgram moved;
  for (const std::uint16_t from : order) {
    places[from] = static_cast<std::uint16_t>(moved.size());
    for (std::uint16_t& need : moved.emplace_back(program[from]).needs) {
      if (need != WarpInstruction::nothing) need = places[need];
    }
  }
  program = std::move(moved);
}

}  // namespace dim3viz
