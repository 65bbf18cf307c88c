#pragma once

#include "runtime/work.h"

namespace dim3viz::runtime {

void perform_launch(Context& context, const Site& site, const KernelWork& work, const Turn& turn);

/// The event of a launch, with its arguments but without what it did.
recorded::Event launch_event(Context& context, const Site& site, const KernelWork& work);

/// Without its scope and its template arguments, which in a library fill many lines.
std::string brief_name(const KernelCode& kernel);

}  // namespace dim3viz::runtime
