#include "app/commands/comparison_report.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "launch/notation.h"
#include "timing/summary.h"

namespace dim3viz {
namespace {

Json json_of_costs(const Comparison::Costs& costs) {
  return {
      {"sectors", costs.sectors}, {"wavefronts", costs.wavefronts}, {"conflicts", costs.conflicts}};
}

std::vector<std::uint64_t> first_that_differ(const Comparison::Output& output, std::size_t most) {
  std::vector<std::uint64_t> indices;
  for (std::uint64_t i = output.first; indices.size() < std::min<std::uint64_t>(most, output.count);
       ++i) {
    if (output.differs[i]) indices.push_back(i);
  }
  return indices;
}

Json json_of_comparison(const Comparison& comparison) {
  const KernelPass& other = comparison.other->passes.front();
  Json object{{"kernel", other.kernel->name},
              {"grid", json_triple(other.options.launch.grid)},
              {"block", json_triple(other.options.launch.block)},
              {"compared", comparison.compared},
              {"solved", comparison.solved},
              {"summary", comparison.summary},
              {"buffers", Json::object()}};
  for (const Comparison::Output& output : comparison.outputs) {
    object["buffers"][output.name] = {{"different", output.count},
                                      {"rounded", output.rounded},
                                      {"indices", first_that_differ(output, 1000)}};
  }
  if (!comparison.compared) return object;
  object["own_costs"] = json_of_costs(comparison.own_costs);
  object["other_costs"] = json_of_costs(comparison.other_costs);
  return object;
}

}  // namespace

void add_comparison(Json& report, const Comparison& comparison, const ComparedTimes& times) {
  report["against"] = json_of_comparison(comparison);
  if (times.own && times.other) {
    report["against"]["own_costs"]["modelled_microseconds"] = *times.own;
    report["against"]["other_costs"]["modelled_microseconds"] = *times.other;
  }
  const Json errors = json_findings(comparison.findings);
  report["findings"].insert(report["findings"].begin(), errors.begin(), errors.end());
}

void print_comparison(const Comparison& comparison, const ComparedTimes& times) {
  const KernelPass& other = comparison.other->passes.front();
  const Launch& launch = other.options.launch;
  fmt::print("\n");
  print_row(comparison.with_original ? "Unedited" : "Reference",
            fmt::format("{}, grid {}, block {}", other.kernel->name, shape(Size3(launch.grid)),
                        shape(Size3(launch.block))));
  for (const Comparison::Output& output : comparison.outputs) {
    constexpr std::size_t most = 12;
    std::string text = fmt::format("{}: {} of {} different", output.name, grouped(output.count),
                                   counted(output.differs.size(), "element"));
    if (output.count > 0)
      text += fmt::format(", at {}{}", fmt::join(first_that_differ(output, most), ", "),
                          output.count > most ? ", …" : "");
    if (output.rounded > 0)
      text += fmt::format("; {} more by rounding alone", grouped(output.rounded));
    print_row("", text);
  }
  if (comparison.compared) {
    const Comparison::Costs &own = comparison.own_costs, &theirs = comparison.other_costs;
    const auto row = [](std::string_view label, const std::string& a, const std::string& b) {
      print_row("", fmt::format("{:<18}{:>14}{:>14}", label, a, b));
    };
    row("Modelled", "this kernel", comparison.with_original ? "unedited" : "reference");
    row("global sectors", grouped(own.sectors), grouped(theirs.sectors));
    row("shared wavefronts", grouped(own.wavefronts), grouped(theirs.wavefronts));
    row("bank conflicts", grouped(own.conflicts), grouped(theirs.conflicts));
    if (times.own && times.other)
      row("time", timed::duration_text(*times.own), timed::duration_text(*times.other));
  }
  print_row("Result", comparison.summary);
  for (const Finding& finding : comparison.findings) print_finding(stdout, finding);
}

}  // namespace dim3viz
