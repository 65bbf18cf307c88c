#include "runtime/order.h"

namespace dim3viz::runtime {

bool includes(const Clock& whole, const Clock& part) {
  return std::ranges::all_of(part.lanes(),
                             [&](const auto& end) { return whole.has(end.first, end.second); });
}

unsigned Order::lane_after(const Clock& clock) {
  for (const auto& [lane, number] : clock.lanes()) {
    if (number == ends_[lane]) return lane;
  }
  if (!idle_.empty()) return idle_.extract(idle_.begin()).value();
  ends_.push_back(0);
  return static_cast<unsigned>(ends_.size() - 1);
}

Turn Order::take_turn(Position& position) {
  prune(position.after);
  Turn turn{lane_after(position.after), ++turns_, position.after, position.stream,
            position.in_graph};
  ends_[turn.lane] = turn.number;
  busy_.insert(turn.lane);
  position.after.add(turn.lane, turn.number);
  return turn;
}

void Order::prune(Clock& clock) const {
  const auto is_past = [&](const auto& end) { return waited_.has(end.first, end.second); };
  if (std::ranges::none_of(clock.lanes(), is_past)) return;
  Clock rest;
  for (const auto& end : clock.lanes()) {
    if (!is_past(end)) rest.add(end.first, end.second);
  }
  clock = std::move(rest);
}

void Order::note_waited(const Clock& work) {
  waited_.add(work);
  for (const auto& [lane, number] : work.lanes()) {
    if (busy_.contains(lane) && number == ends_[lane]) idle_.insert(busy_.extract(lane));
  }
}

Clock Order::everything() const {
  Clock all;
  for (const unsigned lane : busy_) all.add(lane, ends_[lane]);
  return all;
}

}  // namespace dim3viz::runtime
