#pragma once

// A kernel file, compiled.

#include "compile/compile.h"
#include "subject/questions.h"
#include "trace/sequence.h"

namespace dim3viz {

struct LoadedCode {
  explicit LoadedCode(Compiled from) : compiled(std::move(from)) {}

  Compiled compiled;
  Linker linker{compiled.module, compiled.kernels};

  /// The file's first if `name` is empty. Throws std::invalid_argument.
  const ptx::Kernel& kernel(const std::string& name) const;

  /// An overload needs its parameters to be told from the others.
  std::string unique_name(const ptx::Kernel& kernel) const;

  /// The file's own launch of it, or a small one.
  Launch starting_launch(const ptx::Kernel& kernel) const;

  std::optional<Resources> resources(const ptx::Kernel& kernel) const;

  /// Without the white space at its end, and with tabs as spaces. Empty if it cannot be had.
  std::string line_text(const ptx::SourceLine& line) const;
};

/// A scene from a file would have run the compiler, or code on the GPU.
struct Untrusted : std::runtime_error {
  explicit Untrusted(const std::string& request)
      : std::runtime_error(request + " If you trust the scene's author, add --trust."),
        length_(request.size()) {}

  std::string request() const { return {what(), length_}; }

 private:
  std::size_t length_;
};

/// Throws that for a file that the user has not allowed.
void require_trust_for_gpu(const KernelSettings& kernel);

CodeQuestion code_question(const Scene& scene);

/// Throws Untrusted, and as `compile` does.
std::shared_ptr<const LoadedCode> load_code(const CodeQuestion& question, Progress& progress);

/// Settles what the scene leaves to the source: which kernel, and its launch.
void settle_kernel(Scene& scene, const LoadedCode& code);

/// Drops a kernel's name and arguments that an edit has taken out of the source.
void forget_what_is_gone(KernelCall& call, const LoadedCode& code);

/// With the registers and the static shared memory that `ptxas` gives the scene's kernel. Registers
/// that the launch states are kept.
Launch with_resources(Launch launch, const Scene& scene, const LoadedCode& code);

/// Whether the kernel has an input that `NAME=VALUE` sets.
bool takes_argument(const ptx::Kernel& kernel, std::string_view argument);

}  // namespace dim3viz
