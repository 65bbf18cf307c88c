#pragma once

// Runs two kernels on the same inputs.

#include "subject/kernel_run.h"

namespace dim3viz {

/// What a scene's kernel is compared with: its reference, or else its source without the edits.
std::optional<CodeQuestion> other_code_question(const Scene& scene);

/// For a recorded launch. Throws std::invalid_argument if the scene edits or compares its code.
void require_no_comparison(const Scene& scene);

/// The launch and the arguments that the reference's file states, by the names of the kernel's own
/// parameters. Empty if it states no launch.
std::optional<KernelStart> borrowed_start(const ptx::Kernel& own, const LoadedCode& other,
                                          const std::string& other_kernel);

struct PairedRuns {
  std::shared_ptr<const KernelRun> own, other;  ///< The other's buffers have the own's names.
};

/// By an argument's name, a fill or a number to use in place of the one that is guessed.
using OtherGuesses = std::map<std::string, std::string>;

/// Whatever either kernel needs to be guessed is guessed for both. Throws std::invalid_argument if
/// the two take different parameters.
PairedRuns run_pair(const ComparisonQuestion& question, const OtherGuesses& guesses,
                    Progress& progress);

}  // namespace dim3viz
