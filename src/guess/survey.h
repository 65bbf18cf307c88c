#pragma once

// How a kernel goes over a volume or a photo, found by running a few of its blocks on zeros.

#include "guess/dataset.h"
#include "guess/plan.h"
#include "guess/soundings.h"

namespace dim3viz {

class Survey {
 public:
  /// The plan's buffers are at least as large as the data. Its grid is a first guess.
  Survey(const Plan& plan, Size3 size, Progress& progress);

  /// How large the box around one block's accesses is, for their number. It is small only if the
  /// kernel has been given each size for the axis that it means.
  double scatter();

  /// What blocks along each axis of the grid do to a buffer.
  const Sounding& of_all(const std::string& buffer);

  /// What a single block does to it.
  const Sounding& of_one(const std::string& buffer) const;

  /// The smallest grid whose blocks reach all the points of this buffer.
  Dim3 covering(const std::string& buffer, const Layout& layout);

 private:
  Soundings sound(Dim3 block);
  unsigned region_of(const std::string& buffer) const;
  std::optional<std::uint64_t> first_point(Dim3 block, unsigned region, const Layout& layout);

  const Plan* plan_;
  Size3 size_;
  Progress* progress_;
  DeviceState state_;
  bool endless_ = false;
  Dim3 base_{0};  ///< A block near the start that does some work, and what it does.
  Soundings one_, all_;
};

}  // namespace dim3viz
