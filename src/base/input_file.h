#pragma once

// These throw std::invalid_argument with the cause and the fix, and leave naming the file to the
// caller.

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace dim3viz {

using InputFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

InputFile open_input(const std::filesystem::path& path);

/// A larger file cannot be the `kind` of thing that is wanted, such as a "scene".
std::string read_text(const std::filesystem::path& path, std::uintmax_t most_mebibytes,
                      std::string_view kind);

}  // namespace dim3viz
