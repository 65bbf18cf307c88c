#pragma once

// Why a program cannot be built.

#include <string>
#include <vector>

namespace dim3viz {

/// Throws a CompileError for nvcc's `output`. `read` are the user's files that it is known to read.
[[noreturn]] void refuse_source(const std::string& file, const std::string& output,
                                std::vector<std::string> read);

/// Likewise for a linker's. The objects are numbered as `files` are, and lie in `folder`.
[[noreturn]] void refuse_link(std::string output, const std::string& folder,
                              const std::vector<std::string>& files);

/// Throws std::runtime_error unless it is a source file that nvcc can be given.
void require_source(const std::string& file, bool language_is_given);

}  // namespace dim3viz
