#include "trace/variable_state.h"

namespace dim3viz {

WarpVariables::WarpVariables(const VariableLog& log, unsigned warp, unsigned stretches,
                             unsigned fresh_from)
    : log_(&log), fresh_from_(fresh_from) {
  const VariableLog::Warp& own = log.warps[warp];
  lasting_only_ = stretches > own.full_from;
  recorded_ = !lasting_only_ || stretches == VariableLog::the_end;
  for (const Change& change : own.changes) {
    if (!recorded_ || change.stretch >= stretches) break;
    apply(change);
  }
}

sim::Mask WarpVariables::apply(const Change& change) {
  Slot& slot = slots_[{change.depth, change.variable}];
  slot.last.resize(log_->plan->variables[change.variable].parts.size());
  if (change.kind == Change::leaves) {
    slot.in_scope &= ~change.lanes;
    for (auto& part : slot.last) {
      for (const unsigned lane : sim::Lanes{change.lanes}) part[lane] = nullptr;
    }
    return 0;
  }
  slot.in_scope |= change.lanes;
  if (change.kind == Change::enters) return 0;
  sim::Mask set = 0;
  for (const unsigned lane : sim::Lanes{change.lanes}) {
    const Change*& last = slot.last[change.part][lane];
    if (change.kind == Change::restated && last != nullptr && last->kind != Change::lost &&
        log_->value(*last, lane) == log_->value(change, lane))
      continue;
    last = &change;
    set |= sim::bit(lane);
  }
  return set;
}

HeldVariable WarpVariables::held(unsigned depth, unsigned variable, unsigned lane) const {
  HeldVariable result{&log_->plan->variables[variable], depth};
  const Change* latest = nullptr;
  for (const auto& part : slots_.at({depth, variable}).last) {
    PartValue& value = result.parts.emplace_back();
    const Change* change = part[lane];
    if (change == nullptr) continue;
    value.is_fresh = change->stretch >= fresh_from_;
    value.state = change->kind == Change::lost        ? PartValue::lost
                  : sim::has(change->undefined, lane) ? PartValue::undefined
                                                      : PartValue::known;
    if (value.state == PartValue::known) value.bits = log_->value(*change, lane);
    if (latest == nullptr || change > latest) latest = change;
  }
  if (latest != nullptr) result.line = latest->line;
  return result;
}

std::vector<HeldVariable> WarpVariables::of(unsigned lane) const {
  std::vector<HeldVariable> all;
  for (const auto& [key, slot] : slots_) {
    if (sim::has(slot.in_scope, lane) &&
        (!lasting_only_ || log_->plan->variables[key.second].lasts))
      all.push_back(held(key.first, key.second, lane));
  }
  return all;
}

WarpVariables::History WarpVariables::history(const VariableLog& log, unsigned thread) {
  constexpr std::size_t most_parts = 1U << 17U;
  const unsigned lane = thread % warp_size;
  const VariableLog::Warp& warp = log.warps[thread / warp_size];
  WarpVariables state(log, thread / warp_size, 0, VariableLog::the_end);
  History history{.cut_short = warp.full_from != VariableLog::the_end};
  const Change* last = nullptr;
  std::size_t parts = 0;
  std::map<const NamedVariable*, std::size_t> lost;  // Their places in the history.
  for (const Change& change : warp.changes) {
    if (change.stretch >= warp.full_from) break;
    if (change.kind == Change::leaves && sim::has(change.lanes, lane))
      lost.erase(&log.plan->variables[change.variable]);
    if (!sim::has(state.apply(change), lane)) continue;
    HeldVariable now = state.held(change.depth, change.variable, lane);
    // A value that was lost may turn up again.
    if (const auto earlier = lost.extract(now.variable);
        earlier && change.kind == Change::restated) {
      history.values[earlier.mapped()].parts = now.parts;
      continue;
    }
    if (change.kind == Change::lost && now.parts.size() == 1)
      lost[now.variable] = history.values.size();
    // The parts of a struct or an array are stored one by one.
    if (last != nullptr && now.parts.size() > 1 && last->variable == change.variable &&
        last->stretch == change.stretch) {
      history.values.pop_back();
    } else if (parts += now.parts.size(); parts > most_parts) {
      history.cut_short = true;
      break;
    }
    history.values.push_back(std::move(now));
    last = &change;
  }
  return history;
}

bool is_hidden(const HeldVariable& held, std::span<const HeldVariable> all) {
  return std::ranges::any_of(all, [&](const HeldVariable& other) {
    return other.variable > held.variable && other.depth == held.depth &&
           other.variable->body == held.variable->body &&
           other.variable->name == held.variable->name;
  });
}

}  // namespace dim3viz
