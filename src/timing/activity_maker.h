#pragma once

#include <map>
#include <unordered_map>

#include "recording/command.h"

namespace dim3viz::timed {

/// Collects spans in any order, and makes an `Activity` of them. Past `most_spans`, a span's number
/// is `none`, and whatever is said about that is ignored.
class ActivityMaker {
 public:
  explicit ActivityMaker(std::size_t most_spans) : most_spans_(most_spans) {}

  /// The span is left out unless it is placed later.
  std::uint32_t add(const Work& work, std::uint32_t parent);
  void describe(std::uint32_t span, const std::optional<Shape>& shape, std::uint32_t recorded);
  void place(std::uint32_t span, const Track& track, double start, double end);
  void extend(std::uint32_t span, double end);

  /// Whether both are placed on one track.
  bool share_track(std::uint32_t first, std::uint32_t second) const;

  void add(Wait wait);
  void add(Race race);
  void add(GraphLaunch graph);
  void note(const std::string& text);

  bool is_full() const { return made_.spans.size() >= most_spans_; }

  Activity finish() &&;

 private:
  std::size_t most_spans_;
  Activity made_;
  std::unordered_map<std::string, std::uint32_t> names_, shapes_;
  std::map<std::tuple<Track::Kind, std::uint64_t, unsigned>, std::uint32_t> tracks_;
};

}  // namespace dim3viz::timed
