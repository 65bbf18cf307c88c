#pragma once

#include "app/commands/report.h"
#include "subject/comparison.h"

namespace dim3viz {

/// The modelled microseconds of all the launches on each side.
struct ComparedTimes {
  std::optional<double> own, other;
};

/// To a report of `trace`: its `against` key, and its findings.
void add_comparison(Json& report, const Comparison& comparison, const ComparedTimes& times);

void print_comparison(const Comparison& comparison, const ComparedTimes& times);

}  // namespace dim3viz
