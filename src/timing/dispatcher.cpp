#include "timing/dispatcher.h"

#include <algorithm>

namespace dim3viz::timed {

std::shared_ptr<const Outcome> Dispatcher::add(Entry entry) {
  const std::uint64_t number = ++added_;
  Unplaced& work = unplaced_[number];
  work.outcome = std::make_shared<Outcome>(Outcome{number, entry.span});
  work.obstacles = entry.held ? 2 : 1;
  for (const Link& link : entry.links) {
    if (link.earlier->end) continue;
    unplaced_.at(link.earlier->number).followers.push_back(number);
    ++work.obstacles;
  }
  work.entry = std::move(entry);
  remove_obstacle(work);
  return work.outcome;
}

void Dispatcher::release(const Outcome& work, double duration, double fill) {
  Unplaced& held = unplaced_.at(work.number);
  held.entry.duration = duration;
  held.entry.fill = fill;
  remove_obstacle(held);
}

void Dispatcher::remove_obstacle(Unplaced& work) {
  if (--work.obstacles > 0) return;
  const Entry& entry = work.entry;
  double ready = entry.arrival;
  for (const Link& link : entry.links) {
    const double gap = entry.is_join                     ? 0
                       : link.reason == Wait::graph_edge ? delays_.in_graph
                                                         : delays_.in_stream;
    ready = std::max(ready, *link.earlier->end + gap);
  }
  ready_.emplace(ready, work.outcome->number);
}

void Dispatcher::advance_to(double time) {
  while (!ready_.empty() && ready_.top().first <= time) place_next();
}

std::optional<double> Dispatcher::end_of(const Outcome& work) {
  while (!work.end && !ready_.empty()) place_next();
  return work.end;
}

Resource::Booking Dispatcher::book(const Entry& entry, double ready) {
  if (entry.duration <= 0) return {ready};
  if (entry.kind == Span::host_function)
    return {host_functions_.book(ready, entry.duration, 1, none).start};
  if (entry.kind != Span::copy) {
    return sms_.book(ready, entry.duration,
                     std::clamp(entry.fill, 1.0 / most_concurrent_kernels, 1.0), entry.span);
  }
  const bool shares = copy_engines_ < 2 && entry.direction == Direction::to_host;
  return engines_.at(static_cast<std::size_t>(shares ? Direction::to_device : entry.direction))
      .book(ready, entry.duration, 1, entry.span);
}

unsigned Dispatcher::take_branch(const Entry& entry, double start) {
  if (!entry.is_node) return 0;
  std::vector<double>& ends = branches_[{entry.track.kind, entry.track.number}];
  const auto continues = [&](const Link& link) {
    return link.reason == Wait::graph_edge && link.earlier->branch < ends.size() &&
           ends[link.earlier->branch] == link.earlier->end;
  };
  const auto chain = std::ranges::find_if(entry.links, continues);
  const auto branch = static_cast<unsigned>(
      chain != entry.links.end()
          ? chain->earlier->branch
          : std::ranges::find_if(ends, [&](double end) { return end <= start; }) - ends.begin());
  (branch < ends.size() ? ends[branch] : ends.emplace_back()) = start + entry.duration;
  return branch;
}

void Dispatcher::list_waits(const Entry& entry) {
  double own_turn = entry.arrival;
  for (const Link& link : entry.links) {
    if (!link.reason) own_turn = std::max(own_turn, *link.earlier->end);
  }
  for (const auto& [earlier, reason] : entry.links) {
    // The default stream ties everything together, so it is named only where it makes a difference.
    if (reason == Wait::default_stream && *earlier->end <= own_turn) continue;
    if (reason || !maker_.share_track(earlier->span, entry.span))
      maker_.add(Wait{earlier->span, entry.span, reason.value_or(Wait::graph_edge)});
  }
}

void Dispatcher::place_next() {
  const auto [ready, number] = ready_.top();
  ready_.pop();
  auto taken = unplaced_.extract(number);
  Entry& entry = taken.mapped().entry;
  Outcome& outcome = *taken.mapped().outcome;
  const auto [start, after] = book(entry, ready);
  outcome.end = start + entry.duration;
  if (!entry.is_join) {
    outcome.branch = entry.track.branch = take_branch(entry, start);
    maker_.place(entry.span, entry.track, start, *outcome.end);
    list_waits(entry);
    maker_.add(
        Wait{after, entry.span, entry.kind == Span::copy ? Wait::copy_engine : Wait::full_gpu});
  } else if (!entry.links.empty()) {
    outcome.span = std::ranges::max(entry.links, {}, [](const Link& link) {
                     return *link.earlier->end;
                   }).earlier->span;
  }
  for (const std::uint64_t follower : taken.mapped().followers)
    remove_obstacle(unplaced_.at(follower));
}

}  // namespace dim3viz::timed
