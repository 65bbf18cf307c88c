#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ranges>

#include "app/commands/estimate_report.h"
#include "app/commands/report.h"
#include "app/commands/trace_report.h"
#include "base/numbers.h"
#include "launch/notation.h"
#include "subject/written_variables.h"
#include "trace/variable_text.h"

namespace dim3viz {
namespace {

/// "32.0", "3.2" or "3.25".
std::string mean_text(double mean) {
  std::string text = fmt::format("{:.2f}", mean);
  if (text.ends_with('0')) text.pop_back();
  return text;
}

/// "64 × 3.9": requests, and the mean cost of one.
std::string cell(const Requests& requests) {
  if (requests.count == 0) return "";
  return fmt::format(
      "{} × {}", grouped(requests.count),
      mean_text(static_cast<double>(requests.cost) / static_cast<double>(requests.count)));
}

const char* origin_words(Origin origin) {
  return std::array{"given", "from the file", "from an earlier launch", "guessed", "recorded"}.at(
      static_cast<std::size_t>(origin));
}

std::string origin_words(const Argument& argument) {
  const Origin size = argument.size_origin(), fill = argument.fill_origin();
  return size == fill ? origin_words(size)
                      : fmt::format("size {}, values {}", origin_words(size), origin_words(fill));
}

void print_traffic(const TraceReport& r) {
  using Row = std::array<std::string, 7>;
  std::vector<Row> rows{
      {"", "Active", "Global loads", "Global stores", "Shared loads", "Shared stores", "Atomics"},
      {"Line", "lanes", "× sectors", "× sectors", "× wavefronts", "× wavefronts", "× turns"}};
  const auto add = [&](const std::string& label, const Traffic& t) {
    rows.push_back({label, mean_text(t.mean_lanes()), cell(t.global_loads), cell(t.global_stores),
                    cell(t.shared_loads), cell(t.shared_stores), cell(t.atomics)});
  };
  for (const unsigned line : lines_run(r.trace, r.program))
    add(r.program.place(line), r.trace.lines[line]);
  add("All", r.trace.total());
  std::array<std::size_t, 7> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    std::string text = fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) {
      if (!rows.back()[i].empty()) text += fmt::format("  {:>{}}", row[i], widths[i]);
    }
    fmt::print("\n{}", text.substr(0, text.find_last_not_of(' ') + 1));
  }
  fmt::print("\nCounts are a model of the hardware, made from the PTX.\n\n");
}

void print_heading(const TraceReport& r) {
  const Launch& launch = r.options.launch;
  const Mode mode = r.source.mode();
  print_row("Kernel", fmt::format("{}, {}{}; {}", r.kernel.name, mode == Mode::written ? "as " : "",
                                  name_of(mode),
                                  r.is_replay ? "replayed from a recording" : "main did not run"));
  print_row("Launch", fmt::format("grid {}, block {} ({}): {} {} ran", tuple(launch.grid),
                                  tuple(launch.block), origin_words(r.pass.launch_origin),
                                  r.trace.complete ? "all" : grouped(r.trace.blocks_run) + " of",
                                  counted(launch.blocks(), "block")));
  if (const auto used = r.resources()) {
    print_row("Resources", fmt::format("{} and {} of static shared memory, when optimised",
                                       counted(used->registers, "register"),
                                       counted(used->static_shared, "byte")));
  }
  std::string_view label = "Arguments";
  for (const Argument& argument : r.pass.arguments) {
    if (argument.value.empty()) continue;
    print_row(std::exchange(label, ""),
              fmt::format("{} {}={} ({})", argument.input.type_name(), argument.input.name,
                          argument.value, origin_words(argument)));
  }
}

void print_children(const Trace& trace) {
  std::map<std::string, std::pair<Count, Count>> kernels;
  for (const ChildGrid& child : trace.children) {
    ++kernels[child.kernel].first;
    kernels[child.kernel].second += child.launch.threads();
  }
  std::string_view label = "Children";
  for (const auto& [name, sums] : kernels) {
    print_row(std::exchange(label, ""), fmt::format("{}: {}, {}", name, counted(sums.first, "grid"),
                                                    counted(sums.second, "thread")));
  }
}

void print_buffers(const Trace& trace) {
  std::string_view label = "Buffers";
  for (std::size_t i = 0; i < trace.uses.size(); ++i) {
    const Buffer& buffer = trace.state.buffers[i];
    const auto [unwritten, rewritten] = trace.uses[i];
    if (buffer.input.read_only) continue;
    print_row(std::exchange(label, ""),
              fmt::format("{}: {}, {} unwritten, {} written more than once", buffer.input.name,
                          counted(product(buffer.size), "element"), grouped(unwritten),
                          grouped(rewritten)));
  }
}

void print_touches(const TraceReport& r) {
  print_row("Selected", sim::describe(*r.options.selected, r.options.launch));
  for (const Touch& touch : touches_of(r.trace, r.options)) {
    print_row("", fmt::format("{}: {} {}", r.program.place(touch.line), name_of(touch.kind),
                              r.element(touch.region, touch.index)));
  }
  if (r.trace.timeline.cut_short)
    print_row("", "There were more accesses, but the record of its block was full.");
}

/// "sum: 0 (line 11); 4, 9, 15 (line 17)". Of many values, only the first and the last few.
std::string history_text(const std::vector<const HeldVariable*>& values,
                         const ValueWriter& writer) {
  const std::size_t each_end = values.front()->parts.size() > 1 ? 2 : 6;
  std::string text = values.front()->variable->name + ": ";
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool skips = i + 1 == each_end && values.size() > 2 * each_end + 1;
    const bool ends = skips || i + 1 == values.size() || values[i + 1]->line != values[i]->line;
    text += writer.text(*values[i]);
    text += ends ? fmt::format(" (line {})", values[i]->line) : ", ";
    if (skips) {
      text += fmt::format("; {} more", grouped(values.size() - 2 * each_end));
      i = values.size() - each_end - 1;
    }
    if (ends && i + 1 < values.size()) text += "; ";
  }
  return text;
}

void print_variables(const TraceReport& r) {
  const VariableLog* log = variable_log(r.trace);
  if (const std::string why = why_no_variables(r.source, r.is_replay); !why.empty())
    print_row("Variables", why);
  if (log == nullptr) return;
  const auto [values, cut_short] =
      WarpVariables::history(*log, id_in_block(r.options.launch, *r.options.selected));
  // The copies of an inlined or recursive function count as one.
  std::map<std::tuple<std::string, unsigned, std::string>, std::size_t> places;
  std::vector<std::vector<const HeldVariable*>> rows;
  for (const HeldVariable& held : values) {
    const NamedVariable& variable = *held.variable;
    const auto [place, is_new] =
        places.try_emplace({variable.function, variable.line, variable.name}, rows.size());
    if (is_new) rows.emplace_back();
    rows[place->second].push_back(&held);
  }
  std::string_view label = "Variables";
  for (const auto& row : rows) {
    const NamedVariable& variable = *row.front()->variable;
    print_row(std::exchange(label, ""),
              (variable.body == 0 ? "" : fmt::format("In {}, ", variable.function)) +
                  history_text(row, {r.program, r.trace.state}));
  }
  if (cut_short) print_row("", "There were more values, but their record was full.");
}

void print_gpu(const GpuRun& gpu) {
  if (gpu.milliseconds) {
    const char* outputs = gpu.findings.empty() ? "the outputs match" : "the outputs differ";
    if (gpu.differences.empty())
      outputs = "the outputs were not compared (add --all-blocks to compare them)";
    print_row("GPU", fmt::format("{}: {:.3f} ms, {}; {}", gpu.device, *gpu.milliseconds,
                                 counted(gpu.registers, "register"), outputs));
  }
}

}  // namespace

void report_text(const TraceReport& r) {
  const sim::Printed& printed = r.trace.printed;
  if (!printed.text.empty()) fmt::print("{}\n", printed.text);
  if (printed.cut_short)
    fmt::print("The kernel printed more, but only the first 1 MiB is kept.\n\n");
  print_heading(r);
  if (!r.trace.lines.empty()) print_traffic(r);
  print_children(r.trace);
  print_buffers(r.trace);
  if (r.options.selected) {
    print_touches(r);
    print_variables(r);
  }
  if (r.estimate) print_estimate(*r.estimate, r.modelled_gpu);
  if (r.gpu) print_gpu(*r.gpu);
  if (r.gpu && r.gpu->milliseconds && r.estimate && r.source.mode() == Mode::written)
    print_row("", "That time is measured, but of the -G build. --mode optimised times the other.");
  if (r.pass.shortfall) print_row("Sample", sample_notice(r.pass));
  for (auto [finding, fault] : r.findings()) {
    if (fault != nullptr && fault->count > 1)
      finding.fix += fmt::format(" ({} times)", grouped(fault->count));
    print_finding(stdout, finding);
  }
}

std::string sample_notice(const KernelPass& pass) {
  const double minutes = pass.shortfall->seconds / 60;
  std::string why = "a sample was asked for";
  if (!pass.effort.hurry && pass.shortfall->cause == Shortfall::room) {
    why = "checking all of them would take too much memory";
  } else if (!pass.effort.hurry) {
    why = minutes >= 2880  ? "all of them would take days"
          : minutes >= 120 ? fmt::format("all of them would take about {:.0f} hours", minutes / 60)
                           : "all of them would take about " +
                                 counted(static_cast<Count>(std::lround(minutes)), "minute");
  }
  return fmt::format("Only {} of the {} were checked, since {}. --all-blocks checks them all.",
                     grouped(pass.trace.blocks_run), counted(pass.options.launch.blocks(), "block"),
                     why);
}

void list_text(const std::vector<Listing>& listings, const Compiled& source) {
  for (const auto& [kernel, defaults] : listings) {
    fmt::print("{}\n", kernel->name);
    for (const Argument& each : defaults) {
      fmt::print("  {} {}{}{}\n", each.input.type_name(), each.input.name,
                 each.value.empty() ? "" : "=", each.value);
    }
  }
  for (const KernelTemplate& each : source.templates) {
    fmt::print(
        "Template {}<{}>, as in --kernel '{}'\n", each.name,
        fmt::join(std::views::transform(each.parameters, &KernelTemplate::Parameter::name), ", "),
        each.suggested_name());
  }
  for (const Macro& macro : source.macros) fmt::print("Macro -D {}={}\n", macro.name, macro.value);
  for (const Finding& finding : source.findings) print_finding(stdout, finding);
}

}  // namespace dim3viz
