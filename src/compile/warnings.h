#pragma once

// Which of nvcc's warnings the user hears of.

#include "compile/pruning.h"

namespace dim3viz::cu {

/// Those about the user's device code. One that cannot change what a kernel does is a note.
std::vector<Finding> warning_findings(const std::vector<NvccError>& warnings,
                                      const Outline& outline, const Pruning& pruning);

/// Those about all of the user's code. In host code, only the kinds that are known to mean a
/// mistake are more than a note. A file with no device code has no `outline`.
std::vector<Finding> program_warning_findings(const std::vector<NvccError>& warnings,
                                              const Outline* outline);

}  // namespace dim3viz::cu
