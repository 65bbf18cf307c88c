#pragma once

// Finds a kernel's results that a copy overwrites before anything has read them.

#include "runtime/allocations.h"
#include "trace/footprint.h"

namespace dim3viz::runtime {

/// A warm-up launch's results are overwritten on purpose. So this reports an allocation only if it
/// is never copied back, and no kernel uses it again.
class Results {
 public:
  void kernel_used(const Allocation& allocation, const Touched& touched, const Site& launch,
                   const std::string& kernel);
  void copied_from(const Allocation& allocation);
  void copied_to(const Allocation& allocation, const ByteSet& bytes, const Site& copy,
                 std::optional<unsigned> event);

  /// Reports the loss, if there is one. Nothing will use the allocation again.
  void close(Context& context, const Allocation& allocation);

 private:
  struct Fate {
    bool copied_back = false;
    ByteSet unread;
    Site launch;
    std::string kernel;
    std::optional<Site> overwriter;
    std::optional<unsigned> event;
  };

  std::map<unsigned, Fate> fates_;  ///< By region.
};

}  // namespace dim3viz::runtime
