// Compares modelled times with measured ones. docs/timing.md has the method.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "base/files.h"
#include "bench/timing/measure.h"
#include "bench/timing/table.h"
#include "timing/estimate.h"
#include "trace/sampling.h"

namespace dim3viz {
namespace {

/// Shorter launches are listed, but left out of the summary.
constexpr double shortest_judged = 20;

void measure_table(const std::filesystem::path& file, const std::string& gpu) {
  LaunchTable table(file);
  if (std::ranges::count(table.columns, gpu) == 0) table.columns.push_back(gpu);
  for (LaunchTable::Row& row : table.rows)
    row[gpu] = fmt::format("{:.1f}", measure_launch(table.code(row), table.plan(row)));
  const std::string text = table.text();
  write_whole_file(file, std::as_bytes(std::span(text)));
}

void summarise_errors(const std::string& gpu, std::vector<double> factors) {
  std::ranges::sort(factors);
  const auto within = [&](double most) {
    return std::ranges::upper_bound(factors, most) - factors.begin();
  };
  fmt::print(
      "{}: of {} launches over {} µs, {} are within 2x and {} within 1.25x. The median "
      "error is {:.2f}x, and the worst {:.2f}x.\n",
      gpu, factors.size(), shortest_judged, within(2), within(1.25), factors[factors.size() / 2],
      factors.back());
}

void compare_table(const std::filesystem::path& file, const std::vector<std::string>& gpus,
                   unsigned sample) {
  LaunchTable table(file);
  std::map<std::string, std::vector<double>> factors;
  for (const LaunchTable::Row& row : table.rows) {
    Plan plan = table.plan(row);
    if (sample > 0) plan.options.sample = even_sample(plan.options.launch.grid, sample);
    Progress progress;
    const Trace trace = carry_out(plan, progress);
    if (trace.has_error()) throw std::runtime_error(row.at("kernel") + " has an error.");
    fmt::print("{:<36.36} {:>10}", row.at("kernel"), row.at("grid"));
    for (const std::string& gpu : gpus) {
      const Estimate estimate = estimate_launch(trace, *plan.program, plan.options.launch,
                                                parse_gpu(gpu, plan.options.arch));
      const double measured = std::stod(row.at(gpu)), ratio = estimate.microseconds / measured;
      fmt::print(" | {:8.1f} {:8.1f} {:5.2f} {:<8}", measured, estimate.microseconds, ratio,
                 name_of(estimate.bound));
      if (measured > shortest_judged) factors[gpu].push_back(std::max(ratio, 1 / ratio));
    }
    fmt::print("\n");
  }
  for (auto& [gpu, each] : factors) summarise_errors(gpu, std::move(each));
}

void compare_copies(const std::string& gpu) {
  using enum timed::Direction;
  const ModelledGpu model(parse_gpu(gpu, arch_for(90)));
  fmt::print("{:>10} {:>17} {:>17} {:>17} {:>17} {:>17} {:>17}\n", "Bytes", "pinned in",
             "pinned out", "pageable in", "pageable out", "on the device", "memset");
  for (std::uint64_t bytes = 1U << 10U; bytes <= 1U << 28U; bytes *= 4) {
    fmt::print("{:>10}", bytes);
    for (const auto& [direction, pageable] : {std::pair{to_device, false},
                                              {to_host, false},
                                              {to_device, true},
                                              {to_host, true},
                                              {within_device, false}}) {
      fmt::print(" {:8.1f} {:8.1f}", measure_copy(direction, bytes, pageable),
                 model.copy(direction, bytes, pageable));
    }
    fmt::print(" {:8.1f} {:8.1f}\n", measure_memset(bytes), model.memset(bytes));
  }
}

int run(int argc, char** argv) {
  CLI::App app("Lists measured and modelled microseconds, and their ratio.");
  std::vector<std::filesystem::path> tables;
  std::vector<std::string> gpus{"H100"};
  bool measure = false, copies = false;
  unsigned sample = 0;
  app.add_option("tables", tables, "Tables of launches");
  app.add_option("--gpu", gpus, "The GPUs whose columns are used")->delimiter(',');
  app.add_flag("--measure", measure, "Fill in that column on the GPU that is present");
  app.add_option("--sample", sample, "Trace only about so many blocks of each launch");
  app.add_flag("--copies", copies, "Time copies and memsets on the GPU that is present");
  CLI11_PARSE(app, argc, argv);
  for (const std::filesystem::path& table : tables)
    measure ? measure_table(table, gpus.front()) : compare_table(table, gpus, sample);
  if (copies) compare_copies(gpus.front());
  return 0;
}

}  // namespace
}  // namespace dim3viz

int main(int argc, char** argv) try {
  return dim3viz::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
