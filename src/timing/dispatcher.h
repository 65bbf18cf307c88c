#pragma once

// The GPU's side of a schedule. Work starts once all that it waits for has ended and there is room.

#include <array>
#include <memory>
#include <queue>

#include "timing/activity_maker.h"
#include "timing/call_costs.h"
#include "timing/resource.h"

namespace dim3viz::timed {

/// What has become of a piece of work.
struct Outcome {
  std::uint64_t number = 0;   ///< Work is numbered as it is added.
  std::uint32_t span = none;  ///< For a join, that of the work which ended last.
  std::optional<double> end;  ///< Once it is placed.
  unsigned branch = 0;
};

/// Work that something waits for.
struct Link {
  std::shared_ptr<const Outcome> earlier;
  std::optional<Wait::Reason> reason;  ///< It has none if that only comes before it in its stream.
};

class Dispatcher {
 public:
  Dispatcher(ActivityMaker& maker, const Delays& delays, unsigned copy_engines)
      : maker_(maker), delays_(delays), copy_engines_(copy_engines) {}

  struct Entry {
    Span::Kind kind = Span::event;
    Direction direction = Direction::to_device;
    double duration = 0, fill = 1;
    std::uint32_t span = none;
    Track track;
    double arrival = 0;  ///< When it could start if nothing were in its way.
    std::vector<Link> links;
    bool held = false, is_node = false;
    bool is_join = false;  ///< It stands for all its links, and takes no time.
  };

  std::shared_ptr<const Outcome> add(Entry entry);

  /// For work that was held.
  void release(const Outcome& work, double duration, double fill);

  /// Places the work that is ready by then.
  void advance_to(double time);

  /// Places work until this has been. It gives nothing if that waits for work which is held.
  std::optional<double> end_of(const Outcome& work);

 private:
  struct Unplaced {
    Entry entry;
    std::shared_ptr<Outcome> outcome;
    std::size_t obstacles = 0;
    std::vector<std::uint64_t> followers;
  };
  using Ready = std::pair<double, std::uint64_t>;

  void remove_obstacle(Unplaced& work);
  void place_next();
  Resource::Booking book(const Entry& entry, double ready);
  unsigned take_branch(const Entry& entry, double start);
  void list_waits(const Entry& entry);

  ActivityMaker& maker_;
  Delays delays_;
  unsigned copy_engines_;
  std::uint64_t added_ = 0;
  std::unordered_map<std::uint64_t, Unplaced> unplaced_;
  std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready_;
  Resource sms_, host_functions_;
  std::array<Resource, 4> engines_;  ///< By direction.
  /// When each branch of a stream is free again.
  std::map<std::pair<Track::Kind, std::uint64_t>, std::vector<double>> branches_;
};

}  // namespace dim3viz::timed
