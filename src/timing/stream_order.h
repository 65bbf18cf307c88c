#pragma once

// What the next work of each stream has to wait for.

#include <deque>
#include <set>

#include "timing/dispatcher.h"

namespace dim3viz::timed {

class StreamOrder {
 public:
  /// All that the stream's next work waits for. `continue_with` must follow.
  std::vector<Link> take_links(Stream stream);

  /// The stream's later work comes after this. Gives the work that has to end first to make room
  /// for it in the stream's queue, if any.
  std::shared_ptr<const Outcome> continue_with(Stream stream, std::shared_ptr<const Outcome> work);

  void await(Stream stream, Link link);

  /// All that the host must wait for to know that the stream, or the whole device, is idle.
  std::vector<Link> work_of(Stream stream);
  std::vector<Link> all_work();

  /// Forgets what has ended by this time, which no later call can come before.
  void forget_until(double time);

 private:
  using Key = std::pair<Stream::Kind, unsigned>;

  struct Queue {
    std::vector<Link> front;
    std::deque<std::shared_ptr<const Outcome>> recent;
    std::uint64_t legacy_seen = 0;  ///< As `legacy_changes_` was when it last took that one's work.
  };

  /// With the links that the default stream adds to it.
  Queue& tied(Stream stream);

  std::map<Key, Queue> queues_;
  std::set<Key> ahead_of_legacy_;  ///< Blocking streams with work that it has yet to wait for.
  std::uint64_t legacy_changes_ = 0;
};

}  // namespace dim3viz::timed
