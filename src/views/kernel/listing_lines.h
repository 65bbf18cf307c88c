#pragma once

// The lines of a kernel's source that are worth listing, with what each cost.

#include "subject/kernel_run.h"
#include "views/kernel/syntax.h"

namespace dim3viz {

struct ListedLine {
  struct Badge {
    std::string text;
    bool bad = false;
    const sim::Access* access = nullptr;
  };

  ptx::SourceLine place;
  unsigned index = 0;  ///< In `Program::lines`; 0 for one without code.
  CodeLine code;
  bool is_preface = false;  ///< A comment above its function.
  bool can_switch = false, is_off = false;
  std::optional<double> lanes;
  std::optional<Severity> fault;
  std::vector<Badge> badges;
};

/// The whole of each function that has code in the pass, but for blank lines and long stretches
/// without code. The lines that are `off` are always among them.
std::vector<ListedLine> listed_lines(const Compiled& source, const KernelPass& pass,
                                     const PassRecord& record, const std::vector<unsigned>& off);

}  // namespace dim3viz
