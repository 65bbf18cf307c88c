#include "timing/rows.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace dim3viz::charted {
namespace {

/// In the order of the rows. Threads come before any GPU.
using RowKey = std::tuple<std::optional<unsigned>, Row::Kind, std::uint64_t>;

RowKey key_of(const timed::Track& track) {
  if (track.kind == timed::Track::thread) return {std::nullopt, Row::thread, track.number};
  return {track.device, track.kind == timed::Track::stream ? Row::stream : Row::default_stream,
          track.number};
}

std::optional<Row::Kind> engine_of(const Span& span) {
  if (span.kind == Span::kernel) return Row::sms;
  if (span.kind != Span::copy) return std::nullopt;
  if (span.direction == timed::Direction::to_device) return Row::engine_to_device;
  if (span.direction == timed::Direction::to_host) return Row::engine_to_host;
  return std::nullopt;
}

/// Puts it in the first lane that is free. A measurement's times may be rounded to a microsecond,
/// so an overlap of less does not count.
std::uint8_t pack(std::vector<Lane>& lanes, std::uint32_t index, const Span& span) {
  const double free_by = span.start + std::min(1.0, span.duration() / 2);
  auto lane = std::ranges::find_if(lanes, [&](const Lane& l) { return l.reach() <= free_by; });
  if (lane == lanes.end()) {
    lane = lanes.size() < Rows::most_lanes ? lanes.emplace(lanes.end())
                                           : std::ranges::min_element(lanes, {}, &Lane::reach);
  }
  lane->add(index, span.start, span.end);
  return static_cast<std::uint8_t>(lane - lanes.begin());
}

std::uint8_t nest(std::vector<Lane>& depths, std::uint32_t index, const Span& span) {
  std::size_t depth = 0;
  while (depth < depths.size() && depths[depth].reach() > (span.start + span.end) / 2) ++depth;
  if (depth == depths.size() && depth < Rows::most_depths) depths.emplace_back();
  if (depth < depths.size()) depths[depth].add(index, span.start, span.end);
  return static_cast<std::uint8_t>(depth);
}

std::uint8_t put_in(Row& row, std::uint32_t index, const Span& span) {
  if (span.kind == Span::range) return nest(row.ranges, index, span);
  if (span.kind == Span::event) {
    row.events.add(index, span.start, span.start);
    return 0;
  }
  if (span.kind != Span::call) return pack(row.lanes, index, span);
  // A call of the driver inside one of the runtime is not drawn.
  if (row.lanes.empty()) row.lanes.emplace_back();
  if (Lane& calls = row.lanes.front(); span.end > calls.reach())
    calls.add(index, span.start, span.end);
  return 0;
}

/// A row of SMs repeats the row of a GPU's only stream, so then only a model with copies has one.
std::set<RowKey> keys_of(const Activity& activity) {
  std::vector<unsigned> engines(activity.tracks.size());
  for (const Span& span : activity.spans)
    engines[span.track] |= 1U << engine_of(span).value_or(Row::thread);
  std::set<RowKey> keys;
  std::map<unsigned, unsigned> streams;
  for (std::size_t i = 0; i < engines.size(); ++i) {
    const timed::Track& track = activity.tracks[i];
    if (engines[i] == 0) continue;
    if (keys.insert(key_of(track)).second && track.kind != timed::Track::thread)
      ++streams[track.device];
    for (const Row::Kind kind : {Row::engine_to_device, Row::sms, Row::engine_to_host}) {
      if ((engines[i] >> kind & 1U) != 0) keys.emplace(track.device, kind, 0);
    }
  }
  for (const auto& [device, count] : streams) {
    const bool sets_off_copies =
        !activity.measured() && (keys.contains({device, Row::engine_to_device, 0}) ||
                                 keys.contains({device, Row::engine_to_host, 0}));
    if (count == 1 && !sets_off_copies) keys.erase({device, Row::sms, 0});
  }
  return keys;
}

}  // namespace

Rows arrange_rows(const Activity& activity) {
  Rows rows;
  std::map<RowKey, std::uint32_t> places;
  std::set<unsigned> devices;
  for (const RowKey& key : keys_of(activity)) {
    const auto& [device, kind, number] = key;
    places[key] = static_cast<std::uint32_t>(rows.all.size());
    const Row& row = rows.all.emplace_back(Row{kind, number, device.value_or(0)});
    rows.threads += kind == Row::thread ? 1 : 0;
    rows.streams += row.is_stream() ? 1 : 0;
    if (device) devices.insert(*device);
  }
  rows.devices = static_cast<unsigned>(devices.size());
  const auto place_of = [&](const RowKey& key) {
    const auto found = places.find(key);
    return found == places.end() ? none : found->second;
  };
  for (const timed::Track& track : activity.tracks)
    rows.of_track.push_back(place_of(key_of(track)));

  rows.lane_of_span.resize(activity.spans.size());
  for (std::uint32_t i = 0; i < activity.spans.size(); ++i) {
    const Span& span = activity.spans[i];
    rows.lane_of_span[i] = put_in(rows.all[rows.of_track[span.track]], i, span);
    const auto engine = engine_of(span);
    if (!engine) continue;
    if (const auto place = place_of({activity.tracks[span.track].device, *engine, 0});
        place != none)
      pack(rows.all[place].lanes, i, span);
  }
  return rows;
}

}  // namespace dim3viz::charted
