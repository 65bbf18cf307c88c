#pragma once

// NVIDIA's host libraries, which need a real GPU.

#include <string_view>

namespace dim3viz {

struct HostLibrary {
  std::string_view prefix;  ///< Of its functions, its headers and its file.
  std::string_view name;    ///< In a sentence.
};

// These give null for what belongs to none.
const HostLibrary* library_of_function(std::string_view function);
const HostLibrary* library_of_header(std::string_view header);

/// Whether `-l` with this name asks for one of them, or for NVIDIA's runtime.
bool is_nvidia_library(std::string_view name);

}  // namespace dim3viz
