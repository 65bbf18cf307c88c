#pragma once

// nvcc's debugging information has gaps, which the source can fill or at least reveal.

#include "subject/code.h"
#include "trace/variable_plan.h"

namespace dim3viz {

std::shared_ptr<const VariablePlan> plan_variables(const LoadedCode& code,
                                                   const ptx::Kernel& kernel);

/// A sentence on why the code has no named variables and how to get them, if that is so.
std::string why_no_variables(const Compiled& code, bool is_replay);

}  // namespace dim3viz
