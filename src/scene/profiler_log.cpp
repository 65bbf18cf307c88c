// What Nsight Compute prints: its details and raw pages, as text or as CSV.

#include <algorithm>
#include <cmath>
#include <span>

#include "base/numbers.h"
#include "base/pattern.h"
#include "base/text.h"
#include "launch/notation.h"
#include "scene/tool_log.h"

namespace dim3viz {
namespace {

/// Numbers are written as the user's locale has them. No metric here has three decimals, so a
/// separator before three digits groups thousands.
std::optional<double> metric_number(std::string text) {
  const auto last = text.find_last_of(".,");
  std::string fraction;
  if (last != std::string::npos && text.size() - last != 4) {
    fraction = "." + text.substr(last + 1);
    text.resize(last);
  }
  std::erase_if(text, [](char c) { return c == '.' || c == ',' || c == '\'' || c == ' '; });
  const auto number = to_number<double>(text + fraction);
  return number && *number >= 0 && *number <= ~0U ? number : std::nullopt;
}

/// The roundest number of bytes that would be printed so: 1.02 Kbyte is 1024.
unsigned likely_bytes(double kilobytes) {
  const auto middle = static_cast<unsigned>(std::lround(std::min(kilobytes, 1e6) * 1000));
  for (unsigned step = 1024; step > 1 && middle >= 5; step /= 2) {
    if (const unsigned bytes = round_up(middle - 5, step); bytes <= middle + 5) return bytes;
  }
  return middle;
}

enum class Metric : std::uint8_t { blocks, threads, regs, sms, static_shared, dynamic_shared };

constexpr std::pair<std::string_view, Metric> metric_names[] = {
    {"Grid Size", Metric::blocks},
    {"launch__grid_size", Metric::blocks},
    {"Block Size", Metric::threads},
    {"launch__block_size", Metric::threads},
    {"Registers Per Thread", Metric::regs},
    {"launch__registers_per_thread", Metric::regs},
    {"# SMs", Metric::sms},
    {"launch__sm_count", Metric::sms},
    {"Static Shared Memory Per Block", Metric::static_shared},
    {"launch__shared_mem_per_block_static", Metric::static_shared},
    {"Dynamic Shared Memory Per Block", Metric::dynamic_shared},
    {"launch__shared_mem_per_block_dynamic", Metric::dynamic_shared}};

void take_metric(LogEntry& entry, Metric metric, std::string_view unit, const std::string& value) {
  const auto number = metric_number(value);
  if (!number) return;
  const bool in_kilobytes = unit.starts_with('K');
  const unsigned whole = in_kilobytes ? likely_bytes(*number) : static_cast<unsigned>(*number);
  entry.rounded |= in_kilobytes && whole > 0;
  if (metric == Metric::regs) entry.regs = whole;
  if (metric == Metric::sms) entry.sms = whole;
  if (metric == Metric::static_shared) entry.static_shared = whole;
  if (metric == Metric::dynamic_shared) entry.dynamic_shared = whole;
  if (auto& size = metric == Metric::blocks ? entry.grid : entry.block;
      metric <= Metric::threads && !size) {
    size = Dim3(whole, 1, 1);
    entry.shapeless = true;
  }
}

/// `8.6` is 86.
std::optional<unsigned> capability_in(std::string_view text) {
  const auto number =
      metric_number(std::string(text.substr(0, text.find_first_not_of("0123456789."))));
  if (!number || *number < 1 || *number > 99) return std::nullopt;
  return static_cast<unsigned>(std::lround(*number * 10));
}

/// `k(int *) (2, 1, 1)x(32, 1, 1), Context 1, Stream 7, Device 0, CC 8.6`. Older versions have a
/// date in place of the sizes.
std::optional<LogEntry> launch_heading(std::string_view line) {
  static const Pattern sizes(R"((\([\d, ]+\)) ?x ?(\([\d, ]+\))$)");
  static const Pattern date(R"(, \d{4}-\w+-\d+ [\d:]+$)");
  const auto end = std::min({line.find(", Context "), line.find(", Device "), line.size()});
  const std::string_view start = line.substr(0, end);
  if (end == line.size() && !(line.ends_with(')') && line.find(")x(") != std::string_view::npos))
    return std::nullopt;
  const std::size_t skipped = start.size() - std::min<std::size_t>(start.size(), 80);
  const std::string tail(start.substr(skipped));
  auto match = sizes.first_in(tail);
  LogEntry entry;
  if (match) {
    entry.grid = parse_dim3((*match)[1]);
    entry.block = parse_block((*match)[2]);
  } else {
    match = date.first_in(tail);
  }
  if (!match) return std::nullopt;
  entry.function = trimmed(start.substr(0, skipped + match->start));
  if (const auto at = line.find(", CC ", end); at != std::string_view::npos)
    entry.capability = capability_in(line.substr(at + 5));
  return entry;
}

std::vector<LogEntry> entries_in_text(const std::vector<std::string_view>& lines) {
  std::vector<LogEntry> entries;
  for (const std::string_view line : lines) {
    if (auto entry = launch_heading(line)) entries.push_back(std::move(*entry));
    for (const auto& [name, metric] : metric_names) {
      if (!line.starts_with(name) || line.size() == name.size() || !is_space(line[name.size()]))
        continue;
      // The unit, if there is one, and then the value; or the least, the most and the mean.
      auto rest = words(line.substr(name.size()));
      const bool has_unit = rest.size() > 1 && !metric_number(rest[0]);
      std::string value = rest[has_unit ? 1 : 0];
      // Some locales put spaces between the thousands.
      for (auto word = rest.begin() + (has_unit ? 2 : 1);
           word != rest.end() && word->size() == 3 && metric_number(*word) &&
           line.find(*(word - 1) + " " + *word) != std::string_view::npos;
           ++word)
        value += *word;
      // The table of launch statistics may have been copied without its heading.
      if (entries.empty()) entries.emplace_back();
      take_metric(entries.back(), metric, has_unit ? rest[0] : "", value);
    }
  }
  return entries;
}

std::vector<std::string> csv_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  return cells;
}

/// The details page has a row for each metric. The raw page has a column, and a row of units.
std::vector<LogEntry> entries_in_csv(std::span<const std::string_view> lines) {
  const char separator = lines[0][std::min(lines[0].find_first_of(",;\t"), lines[0].size() - 1)];
  const std::vector<std::string> names = csv_cells(folded(lines[0]), separator);
  std::vector<LogEntry> entries;
  std::vector<std::string> units;
  std::string last_id;
  for (const std::string_view line : lines.subspan(1)) {
    const std::vector<std::string> cells = csv_cells(line, separator);
    const auto in = [&](const std::vector<std::string>& row, std::string_view name) {
      const auto column =
          static_cast<std::size_t>(std::ranges::find(names, folded(name)) - names.begin());
      return column < std::min(row.size(), names.size()) ? row[column] : "";
    };
    if (in(cells, "Kernel Name").empty() && units.empty() && cells.size() > 1) units = cells;
    if (in(cells, "Kernel Name").empty() || !to_number<double>(in(cells, "ID"))) continue;
    if (std::exchange(last_id, in(cells, "ID")) != in(cells, "ID")) {
      LogEntry& entry = entries.emplace_back(LogEntry{.function = in(cells, "Kernel Name")});
      if (!in(cells, "Grid Size").empty()) entry.grid = parse_dim3(in(cells, "Grid Size"));
      if (!in(cells, "Block Size").empty()) entry.block = parse_block(in(cells, "Block Size"));
      entry.capability = capability_in(in(cells, "CC"));
    }
    for (const auto& [name, metric] : metric_names) {
      if (in(cells, "Metric Name") == name) {
        take_metric(entries.back(), metric, in(cells, "Metric Unit"), in(cells, "Metric Value"));
      } else if (name.starts_with("launch__")) {
        take_metric(entries.back(), metric, in(units, name), in(cells, name));
      }
    }
  }
  return entries;
}

}  // namespace

std::vector<LogEntry> profiler_entries(std::string_view text) {
  const std::vector<std::string_view> lines = log_lines(text);
  const auto header = std::ranges::find_if(lines, [](std::string_view line) {
    static const Pattern column(R"([,;\t]\s*"?\s*kernel name\s*"?\s*[,;\t])");
    const std::string padded = "," + folded(line.substr(0, 1000)) + ",";
    return padded.find("kernel name") != std::string::npos && column.first_in(padded);
  });
  auto entries =
      header == lines.end() ? entries_in_text(lines) : entries_in_csv({header, lines.end()});
  std::erase_if(entries, [](const LogEntry& entry) { return !entry.grid || !entry.block; });
  return entries;
}

}  // namespace dim3viz
