#include "app/commands/time_report.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <ranges>

#include "launch/gpu_model.h"
#include "timing/summary.h"

namespace dim3viz {
namespace {

constexpr std::size_t most_listed_kernels = 12;

Json json_kernel_total(const Activity& activity, const timed::KernelTotal& kernel) {
  const timed::Span& longest = activity.spans[kernel.longest];
  Json entry{{"name", activity.names[kernel.name]},
             {"short_name", kernel.label},
             {"launches", kernel.launches},
             {"microseconds", json_microseconds(kernel.time)},
             {"operator", kernel.operation.empty() ? Json() : Json(kernel.operation)},
             {"mostly_idle_launches", kernel.sparse_launches},
             {"longest", {{"microseconds", json_microseconds(longest.duration())}}}};
  if (longest.shape != timed::none)
    entry["longest"].update(json_launch_shape(activity.shapes[longest.shape].launch));
  return entry;
}

std::string kernel_total_line(const Activity& activity, const timed::Summary& summary,
                              const timed::KernelTotal& kernel) {
  std::string line = fmt::format("{:>8}  {:>8}  {:>8}  {}", timed::duration_text(kernel.time),
                                 timed::share_text(kernel.time, summary.kernel_time),
                                 grouped(kernel.launches), kernel.label);
  if (!kernel.operation.empty()) line += fmt::format(", for {:.60}", kernel.operation);
  if (kernel.sparse_launches == 0) return line;
  return fmt::format("{} (mostly idle{}: {})", line,
                     kernel.sparse_launches == kernel.launches
                         ? ""
                         : fmt::format(" in {} of them", grouped(kernel.sparse_launches)),
                     timed::sparse_remark(activity, summary, kernel));
}

void add_kernel_table(const Activity& activity, const timed::Summary& summary,
                      std::vector<std::string>& lines) {
  if (summary.kernels.empty()) return;
  lines.push_back(fmt::format("{:>8}  {:>8}  {:>8}  Kernel", "Time", "Share", "Launches"));
  for (const timed::KernelTotal& kernel : summary.kernels | std::views::take(most_listed_kernels))
    lines.push_back(kernel_total_line(activity, summary, kernel));
  if (summary.kernels.size() <= most_listed_kernels) return;
  double time = 0;
  std::uint64_t launches = 0;
  for (const timed::KernelTotal& kernel : summary.kernels | std::views::drop(most_listed_kernels)) {
    time += kernel.time;
    launches += kernel.launches;
  }
  lines.push_back(
      fmt::format("{:>8}  {:>8}  {:>8}  {}", timed::duration_text(time),
                  timed::share_text(time, summary.kernel_time), grouped(launches),
                  counted(summary.kernels.size() - most_listed_kernels, "other kernel")));
}

std::string on_which_gpu(const Activity& activity) {
  return activity.gpu.empty() ? "" : " on the " + parse_gpu(activity.gpu, arch_for(90)).name;
}

}  // namespace

Json json_microseconds(double time) { return std::round(time * 1000) / 1000; }

Json json_launch_shape(const Launch& launch) {
  return {{"grid", json_triple(launch.grid)},
          {"block", json_triple(launch.block)},
          {"registers", launch.regs},
          {"shared", launch.shared}};
}

Json json_times(const std::optional<Activity>& activity) {
  if (!activity) return nullptr;
  constexpr std::array origins{"model", "cupti", "pytorch"};
  const timed::Summary summary = timed::summarise(*activity);
  Json devices = Json::array(), kernels = Json::array();
  for (const auto& [device, elapsed, busy] : summary.devices) {
    devices.push_back({{"device", device},
                       {"elapsed", json_microseconds(elapsed)},
                       {"busy", json_microseconds(busy)}});
  }
  for (const timed::KernelTotal& kernel : summary.kernels)
    kernels.push_back(json_kernel_total(*activity, kernel));
  return {{"origin", origins.at(static_cast<std::size_t>(activity->origin))},
          {"gpu", activity->gpu.empty() ? Json() : Json(activity->gpu)},
          {"notes", activity->notes},
          {"devices", std::move(devices)},
          {"kernel_time", json_microseconds(summary.kernel_time)},
          {"copy_time", json_microseconds(summary.copy_time)},
          {"memset_time", json_microseconds(summary.memset_time)},
          {"mostly_idle_launches", summary.sparse_launches},
          {"kernels", std::move(kernels)}};
}

std::vector<std::string> time_lines(const Activity& activity) {
  const timed::Summary summary = timed::summarise(activity);
  std::vector<std::string> lines{
      fmt::format("These times are {}{}.", timed::origin_label(activity), on_which_gpu(activity))};
  lines.insert(lines.end(), activity.notes.begin(), activity.notes.end());
  if (!summary.devices.empty()) {
    lines.push_back(timed::busy_sentence(summary));
    lines.push_back(fmt::format(
        "Kernels took {}, copies {} and memsets {}.", timed::duration_text(summary.kernel_time),
        timed::duration_text(summary.copy_time), timed::duration_text(summary.memset_time)));
  }
  if (summary.sparse_launches > 0) lines.push_back(timed::sparse_sentence(summary));
  add_kernel_table(activity, summary, lines);
  for (std::string& line : lines) line = without_controls(line);
  return lines;
}

std::vector<std::string> time_comparison_lines(const Activity& modelled, const Activity& measured) {
  const timed::Summary model = timed::summarise(modelled), real = timed::summarise(measured);
  std::vector<std::string> lines{fmt::format("Times are modelled{}, and measured{}.",
                                             on_which_gpu(modelled), on_which_gpu(measured)),
                                 fmt::format("{:>9}  {:>9}", "Modelled", "Measured")};
  const auto add_row = [&](double estimate, double time, const std::string& what) {
    const auto cell = [](double value) { return value > 0 ? timed::duration_text(value) : "-"; };
    if (estimate > 0 || time > 0)
      lines.push_back(fmt::format("{:>9}  {:>9}  {}", cell(estimate), cell(time), what));
  };

  // Overloads have one name in the model, and so they share a row.
  std::map<std::string, std::pair<double, double>> by_label;
  for (const timed::KernelTotal& kernel : model.kernels)
    by_label[kernel.label].first += kernel.time;
  for (const timed::KernelTotal& kernel : real.kernels)
    by_label[kernel.label].second += kernel.time;
  std::vector<std::pair<std::string, std::pair<double, double>>> rows(by_label.begin(),
                                                                      by_label.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.second; });
  for (const auto& [label, times] : rows | std::views::take(most_listed_kernels))
    add_row(times.first, times.second, label);
  if (rows.size() > 1) add_row(model.kernel_time, real.kernel_time, "All kernels");
  add_row(model.copy_time, real.copy_time, "Copies");
  add_row(model.memset_time, real.memset_time, "Memsets");
  lines.insert(lines.end(), measured.notes.begin(), measured.notes.end());
  return lines;
}

}  // namespace dim3viz
