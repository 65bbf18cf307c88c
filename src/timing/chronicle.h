#pragma once

#include <span>

#include "timing/critical_path.h"
#include "timing/hindrances.h"
#include "timing/rows.h"
#include "timing/summary.h"

namespace dim3viz {
namespace charted {

/// Span `later` waits for `earlier`, which is in another row or another branch of a graph.
struct Arrow {
  double time = 0;  ///< When `later` starts or, if it is a call, returns.
  std::uint32_t earlier = 0, later = 0;
  Why why = Why::event;

  auto operator<=>(const Arrow&) const = default;
};

/// One launch of a graph.
struct GraphRun {
  using Edge = std::pair<std::uint32_t, std::uint32_t>;

  std::uint32_t call = 0;
  bool edges_known = true;           ///< If not, they are inferred, and some may be missing.
  std::vector<std::uint32_t> nodes;  ///< Spans, in order. There is at least one.
  std::vector<Edge> edges;           ///< Between places in `nodes`, in order.
};

}  // namespace charted

/// An activity with all that a timeline asks of it worked out beforehand, so that the time of a
/// frame does not follow the number of spans. The activity must outlive it.
struct Chronicle {
  explicit Chronicle(const Activity& source);

  const timed::Span& span(std::uint32_t index) const { return activity->spans[index]; }
  const std::string& label(std::uint32_t index) const { return labels[span(index).name]; }
  bool has_work() const { return !work.empty(); }

  std::span<const charted::Arrow> arrows_during(double from, double to) const;

  /// The launch that this span makes or is a node of, or null.
  const charted::GraphRun* graph_of(std::uint32_t index) const;

  /// The span that is the `ordinal`th, from 0, to have the first name which holds `part`, or
  /// `none`. A whole name comes before a part of one, and the GPU's names before the host's.
  std::uint32_t span_named(std::string_view part, std::size_t ordinal) const;

  const Activity* activity;
  std::vector<std::string> labels;  ///< The names, with those of kernels shortened.
  std::vector<std::vector<std::uint32_t>> spans_by_name;
  std::vector<std::uint32_t> work;  ///< The spans of which `is_work` holds.

  double end = 0;
  double work_start = 0, work_end = 0;  ///< From the call that submits the first to the last's end.

  charted::Rows rows;
  std::vector<charted::Cause> causes;
  charted::CriticalPath path;
  charted::Hindrances hindrances;
  std::vector<charted::Arrow> arrows;     ///< In order.
  std::vector<charted::GraphRun> graphs;  ///< In the order of their calls.
  timed::Summary summary;
};

}  // namespace dim3viz
