#pragma once

// The bytes of global and constant memory that a launch touched.

#include "sim/block.h"
#include "trace/byte_set.h"

namespace dim3viz {

struct Touched {
  ByteSet read, written;  ///< By plain accesses.
  ByteSet polled;         ///< By volatile and atomic loads.
  ByteSet signalled;      ///< By volatile stores and atomics, which do not race with each other.

  ByteSet all_read() const;
  ByteSet all_written() const;
};

/// By region.
using Footprint = std::map<unsigned, Touched>;

/// What the host knows of a region that a kernel should respect.
struct RegionRules {
  const ByteSet* set = nullptr;            ///< Reading any other byte is a fault. Null for all.
  std::uint64_t pitch = 0, row_bytes = 0;  ///< Touching the padding after a row is one too.
};

/// It also finds `uninitialised` and `pitch-padding` faults.
class FootprintRecorder : public sim::Observer {
 public:
  /// Any thread may call `rules`.
  explicit FootprintRecorder(std::function<RegionRules(unsigned region)> rules)
      : rules_(std::move(rules)) {}

  void entered(const sim::Block& block) override { block_ = &block; }
  bool reads_patterns() const override { return true; }
  void accessed(const sim::Access& access) override;

  /// Moves what it has seen to `footprint`.
  void hand_over(Footprint& footprint);

  sim::FaultLog faults;

 private:
  using Pages = std::vector<std::shared_ptr<ByteSet::Bits>>;

  struct Watched {
    RegionRules rules;
    std::array<Pages, 4> pages;                   ///< In the order of `Touched`'s sets.
    std::vector<const ByteSet::Bits*> set_pages;  ///< Those of `rules.set`.
  };

  Watched& watched(unsigned region);
  void touch(const sim::Access& access, Watched& region, unsigned first, unsigned last,
             std::uint64_t bytes);
  static std::uint64_t set_bits(const Watched& region, std::uint64_t word);
  void check_lane(const sim::Access& access, const Watched& region, unsigned lane);
  void report(const sim::Access& access, unsigned lane, Code code, const RegionRules& rules);

  std::function<RegionRules(unsigned)> rules_;
  const sim::Block* block_ = nullptr;
  std::vector<std::unique_ptr<Watched>> regions_;
};

}  // namespace dim3viz
