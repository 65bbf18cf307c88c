#pragma once

#include "ptx/link.h"
#include "ptx/tokens.h"

namespace dim3viz::ptx {

/// Throws SyntaxError. If the text has no line information, its lines are those of `file` itself.
Module parse(std::string_view text, std::string_view file);

/// Likewise, for one of several files that are to be linked.
Unit parse_unit(std::string_view text, std::string_view file);

/// Whether a file is CUDA's or the C++ library's, rather than the user's.
bool is_library_file(std::string_view path);

}  // namespace dim3viz::ptx
