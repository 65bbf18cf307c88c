#pragma once

#include <unordered_map>

#include "recording/snapshot.h"

namespace dim3viz::recorded {

/// Makes the snapshots of one recording, and keeps them within its bound.
class SnapshotMaker {
 public:
  /// What all the snapshots together may cost.
  struct Bound {
    std::uint64_t bytes = 0;  ///< In the file.
    /// In bytes that are compared with earlier ones. This limits the time that a program loses to
    /// large buffers that never change.
    std::uint64_t work = 0;
  };

  static constexpr Bound ordinary{128U << 20U, std::uint64_t{8} << 30U},
      essential{192U << 20U, std::uint64_t{64} << 30U};

  /// Keeps `regions`, and all that pointers in them lead to, as they were at `memory`'s checkpoint.
  /// `fresh` gets what no earlier snapshot had. If that would pass the bound, it gives nothing.
  std::optional<Snapshot> make(const sim::Memory& memory, const std::vector<unsigned>& regions,
                               const Bound& bound, Pages& fresh);

 private:
  class Attempt;

  struct KnownPage {
    unsigned number = 0;            ///< As in `KeptRegion::pages`.
    std::vector<unsigned> targets;  ///< The regions that it seems to point into.
  };

  std::unordered_map<std::size_t, KnownPage> pages_;   ///< By the hash of their bytes.
  std::unordered_map<std::string, unsigned> regions_;  ///< By their encoding.
  Bound spent_;
};

}  // namespace dim3viz::recorded
