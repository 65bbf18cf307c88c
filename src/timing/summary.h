#pragma once

// Where an activity's time went: its kernels, and how busy it kept each GPU. Times are in
// microseconds.

#include "recording/activity.h"

namespace dim3viz::timed {

/// All the launches of one kernel.
struct KernelTotal {
  std::uint32_t name = 0;  ///< Of `Activity::names`.
  std::string label;       ///< Its short name.
  std::uint64_t launches = 0;
  double time = 0;
  std::uint32_t longest = none;  ///< Of `Activity::spans`.
  std::string operation;         ///< The operator for which it ran longest. Empty if there is none.

  /// A sparse launch has fewer blocks than half the SMs, so it leaves most of the GPU idle.
  std::uint64_t sparse_launches = 0;
  double sparse_time = 0;
  std::uint32_t sparse = none;  ///< The longest of them.
};

struct DeviceUse {
  unsigned device = 0;
  double elapsed = 0;  ///< From the start of its first work to the end of its last.
  double busy = 0;     ///< In which it ran at least one kernel, copy or memset.
};

struct Summary {
  std::vector<KernelTotal> kernels;  ///< The one with the most time comes first.
  std::vector<DeviceUse> devices;    ///< Only those that did some work.
  unsigned sms = 0;                  ///< 0 if the GPU is not known. No launch is then sparse.

  /// These are sums, in which work that overlaps counts in full.
  double kernel_time = 0, copy_time = 0, memset_time = 0, sparse_time = 0;
  std::uint64_t launches = 0, sparse_launches = 0;
};

Summary summarise(const Activity& activity);

/// The innermost range around the call that submitted a span, or `none`.
std::uint32_t operator_behind(const Activity& activity, std::uint32_t span);

/// "modelled", "measured by CUPTI" or "measured by PyTorch's profiler"
std::string_view origin_label(const Activity& activity);

/// With three digits: "0.8 µs", "12.3 ms", "1.5 s".
std::string duration_text(double microseconds);

/// "37%", and "under 1%" or "over 99%" where rounding would say none or all.
std::string share_text(double part, double whole);

/// "The GPU was busy for 1.2 ms (16%) of the 7.4 ms from its first work to its last."
std::string busy_sentence(const Summary& summary);

/// On the launches that leave most of the GPU idle. Empty if there is none.
std::string sparse_sentence(const Summary& summary);

/// "4 blocks for 132 SMs", of the kernel's longest sparse launch. Empty if there is none.
std::string sparse_remark(const Activity& activity, const Summary& summary,
                          const KernelTotal& kernel);

}  // namespace dim3viz::timed
