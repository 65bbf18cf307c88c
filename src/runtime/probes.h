#pragma once

// Findings that take a few extra blocks, which are run after a launch and then undone.

#include "runtime/work.h"
#include "trace/footprint.h"

namespace dim3viz::runtime {

/// It finds bank conflicts, and grids that are too small. A grid is that if the kernel has a guard,
/// and one more block would still pass it and reach data that no launch of the kernel does.
class Probes {
 public:
  /// `event` is that of the launch.
  void follow_up(Context& context, const Site& site, const KernelWork& work,
                 const Footprint& footprint, std::optional<unsigned> event);

  /// Reports what no later launch has made up for.
  void close(Context& context);

 private:
  struct Doubt {
    const KernelCode* kernel = nullptr;
    unsigned buffer = 0;
    std::uint64_t byte = 0;
    Finding finding;
    std::optional<unsigned> event;
  };

  void try_axis(Context& context, const Site& site, const KernelWork& work, int axis,
                std::optional<unsigned> event);

  std::map<std::pair<const KernelCode*, unsigned>, ByteSet> reached_;  ///< By kernel and buffer.
  std::map<std::pair<const KernelCode*, recorded::Place>, unsigned> tries_;
  std::vector<Doubt> doubts_;
};

}  // namespace dim3viz::runtime
