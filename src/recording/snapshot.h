#pragma once

// A device's memory as a launch found it. Launches share what did not change between them.

#include "sim/memory.h"

namespace dim3viz::recorded {

/// One region, as it was at some time.
struct KeptRegion {
  unsigned index = 0;  ///< In the device's memory.
  sim::Region region;
  /// For each of its pages, 0 if that is all zeros, and otherwise 1 + its place in `Pages::packed`.
  std::vector<unsigned> pages;
};

/// What all the snapshots of a recording are made of.
struct Pages {
  std::vector<std::string> packed;  ///< As `pack_page` gives them.
  std::vector<KeptRegion> regions;
};

/// It holds the regions that the launch can reach, whatever its grid.
struct Snapshot {
  static constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30U;  ///< Of its regions.
  static constexpr unsigned most_regions = 1U << 20U;                   ///< Of the device.

  unsigned region_count = 0;      ///< Of the device, kept or not.
  std::vector<unsigned> regions;  ///< Places in `Pages::regions`, in the order of their indices.
  std::map<std::uint64_t, sim::Image> images;  ///< Those of its regions, by handle.
  std::uint64_t heap_size = 0;                 ///< Less what is used by regions that are not kept.
};

}  // namespace dim3viz::recorded
