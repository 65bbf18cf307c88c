#pragma once

#include "app/commands/report.h"
#include "subject/comparison.h"

namespace dim3viz {

/// To a report of `trace`: its `against` key, and its findings.
void add_comparison(Json& report, const Comparison& comparison);

void print_comparison(const Comparison& comparison);

}  // namespace dim3viz
