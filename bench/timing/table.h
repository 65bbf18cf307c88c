#pragma once

// A tab-separated table of launches. Its columns are file, kernel, grid, block, shared and args,
// and then one for each GPU, with its measured microseconds.

#include "compile/compile.h"
#include "guess/plan.h"

namespace dim3viz {

class LaunchTable {
 public:
  using Row = std::map<std::string, std::string>;

  explicit LaunchTable(const std::filesystem::path& file);

  /// The row's source file, which is compiled for speed when it is first asked for.
  const Compiled& code(const Row& row);

  /// It has no check for races.
  Plan plan(const Row& row);

  std::string text() const;

  std::vector<std::string> columns;
  std::vector<Row> rows;

 private:
  struct Loaded {
    Compiled compiled;
    std::shared_ptr<const sim::Module> module;
  };

  const Loaded& loaded(const Row& row);

  std::filesystem::path folder_;
  std::map<std::string, Loaded> files_;
};

}  // namespace dim3viz
