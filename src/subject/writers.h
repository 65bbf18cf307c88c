#pragma once

// Which thread wrote each point of a volume or a photo, and whether the blocks take boxes of it.

#include <mutex>

#include "guess/dataset.h"
#include "launch/census.h"
#include "trace/trace.h"

namespace dim3viz {

/// How a launch divides the points of its output.
struct Division {
  std::optional<Data> boxes;  ///< If each point that is written follows one of the mappings.
  /// Each point's writer, unless the boxes say all that, or only a sample of the blocks has run.
  std::shared_ptr<const Census> census;
  Count unwritten = 0;

  bool is_known() const { return boxes || census; }

  /// Empty if no thread writes it, or if that is not known.
  std::optional<Thread> writer(const Launch& launch, Size3 point) const;
};

/// Notes the writers of one buffer, on any number of workers at once.
class Writers {
 public:
  /// With `few`, only a sample of the blocks will run.
  Writers(unsigned region, Layout layout, Size3 size, bool few);

  /// It refers to this object.
  decltype(TraceOptions::recorders) recorders();

  /// Once the launch has run.
  Division divide(const Launch& launch) &&;

 private:
  class Recorder;

  std::optional<Size3> first_tile(const Launch& launch) const;
  bool follows(const Assignment& assignment) const;

  unsigned region_;
  Layout layout_;
  Size3 size_;
  std::vector<std::uint32_t> table_;                             ///< Global ids, by point.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> sample_;  ///< Or points, with their ids.
  std::mutex mutex_;
};

}  // namespace dim3viz
