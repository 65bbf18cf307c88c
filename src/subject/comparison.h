#pragma once

// A kernel's outputs and costs, beside those of another kernel that was given the same inputs.

#include "subject/kernel_run.h"

namespace dim3viz {

struct Comparison {
  /// A buffer that either kernel wrote.
  struct Output {
    std::string name;           ///< As `KernelRun::name` has it.
    std::vector<bool> differs;  ///< By element.
    std::uint64_t count = 0;    ///< Of the elements that differ.
    std::uint64_t rounded = 0;  ///< Of those that differ only by rounding, and so do not count.
    std::uint64_t first = 0;    ///< The first that differs.
    /// The first number of an element, as the other kernel left it.
    std::function<double(std::uint64_t index)> expected;
  };

  struct Costs {
    std::uint64_t sectors = 0, wavefronts = 0;
    std::uint64_t conflicts = 0;  ///< The wavefronts that bank conflicts added.
  };

  /// The other kernel is this one before it was edited, so a difference is no mistake.
  bool with_original = false;
  std::shared_ptr<const KernelRun> own, other;
  bool compared = false;  ///< Both ran all their blocks to the end. If not, there are no `outputs`.
  bool solved = false;    ///< It is a puzzle's answer, and meets all that the puzzle asks.
  std::vector<Output> outputs;
  Costs own_costs, other_costs;
  std::vector<Finding> findings;
  std::string summary;  ///< A sentence or two for the figure.

  /// Null if neither kernel wrote that buffer.
  const Output* output(std::string_view name) const {
    const auto found = std::ranges::find(outputs, name, &Output::name);
    return found == outputs.end() ? nullptr : &*found;
  }
};

/// Runs the other code. Throws std::invalid_argument if it cannot take the same inputs.
std::shared_ptr<const Comparison> compare_runs(const ComparisonQuestion& question,
                                               Progress& progress);

}  // namespace dim3viz
