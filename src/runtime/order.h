#pragma once

// Gives each piece of work its place in the order that the API promises.

#include <set>

#include "runtime/work.h"

namespace dim3viz::runtime {

/// Where the next work of a stream, or of a branch of a graph, will stand.
struct Position {
  Clock after;
  unsigned stream = 0;
  bool in_graph = false;
  timed::Stream::Kind stream_kind = timed::Stream::legacy;
  std::vector<timed::Ticket> nodes;  ///< In a graph, those that come straight before it.
};

bool includes(const Clock& whole, const Clock& part);

/// A lane belongs to no stream. Work continues any lane whose end it comes after, so there are only
/// about as many lanes as pieces of work have ever been unordered at one time.
class Order {
 public:
  /// Afterwards `position` comes after that turn.
  Turn take_turn(Position& position);

  bool host_waited_for(const Clock& work) const { return includes(waited_, work); }

  /// Leaves out what the host has waited for.
  void prune(Clock& clock) const;

  void note_waited(const Clock& work);

  /// All the work that the host has not waited for.
  Clock everything() const;

 private:
  unsigned lane_after(const Clock& clock);

  std::uint64_t turns_ = 0;
  std::vector<std::uint64_t> ends_;  ///< The last number in each lane.
  std::set<unsigned> idle_, busy_;   ///< The host has waited for the ends of the idle ones.
  Clock waited_;
};

}  // namespace dim3viz::runtime
