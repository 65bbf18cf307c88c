#pragma once

// Device code: a kernel file, compiled, or a module of a recording.

#include "compile/compile.h"
#include "guess/sequence.h"
#include "subject/questions.h"

namespace dim3viz {

struct Replay;

struct LoadedCode {
  explicit LoadedCode(Compiled from) : compiled(std::move(from)) {}
  LoadedCode(Compiled from, std::shared_ptr<const sim::Module> loaded,
             std::shared_ptr<const Replay> of)
      : compiled(std::move(from)), module(std::move(loaded)), replay(std::move(of)) {}

  Compiled compiled;
  std::shared_ptr<const sim::Module> module = std::make_shared<const sim::Module>(compiled.module);
  std::shared_ptr<const Replay> replay;  ///< If the code is that of a recorded launch.

  /// The file's first if `name` is empty. Throws std::invalid_argument.
  const ptx::Kernel& kernel(const std::string& name) const;

  /// An overload needs its parameters to be told from the others.
  std::string unique_name(const ptx::Kernel& kernel) const;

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
void require_trust_for_gpu(const Scene& scene);

CodeQuestion code_question(const Scene& scene);

/// Throws Untrusted, and as `compile` does.
std::shared_ptr<const LoadedCode> load_code(const CodeQuestion& question, Progress& progress);

/// How a kernel is launched until the user says otherwise.
struct KernelStart {
  Launch launch;                       ///< The file's own, or a small one that suits the kernel.
  std::vector<std::string> arguments;  ///< Those that the file states, one for each name.
};

/// It may run the kernel several times, to find a block that suits it.
KernelStart find_start(const StartQuestion& question, Progress& progress);

/// Makes the launch and the arguments the scene's own, so that they stay when a slider moves.
/// Arguments that the scene has are kept. Returns those that it added.
std::vector<std::string> take_start(Scene& scene, const KernelStart& start);

/// Drops a kernel's name and arguments that an edit has taken out of the source.
void forget_what_is_gone(KernelCall& call, const LoadedCode& code);

/// What `ptxas` gives the kernel. Without `ptxas`, only its static shared memory is known.
Resources find_resources(const ResourcesQuestion& question);

/// Adds the static shared memory, and takes the registers unless the launch states some.
Launch with_resources(Launch launch, const Resources& resources);

/// With what the file and the compiler have settled for the call: the kernel's registers, unless
/// the launch states some, and whether it has opted in to more shared memory.
Launch as_compiled(Launch launch, const LoadedCode& code, const KernelCall& call);

/// Gives buffers the sizes that the file allocates for this launch, unless the request sizes them.
/// A scene never holds those, since they end with the launch that they were made for.
void add_written_sizes(LaunchRequest& request, const LoadedCode& code, const ptx::Kernel& kernel);

/// Adds to the pass's `launch_findings` what only the source and the compiler can tell.
void add_source_findings(KernelPass& pass, const LoadedCode& code);

/// Whether the kernel has an input that `NAME=VALUE` sets.
bool takes_argument(const ptx::Kernel& kernel, std::string_view argument);

}  // namespace dim3viz
