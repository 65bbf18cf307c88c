#include "timing/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "launch/gpu_model.h"
#include "timing/short_name.h"

namespace dim3viz::timed {
namespace {

/// The spans come in the order of their starts, so each adds what it has beyond those before it.
std::vector<DeviceUse> use_of_devices(const Activity& activity) {
  struct Tally {
    double first = 0, reached = 0, busy = 0;
  };
  std::map<unsigned, Tally> tallies;
  for (const Span& span : activity.spans) {
    if (span.kind != Span::kernel && span.kind != Span::copy && span.kind != Span::memset) continue;
    Tally& tally = tallies.try_emplace(activity.tracks[span.track].device, span.start, span.start)
                       .first->second;
    tally.busy += std::max(0.0, span.end - std::max(span.start, tally.reached));
    tally.reached = std::max(tally.reached, span.end);
  }
  std::vector<DeviceUse> devices;
  devices.reserve(tallies.size());
  for (const auto& [device, tally] : tallies)
    devices.push_back({device, tally.reached - tally.first, tally.busy});
  return devices;
}

void add_to_total(const Activity& activity, std::uint32_t index, unsigned sms, KernelTotal& total) {
  const Span& span = activity.spans[index];
  const auto keep_longer = [&](std::uint32_t& kept) {
    if (kept == none || span.duration() > activity.spans[kept].duration()) kept = index;
  };
  ++total.launches;
  total.time += span.duration();
  keep_longer(total.longest);
  if (span.shape == none || 2 * activity.shapes[span.shape].launch.blocks() >= sms) return;
  ++total.sparse_launches;
  total.sparse_time += span.duration();
  keep_longer(total.sparse);
}

}  // namespace

std::uint32_t operator_behind(const Activity& activity, std::uint32_t span) {
  std::uint32_t parent = activity.spans[span].parent;
  if (parent != none && activity.spans[parent].kind == Span::call)
    parent = activity.spans[parent].parent;
  return parent != none && activity.spans[parent].kind == Span::range ? parent : none;
}

Summary summarise(const Activity& activity) {
  Summary summary{.devices = use_of_devices(activity)};
  if (!activity.gpu.empty()) summary.sms = parse_gpu(activity.gpu, arch_for(90)).sms;

  std::vector<std::uint32_t> places(activity.names.size(), none);
  std::vector<std::map<std::uint32_t, double>> operators;  // For each kernel, by name.
  for (std::uint32_t i = 0; i < activity.spans.size(); ++i) {
    const Span& span = activity.spans[i];
    if (span.kind == Span::copy) summary.copy_time += span.duration();
    if (span.kind == Span::memset) summary.memset_time += span.duration();
    if (span.kind != Span::kernel) continue;
    std::uint32_t& place = places[span.name];
    if (place == none) {
      place = static_cast<std::uint32_t>(summary.kernels.size());
      summary.kernels.push_back({span.name, short_name(activity.names[span.name])});
      operators.emplace_back();
    }
    add_to_total(activity, i, summary.sms, summary.kernels[place]);
    if (const std::uint32_t range = operator_behind(activity, i); range != none)
      operators[place][activity.spans[range].name] += span.duration();
  }
  for (KernelTotal& kernel : summary.kernels) {
    const auto& times = operators[places[kernel.name]];
    const auto most = std::ranges::max_element(times, {}, [](const auto& t) { return t.second; });
    if (most != times.end()) kernel.operation = activity.names[most->first];
    summary.launches += kernel.launches;
    summary.kernel_time += kernel.time;
    summary.sparse_launches += kernel.sparse_launches;
    summary.sparse_time += kernel.sparse_time;
  }
  std::ranges::stable_sort(summary.kernels, std::greater(), &KernelTotal::time);
  return summary;
}

std::string_view origin_label(const Activity& activity) {
  if (!activity.measured()) return "modelled";
  return activity.origin == Activity::Origin::cupti ? "measured by CUPTI"
                                                    : "measured by PyTorch's profiler";
}

std::string duration_text(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.3g} µs", std::round(microseconds * 1e3) / 1e3);
  if (microseconds < 999.5e3) return fmt::format("{:.3g} ms", microseconds / 1e3);
  return microseconds < 999.5e6 ? fmt::format("{:.3g} s", microseconds / 1e6)
                                : fmt::format("{:.0f} s", microseconds / 1e6);
}

std::string share_text(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  if (percent > 0 && percent < 1) return "under 1%";
  return percent > 99 && percent < 99.9999 ? "over 99%" : fmt::format("{:.0f}%", percent);
}

std::string busy_sentence(const Summary& summary) {
  if (summary.devices.empty()) return "The GPU did no work.";
  double busy = 0, elapsed = 0;
  for (const DeviceUse& use : summary.devices) {
    busy += use.busy / static_cast<double>(summary.devices.size());
    elapsed += use.elapsed / static_cast<double>(summary.devices.size());
  }
  return fmt::format("{} was busy for {} ({}) of the {} from its first work to its last.",
                     summary.devices.size() == 1
                         ? "The GPU"
                         : fmt::format("On average, each of {} GPUs", summary.devices.size()),
                     duration_text(busy), share_text(busy, elapsed), duration_text(elapsed));
}

std::string sparse_sentence(const Summary& summary) {
  if (summary.sparse_launches == 0) return "";
  const bool is_one = summary.sparse_launches == 1;
  const std::string reason =
      fmt::format("most of the GPU idle, with fewer blocks than half of its {} SMs.", summary.sms);
  if (summary.sparse_launches == summary.launches)
    return fmt::format("{} launch leaves {}", is_one ? "The" : "Every", reason);
  return fmt::format("{} of {} launches {} {} {} {} of the kernels' time.",
                     grouped(summary.sparse_launches), grouped(summary.launches),
                     is_one ? "leaves" : "leave", reason, is_one ? "It takes" : "They take",
                     share_text(summary.sparse_time, summary.kernel_time));
}

std::string sparse_remark(const Activity& activity, const Summary& summary,
                          const KernelTotal& kernel) {
  if (kernel.sparse == none) return "";
  const Launch& launch = activity.shapes[activity.spans[kernel.sparse].shape].launch;
  return fmt::format("{} for {} SMs", counted(launch.blocks(), "block"), summary.sms);
}

}  // namespace dim3viz::timed
