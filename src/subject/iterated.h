#pragma once

// A scene's launches, made ready to be repeated.

#include <deque>

#include "guess/iteration.h"
#include "subject/feed.h"
#include "subject/kernel_run.h"

namespace dim3viz {

struct Iterated {
  /// The first step of each. There is one, or one for each colour of a photo.
  std::vector<std::shared_ptr<const KernelRun>> firsts;
  std::deque<Iteration> iterations;

  /// For arrays that come from no file: the windows that they start with.
  mutable std::map<unsigned, LoadedVolume> looks;
  mutable std::mutex looks_mutex;

  const KernelRun& first() const { return *firsts.front(); }
  const Iteration& iteration() const { return iterations.front(); }
  const Binding* binding() const { return first().question.binding.get(); }

  /// Its place among the arrays; with no name, the output's. Throws std::invalid_argument.
  unsigned array_named(const std::string& name) const;

  /// The array that is drawn in its place before the first step: the input that it comes from.
  unsigned source_of(unsigned array) const;

  /// An array's points, and how they lie in it.
  Size3 size_of(unsigned array) const;
  Layout layout_of(unsigned array) const;

  /// Whether it has a point for each of the data's.
  bool holds_data(unsigned array) const;
};

/// The first step alone, with nothing that only a figure needs.
RunQuestion first_step(RunQuestion question);

std::shared_ptr<const Iterated> make_iterated(const IterationQuestion& question,
                                              Progress& progress);

/// "In step 7: ...", for what the first step did not show.
Finding in_step(unsigned step, Finding finding);

/// Traces the step that the run's question asks for, or else the first that does not end, and fills
/// in its `passes`, `turn` and `iterated`. Returns false, and leaves it, if that step is the first.
bool trace_later_step(KernelRun& run, const std::optional<Thread>& selected, const Equip& equip,
                      Progress& progress);

}  // namespace dim3viz
