#pragma once

// A recording as steps. Step 0 is the program's start, the last step is its end, and each step
// between them is an event.

#include "recording/recording.h"
#include "scene/animation.h"

namespace dim3viz::story {

using recorded::Buffer;
using recorded::Event;
using recorded::Part;
using recorded::Remark;

/// What one step did to one buffer.
struct Touch {
  unsigned step = 0;
  const Part* part = nullptr;
  bool writes = false;
};

/// Making one reads all the events, so that drawing a step need not.
class Story {
 public:
  explicit Story(const Recording& source);

  /// Null at the start and at the end.
  const Event* event(unsigned step) const;

  /// Up to and with this step, in order. Within a step, a read comes before a write.
  std::span<const Touch> touches(unsigned buffer, unsigned step) const;

  /// The gravest first.
  std::vector<const Remark*> remarks(unsigned step) const;

  /// The buffer on the other side that it is first copied to or from, unless that has another.
  std::optional<unsigned> partner(unsigned buffer) const { return partners_[buffer]; }

  /// The first step after `step` that is at this line, or else the first of all.
  std::optional<unsigned> next_at(const recorded::Place& place, unsigned step) const;

  /// Its marks are the launches. It rests at the first error, or else the first warning, or else
  /// the first launch.
  const Track& track() const { return track_; }

  /// The latest step up to this one that is a launch.
  std::optional<unsigned> latest_launch(unsigned step) const;

  /// What a click does to open this step's launch. It is empty if there is nothing to open.
  FieldValues opening(unsigned step) const;

  /// Whether events that were only counted may have come just before this step.
  bool follows_gap(unsigned step) const;

  const Recording& recording;
  const unsigned last;

 private:
  void pair_up(const Event& copy);

  std::vector<std::vector<Touch>> touches_;
  std::vector<std::optional<unsigned>> partners_;
  std::map<recorded::Place, std::vector<unsigned>> steps_at_;
  Track track_;
};

/// The last one that was asked for is kept. It is valid for as long as its recording is.
std::shared_ptr<const Story> story_of(const std::shared_ptr<const Recording>& recording);

unsigned step_of(const Remark& remark, const Recording& recording);

inline bool is_on_host(const Buffer& buffer) {
  return buffer.kind == Buffer::pageable || buffer.kind == Buffer::pinned;
}

/// Whether host code can change it between two steps.
inline bool is_open_to_host(const Buffer& buffer) {
  return is_on_host(buffer) || buffer.kind == Buffer::managed;
}

/// What a click does to go to a step.
FieldValues going_to(unsigned step);

}  // namespace dim3viz::story
