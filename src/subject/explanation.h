#pragma once

// Who wrote one point of a kernel's result, and from what.

#include "subject/kernel_result.h"

namespace dim3viz {

struct Explanation {
  /// An element of global memory that went into the value.
  struct Source {
    std::string array;
    std::optional<Size3> point;  ///< If the array has the result's points.
    std::uint64_t index = 0;
    std::string value;  ///< Empty if it has been overwritten since.
  };

  std::optional<Size3> point;  ///< Empty for a thread that writes none.
  std::string value;
  std::optional<Thread> writer;
  std::string file, code;  ///< Of the line that wrote it.
  unsigned line = 0;

  std::vector<Source> sources;  ///< The first few dozen.
  std::size_t source_count = 0;
  /// No input was carried into the value, so these are what the thread read before it chose one.
  bool only_read = false;

  // The writer's whole block.
  Size3 low{0}, high{0};  ///< Around the points that it writes; `high` is outside.
  Dim3 halo{0};           ///< How far beyond those it reads.
  std::uint64_t points_written = 0, points_read = 0;
};

/// It runs the writer's block again, and follows its values through registers and shared memory.
/// Throws std::invalid_argument for an element that the result does not have.
std::shared_ptr<const Explanation> explain(const ExplanationQuestion& question, Progress& progress);

}  // namespace dim3viz
