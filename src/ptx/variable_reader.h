#pragma once

#include <set>

#include "ptx/dwarf.h"
#include "ptx/function_reader.h"

namespace dim3viz::ptx {

/// Sets `Function::named` for the functions of these files, once their lines are settled.
void name_variables(Module& module, const DebugInfo& info, const Places& places,
                    const std::set<unsigned>& own_files);

}  // namespace dim3viz::ptx
