#pragma once

// Where a timeline's rows lie on the page.

#include "views/parts/page.h"
#include "views/timeline/sight.h"

namespace dim3viz::timeline {

struct PlacedRow {
  std::size_t row = 0;  ///< Of `Rows::all`.
  Box box;
  std::vector<Box> ranges, lanes;  ///< As in `Row`. Deep ranges may be left out.
};

/// The rows of one account. All its boxes are as wide as the time in sight.
struct Panel {
  const Account* account = nullptr;
  TimeRange range;  ///< In the account's own times.
  Box heading, area;
  std::vector<PlacedRow> rows;
  Box path;              ///< It is empty if the critical path is not shown.
  std::string left_out;  ///< Says which rows do not fit, if any.

  /// A time that is far out of sight gives a place a little out of sight.
  float x_of(double time) const;
  double time_at(float x) const;

  /// In its thread's or its stream's row. Empty if that is not shown.
  std::optional<Box> box_of(std::uint32_t span) const;
};

/// The height in which all the rows are easy to read.
float comfortable_height(const Sight& sight, const TimelineSettings& settings);

/// One under another from the top of `area`, which they need not fill.
std::vector<Panel> lay_out_panels(Page& page, const Sight& sight, const TimelineSettings& settings,
                                  const Box& area);

/// The box around the diamond of an event.
Box event_in(const Box& row, float x);

/// The rectangle of a span in its lane, which is never too thin to see.
Box bar_in(const Panel& panel, const Box& lane, const Span& span);

}  // namespace dim3viz::timeline
