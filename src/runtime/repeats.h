#pragma once

// A launch that repeats an earlier one on the same bytes has the same result.

#include "runtime/work.h"
#include "timing/estimate.h"
#include "trace/footprint.h"

namespace dim3viz::runtime {

struct LaunchResult {
  Footprint footprint;
  std::uint64_t instructions = 0;
  std::shared_ptr<const Workload> workload;
};

class Repeats {
 public:
  /// If it knows the result, it writes that to `memory` as the launch would have.
  std::optional<LaunchResult> replay(const KernelWork& work, sim::Memory& memory) const;

  /// For a launch that has just run since the memory's checkpoint, and that has had no other
  /// effect.
  void remember(const KernelWork& work, const LaunchResult& result, const sim::Memory& memory);

 private:
  struct Page {
    unsigned region = 0;
    std::uint64_t number = 0;
    std::size_t hash = 0;          ///< Before the launch.
    std::vector<std::byte> after;  ///< Empty if it stayed the same.
  };

  struct Entry {
    std::uint64_t runs = 0, bytes = 0;
    std::optional<LaunchResult> result;
    std::map<unsigned, std::uint64_t> sizes;  ///< Of its regions.
    std::vector<Page> pages;
  };

  std::map<std::string, Entry> entries_;
  std::uint64_t bytes_ = 0;
};

}  // namespace dim3viz::runtime
