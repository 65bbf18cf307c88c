#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dim3viz {

enum class Severity : std::uint8_t { error, warning, note };

/// The kinds of finding, by what they are about.
enum class Code : std::uint8_t {
  // A launch.
  zero_dimension,
  block_dimension,
  grid_dimension,
  threads_per_block,
  registers,
  shared_memory,
  shared_opt_in,
  cluster_size,
  uncovered,
  index_overflow,
  hit_twice,
  swapped_arguments,
  swapped_axes,
  partial_warp,
  needs_guard,

  // A source file.
  left_out,
  kernel_left_out,
  host_error,
  comma_in_dim3,
  compiler,
  unknown_launch,

  // A kernel that has been traced.
  out_of_bounds,
  misaligned,
  past_the_data,
  race,
  shuffle,
  divide_by_zero,
  divergent_barrier,
  assertion,
  budget,
  child_launch,
  cooperative_launch,
  unwaited_copy,
  missing_fence,
  pending_launches,
  exit_before_barrier,
  uninitialised,
  unset_variable,
  same_value_writes,

  bank_conflict,
  clock,

  // A program's host code.
  api_error,
  host_pointer,
  device_pointer,
  stream_race,
  pitch_padding,
  lost_result,
  leak,
  crash,

  // The same kernel on a GPU.
  gpu_error,
  gpu_timeout,
  gpu_differs,
  gpu_rounding,

  // A kernel beside its reference, or a puzzle's.
  differs,
  too_costly,
};

std::string_view name_of(Severity severity);

/// Scripts match on these names, so they never change.
std::string_view name_of(Code code);

/// Something that the user should know about their code, with its cause and its fix.
struct Finding {
  /// Another place that has a part in it, such as the launch or the other access.
  struct Related {
    std::string file;
    unsigned line = 0;
    std::string what;
  };

  Severity severity = Severity::note;
  Code code{};
  std::string cause;
  std::string fix;
  std::string file;   ///< Where it showed,
  unsigned line = 0;  ///< or 0 if it is about no line.
  std::vector<Related> related;

  std::string message() const { return cause + " " + fix; }
};

}  // namespace dim3viz
