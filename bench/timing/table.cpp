#include "bench/timing/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/files.h"
#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

std::vector<std::string> cells_of(std::string_view line) {
  std::vector<std::string> cells;
  for (const auto cell : std::views::split(line, '\t'))
    cells.emplace_back(cell.begin(), cell.end());
  return cells;
}

}  // namespace

LaunchTable::LaunchTable(const std::filesystem::path& file) : folder_(file.parent_path()) {
  const std::string whole = read_whole_file(file, 1U << 20U);
  for (const std::string_view line : lines_of(trimmed(whole))) {
    std::vector<std::string> cells = cells_of(line);
    if (columns.empty()) {
      columns = std::move(cells);
      continue;
    }
    cells.resize(columns.size());
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < columns.size(); ++i) row[columns[i]] = cells[i];
  }
}

const LaunchTable::Loaded& LaunchTable::loaded(const Row& row) {
  const std::string& name = row.at("file");
  if (!files_.contains(name)) {
    Progress progress;
    Compiled compiled = compile({.file = folder_ / name, .mode = Mode::optimised}, progress);
    auto module = std::make_shared<const sim::Module>(compiled.module);
    files_[name] = {std::move(compiled), std::move(module)};
  }
  return files_.at(name);
}

const Compiled& LaunchTable::code(const Row& row) { return loaded(row).compiled; }

Plan LaunchTable::plan(const Row& row) {
  const auto& [compiled, module] = loaded(row);
  const ptx::Kernel& kernel = find_kernel(compiled, row.at("kernel"));
  const Launch launch{.grid = parse_dim3(row.at("grid")),
                      .block = parse_block(row.at("block")),
                      .shared = parse_unsigned(row.at("shared")),
                      .regs = compiled.resources.at(kernel.symbol).registers,
                      .opt_in = true};
  return {.module = module,
          .kernel = &kernel,
          .program = &module->program(kernel.symbol),
          .options = {.launch = launch, .finds_races = false},
          .arguments = choose_arguments(kernel, words(row.at("args")), launch.reach())};
}

std::string LaunchTable::text() const {
  std::string text = fmt::format("{}\n", fmt::join(columns, "\t"));
  for (const Row& row : rows) {
    const auto cell = [&](const std::string& column) { return row.at(column); };
    text += fmt::format("{}\n", fmt::join(columns | std::views::transform(cell), "\t"));
  }
  return text;
}

}  // namespace dim3viz
