#pragma once

// A launch's modelled time, in the reports of `trace`.

#include "app/commands/report.h"
#include "subject/modelled_times.h"

namespace dim3viz {

Json json_of_estimate(const Estimate& estimate, const std::string& gpu);
void print_estimate(const Estimate& estimate, const std::string& gpu);

}  // namespace dim3viz
