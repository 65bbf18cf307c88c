#include "launch/finding.h"

#include <array>

namespace dim3viz {

std::string_view name_of(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "note";
}

std::string_view name_of(Code code) {
  switch (code) {
    case Code::zero_dimension:
      return "zero-dimension";
    case Code::block_dimension:
      return "block-dimension";
    case Code::grid_dimension:
      return "grid-dimension";
    case Code::threads_per_block:
      return "threads-per-block";
    case Code::registers:
      return "registers";
    case Code::shared_memory:
      return "shared-memory";
    case Code::shared_opt_in:
      return "shared-opt-in";
    case Code::cluster_size:
      return "cluster-size";
    case Code::missing_fence:
      return "missing-fence";
    case Code::uncovered:
      return "uncovered";
    case Code::index_overflow:
      return "index-overflow";
    case Code::hit_twice:
      return "hit-twice";
    case Code::swapped_arguments:
      return "swapped-arguments";
    case Code::swapped_axes:
      return "swapped-axes";
    case Code::partial_warp:
      return "partial-warp";
    case Code::needs_guard:
      return "needs-guard";
    case Code::left_out:
      return "left-out";
    case Code::kernel_left_out:
      return "kernel-left-out";
    case Code::host_error:
      return "host-error";
    case Code::comma_in_dim3:
      return "comma-in-dim3";
    case Code::compiler:
      return "compiler";
    case Code::unknown_launch:
      return "unknown-launch";
    case Code::out_of_bounds:
      return "out-of-bounds";
    case Code::misaligned:
      return "misaligned";
    case Code::past_the_data:
      return "past-the-data";
    case Code::race:
      return "race";
    case Code::shuffle:
      return "shuffle";
    case Code::divide_by_zero:
      return "divide-by-zero";
    case Code::divergent_barrier:
      return "divergent-barrier";
    case Code::assertion:
      return "assert";
    case Code::budget:
      return "budget";
    case Code::child_launch:
      return "child-launch";
    case Code::cooperative_launch:
      return "cooperative-launch";
    case Code::unwaited_copy:
      return "unwaited-copy";
    case Code::pending_launches:
      return "pending-launches";
    case Code::exit_before_barrier:
      return "exit-before-barrier";
    case Code::uninitialised:
      return "uninitialised";
    case Code::unset_variable:
      return "unset-variable";
    case Code::same_value_writes:
      return "same-value-writes";

    case Code::bank_conflict:
      return "bank-conflict";
    case Code::clock:
      return "clock";
    case Code::api_error:
      return "api-error";
    case Code::host_pointer:
      return "host-pointer";
    case Code::device_pointer:
      return "device-pointer";
    case Code::stream_race:
      return "stream-race";
    case Code::pitch_padding:
      return "pitch-padding";
    case Code::lost_result:
      return "lost-result";
    case Code::leak:
      return "leak";
    case Code::crash:
      return "crash";
    case Code::gpu_error:
      return "gpu-error";
    case Code::gpu_timeout:
      return "gpu-timeout";
    case Code::gpu_differs:
      return "gpu-differs";
    case Code::gpu_rounding:
      return "gpu-rounding";
    case Code::differs:
      return "differs";
    case Code::too_costly:
      return "too-costly";
  }
  return {};
}

}  // namespace dim3viz
