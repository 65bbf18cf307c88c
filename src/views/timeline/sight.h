#pragma once

// What a scene has in sight of a recording's times, or of the pipeline's.

#include "scene/fields.h"
#include "subject/chronicles.h"
#include "subject/subject.h"
#include "views/timeline/timeline_settings.h"

namespace dim3viz::timeline {

using charted::Sort;
using charted::Why;
using timed::none;
using timed::Span;

/// The modelled or the measured times.
struct Account {
  const Chronicle* chronicle = nullptr;
  double offset = 0;  ///< It is added to its times, so that two accounts start their work together.
  std::uint32_t selected = none;

  const Activity& activity() const { return *chronicle->activity; }
  const Span& span(std::uint32_t index) const { return chronicle->span(index); }
};

struct Sight {
  std::shared_ptr<const Chronicles> chronicles;
  std::vector<Account> accounts;  ///< Only those that have spans. The modelled one comes first.
  std::optional<Pipeline> pipeline;
  TimeRange whole, range;

  /// The one with the selection, or else with a race, or else the last that has work. There must
  /// be an account.
  const Account& foremost() const;

  /// As `--span` takes it.
  std::string name_of(const Account& account, std::uint32_t span) const;
};

Sight sight_of(const Subject& subject);

/// From the first of the GPU's work to the last.
double elapsed(const Chronicle& chronicle);

/// With a margin, and at least a microsecond long.
TimeRange framing(double start, double end);

/// The fields that open a launch in the view of this name. There are none if that is impossible.
FieldValues opening(const Sight& sight, const Account& account, std::uint32_t span,
                    std::string_view view);

}  // namespace dim3viz::timeline
