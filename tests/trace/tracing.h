#pragma once

#include <cstring>
#include <map>

#include "compile/compile.h"
#include "guess/pass.h"
#include "tests/support/process.h"

namespace dim3viz::test {

inline constexpr Mode both_modes[] = {Mode::written, Mode::optimised};

/// A file of `tests/trace/kernels`.
std::filesystem::path kernel_file(const std::string& name);

/// Compiles each file once for each mode, however many test processes ask: the PTX is kept beside
/// the test program, under a checksum of the source, its headers and the compiler.
const Compiled& compiled(const std::filesystem::path& file, Mode mode);

inline const Compiled& compiled(const char* own_file, Mode mode) {
  return compiled(kernel_file(own_file), mode);
}

struct Traced : KernelPass {
  std::span<std::byte> bytes(std::string_view buffer) const;

  template <class T>
  std::vector<T> values(std::string_view buffer) const {
    std::vector<T> result(bytes(buffer).size() / sizeof(T));
    std::memcpy(result.data(), bytes(buffer).data(), result.size() * sizeof(T));
    return result;
  }

  /// Of all its faults, with a space between them.
  std::string codes() const;
};

inline std::shared_ptr<const sim::Module> module_of(const Compiled& source) {
  return std::make_shared<const sim::Module>(source.module);
}

Traced trace(const Compiled& source, std::string_view kernel, const LaunchRequest& options);

/// With `arguments` separated by spaces.
LaunchRequest launched(Dim3 grid, Dim3 block, std::string_view arguments = "");

/// For a table's row with `grid`, `block`, `shared` and `args`.
LaunchRequest launched(const std::map<std::string, std::string>& row);

/// "x=419fae67 y=...": the CRC-32 of each buffer that `like` names.
std::string checksums(const Traced& traced, std::string_view like);

}  // namespace dim3viz::test
