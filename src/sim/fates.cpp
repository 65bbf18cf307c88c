// Tells a handshake from data. An atomic whose result is thrown away learns nothing about other
// threads, and a volatile load is a flag only if its value can decide something.

#include <ranges>

#include "sim/analysis.h"

namespace dim3viz::sim {
namespace {

bool is_volatile(const Step& step, Step::Role role) {
  return step.role == role && step.order == Access::is_volatile;
}

/// Repeats a pass over the steps until it raises nothing.
template <class Steps, class Pass>
void settle(Steps steps, const Pass& pass) {
  for (bool raised = true; std::exchange(raised, false);) {
    for (const Step& step : steps) {
      pass(step, [&](auto& level, auto least) {
        raised |= level < least;
        level = std::max<std::remove_reference_t<decltype(level)>>(level, least);
      });
    }
  }
}

/// Whether the step accesses an argument or a result in one of these spans.
bool passes(const Body& body, const Step& step, const std::vector<Span>& spans) {
  if (step.space != Space::parameter || &step == body.steps.data()) return false;
  const Step& before = *(&step - 1);
  return before.role == Step::frame_address && before.out[0] == step.base &&
         std::ranges::any_of(spans, [&](Span span) {
           return before.number + step.number - span.offset < span.size;
         });
}

void follow_results(const Body& body) {
  std::vector<Fate> fates(body.routine.registers, Fate::dropped);
  settle(body.steps | std::views::reverse, [&](const Step& step, const auto& raise) {
    Fate fate = Fate::heeded;
    if (step.role == Step::copy && !step.guarded) fate = fates[step.out[0]];
    if (step.role == Step::store && passes(body, step, body.routine.signature.results))
      fate = Fate::returned;
    body.for_each_source(step, [&](Slot slot) { raise(fates[slot], fate); });
  });
  Step* call = nullptr;
  for (Step& step : body.steps) {
    if (step.role == Step::atomic) step.fate = fates[step.out[0]];
    if (step.flow == Flow::call) (call = &step)->fate = Fate::dropped;
    if (call == nullptr || step.role != Step::load ||
        !passes(body, step, body.program.calls[call->target].results))
      continue;
    body.for_each_result(step, [&](Slot slot) { call->fate = std::max(call->fate, fates[slot]); });
  }
}

/// A value that goes to a function or into a plain variable in memory may be tested there.
void follow_volatile_loads(const Body& body) {
  std::vector<std::uint8_t> varies(body.routine.registers), decides(varies);
  settle(body.steps, [&](const Step& step, const auto& raise) {
    bool moves = !step.is_pure() && step.role != Step::frame_address;
    moves |= step.role == Step::formula && step.in[0] == -1;  // A special register.
    body.for_each_source(step, [&](Slot slot) { moves |= varies[slot] != 0; });
    body.for_each_result(step, [&](Slot slot) { raise(varies[slot], std::uint8_t{moves}); });
  });
  settle(body.steps | std::views::reverse, [&](const Step& step, const auto& raise) {
    bool matters = step.flow == Flow::table || step.flow == Flow::barrier ||
                   step.flow == Flow::partial_barrier ||
                   (step.role == Step::store &&
                    (step.space == Space::parameter || step.base < 0 || varies[step.base] == 0));
    body.for_each_result(step, [&](Slot slot) { matters |= decides[slot] != 0; });
    body.for_each_source(step, [&](Slot slot) {
      raise(decides[slot], std::uint8_t{matters || (step.guarded && slot == step.guard)});
    });
  });
  for (Step& step : body.steps) {
    if (!is_volatile(step, Step::load)) continue;
    step.fate = Fate::dropped;
    body.for_each_result(step, [&](Slot slot) {
      if (decides[slot] != 0) step.fate = Fate::heeded;
    });
  }
}

void follow_volatile_stores(const Body& body) {
  std::vector<std::uint8_t> derived(body.routine.registers);
  std::uint8_t passed = 0;
  const auto stores_derived = [&](const Step& step) {
    return std::ranges::any_of(step.in, [&](Slot slot) { return slot >= 0 && derived[slot] != 0; });
  };
  settle(body.steps, [&](const Step& step, const auto& raise) {
    const bool passing = step.space == Space::parameter;
    if (step.role == Step::store && passing) raise(passed, std::uint8_t{stores_derived(step)});
    const bool is_derived = is_volatile(step, Step::load) || stores_derived(step) ||
                            (step.role == Step::load && passing && step.base >= 0 && passed != 0);
    body.for_each_result(step, [&](Slot slot) { raise(derived[slot], std::uint8_t{is_derived}); });
  });
  for (Step& step : body.steps) {
    if (is_volatile(step, Step::store) && stores_derived(step)) step.fate = Fate::dropped;
  }
}

}  // namespace

void find_fates(const Body& body) {
  follow_results(body);
  if (std::ranges::count(body.steps, Access::is_volatile, &Step::order) == 0) return;
  follow_volatile_loads(body);
  follow_volatile_stores(body);
}

}  // namespace dim3viz::sim
