#pragma once

// Which kernel of another file stands for the user's, and how it is launched.

#include "subject/code.h"

namespace dim3viz {

/// `wanted` if that is not empty; else the one with the same name, or the only one that takes the
/// same parameters. Throws std::invalid_argument.
const ptx::Kernel& counterpart(const ptx::Kernel& own, const LoadedCode& other,
                               const std::string& wanted);

/// Gives the parameters of `theirs` the names that they have in `own`.
void take_names(const ptx::Kernel& own, ptx::Kernel& theirs);

/// The launch that their file states, for these values of the arguments. If it states none, `own`.
Launch counterpart_launch(const Compiled& file, const ptx::Kernel& theirs, const Launch& own,
                          const std::vector<Argument>& arguments);

}  // namespace dim3viz
