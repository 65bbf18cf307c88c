#pragma once

// Whole programs, run by `dim3viz run`.

#include <nlohmann/json.hpp>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace dim3viz::test {

struct ProgramOutcome : Outcome {
  nlohmann::json report;  ///< Null if none was written.

  /// Of its errors and warnings, in the report's order: "out-of-bounds:12".
  Words complaints() const;

  /// The first finding with this code, or null.
  nlohmann::json finding(std::string_view code) const;
};

/// `words` are the files and the options, and `arguments` are the program's own. It runs in
/// `folder`, unless that is empty.
ProgramOutcome run_files(const Words& words, const Words& arguments = {},
                         const std::string& folder = "");

/// A source file `program.cu` in a folder of its own, where it runs. Only its first run compiles
/// it.
class SourceProgram {
 public:
  explicit SourceProgram(std::string source);

  ProgramOutcome run(const Words& arguments = {}, const Words& options = {}) const;

  /// The number of the first line that has this text. Throws if there is none.
  unsigned line_of(std::string_view text) const;

  Scratch folder;

 private:
  std::string source_;
};

/// Some builds have no runtime, such as one with sanitizers.
bool has_runtime();

/// The same, but it says why if the answer is no.
bool can_run_programs();

}  // namespace dim3viz::test
