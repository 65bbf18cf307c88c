#include "timing/activity_maker.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace dim3viz::timed {
namespace {

/// The place of `item` in `list`, which gains it if `key` is new.
template <class Index, class Item>
std::uint32_t interned(Index& index, const typename Index::key_type& key, std::vector<Item>& list,
                       const Item& item) {
  const auto [entry, fresh] = index.try_emplace(key, static_cast<std::uint32_t>(list.size()));
  if (fresh) list.push_back(item);
  return entry->second;
}

}  // namespace

std::uint32_t ActivityMaker::add(const Work& work, std::uint32_t parent) {
  if (is_full()) {
    if (most_spans_ > 0) note("The run was too long to list whole, so its end is left out.");
    return none;
  }
  const auto span = static_cast<std::uint32_t>(made_.spans.size());
  made_.spans.push_back({.bytes = work.bytes,
                         .name = interned(names_, work.name, made_.names, work.name),
                         .track = none,
                         .parent = parent,
                         .kind = work.kind,
                         .direction = work.direction,
                         .pageable = work.pageable});
  describe(span, work.shape, work.recorded);
  return span;
}

void ActivityMaker::describe(std::uint32_t span, const std::optional<Shape>& shape,
                             std::uint32_t recorded) {
  if (span == none) return;
  made_.spans[span].recorded = recorded;
  if (!shape) return;
  const auto& [grid, block, shared, regs, opt_in, cluster] = shape->launch;
  const std::string key =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}", grid.x, grid.y, grid.z, block.x, block.y,
                  block.z, shared, regs, opt_in, shape->file, shape->bound);
  made_.spans[span].shape = interned(shapes_, key, made_.shapes, *shape);
}

void ActivityMaker::place(std::uint32_t span, const Track& track, double start, double end) {
  if (span == none) return;
  Span& placed = made_.spans[span];
  placed.track = interned(tracks_, {track.kind, track.number, track.branch}, made_.tracks, track);
  placed.start = start;
  placed.end = end;
}

void ActivityMaker::extend(std::uint32_t span, double end) {
  if (span != none) made_.spans[span].end = end;
}

bool ActivityMaker::share_track(std::uint32_t first, std::uint32_t second) const {
  return first != none && second != none && made_.spans[first].track == made_.spans[second].track;
}

void ActivityMaker::add(Wait wait) {
  if (wait.earlier != none && wait.later != none) made_.waits.push_back(wait);
}

void ActivityMaker::add(Race race) {
  if (race.first != none && race.second != none) made_.races.push_back(std::move(race));
}

void ActivityMaker::add(GraphLaunch graph) {
  if (graph.call != none) made_.graphs.push_back(graph);
}

void ActivityMaker::note(const std::string& text) {
  if (std::ranges::count(made_.notes, text) == 0) made_.notes.push_back(text);
}

Activity ActivityMaker::finish() && {
  const std::vector<Span> spans = std::exchange(made_.spans, {});
  std::vector<std::uint32_t> order, places(spans.size(), none);
  for (std::uint32_t i = 0; i < spans.size(); ++i) {
    if (spans[i].track != none) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return spans[i].start; });
  for (std::uint32_t i = 0; i < order.size(); ++i) places[order[i]] = i;

  made_.spans.reserve(order.size());
  for (const std::uint32_t i : order) {
    Span& span = made_.spans.emplace_back(spans[i]);
    if (span.parent != none) span.parent = places[span.parent];
  }
  for (Wait& wait : made_.waits) wait = {places[wait.earlier], places[wait.later], wait.reason};
  for (GraphLaunch& graph : made_.graphs) graph.call = places[graph.call];
  for (Race& race : std::exchange(made_.races, {}))
    add(Race{places[race.first], places[race.second], std::move(race.buffer)});
  return std::move(made_);
}

}  // namespace dim3viz::timed
