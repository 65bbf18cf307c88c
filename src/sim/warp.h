#pragma once

#include "sim/block.h"
#include "sim/undefined.h"

namespace dim3viz::sim {

/// Tells a warp that waits for another from one that works: it keeps reading the same flags, and
/// changes nothing.
class Polling {
 public:
  void polled(unsigned line, std::uint64_t address) {
    if (std::exchange(last_[line % last_.size()], address) == address) ++repeats_;
  }
  void progressed() { repeats_ = 0; }
  /// It must let others run, whatever else it does.
  void blocked() { blocked_ = true; }
  void yielded() {
    repeats_ = 0;
    blocked_ = false;
  }
  bool spinning() const { return blocked_ || repeats_ >= patience; }

 private:
  static constexpr unsigned patience = 16;

  std::array<std::uint64_t, 4> last_{};
  unsigned repeats_ = 0;
  bool blocked_ = false;
};

/// The state of 32 threads, as instructions see it.
struct Warp {
  Warp(Block& block, unsigned index);

  /// For a new block.
  void reset();

  /// Makes room for a frame, and makes it the current one.
  void enter(const Frame& next) {
    if (next.depth != 0 || frame.depth != 0) change_frame(next);
  }

  /// Whether the step's result, or its volatile access, can decide anything.
  bool heeds(const Step& step) const {
    return step.fate == Fate::heeded || (step.fate == Fate::returned && frame.heeded);
  }

  const Row& in(Slot slot) const { return slot < 0 ? constants[~slot] : registers[slot]; }
  Row& out(Slot slot) const { return registers[slot]; }

  /// A span of the current frame.
  std::byte* local_at(unsigned lane, Span span) {
    return local[lane].data() + frame.local_start + span.offset;
  }

  Site site(unsigned lane) const;

  Block& block;
  unsigned index;
  Mask present;
  Mask aborted = 0;  ///< Ended by a fault.
  std::array<Words, 3> thread_index;
  std::vector<Mask> taking;  ///< The lanes that take each of `Routine::invariant_branches`.
  /// For each of `Routine::invariant_addresses`: where it lay while its habit had this `version`.
  struct Place {
    std::uint64_t version = 0;
    std::uint32_t lowest = 0;
  };
  std::vector<Place> places;
  Paths paths;
  Polling polling;
  Undefined undefined;
  std::array<std::uint8_t, warp_size> errors{};  ///< For `cudaGetLastError`.
  std::unique_ptr<Copies> copies;                ///< Once it has made one.

  Frame frame;
  unsigned line = 0;
  Row* registers = nullptr;
  const Row* constants;

  std::vector<Row> rows;
  std::array<std::vector<std::byte>, warp_size> local;

 private:
  void change_frame(const Frame& next);
  Frame kernel_frame() const;
};

/// Those of `lanes` that a guarded step applies to.
inline Mask guarded_lanes(const Warp& warp, const Step& step, Mask lanes) {
  return where(warp.in(step.guard), lanes) ^ (step.guard_negated ? lanes : 0);
}

/// The step that a path waits at.
inline const Step& awaited(const Warp& warp, const Path& path) {
  return warp.block.program.steps[path.next - 1];
}

inline unsigned line_of(const Warp& warp, const Path& path) {
  const unsigned line = awaited(warp, path).line;
  return line != 0 ? line : path.frame.line;
}

inline Site site_of(const Warp& warp, const Path& path) {
  return {warp.site(first_of(path.lanes)).thread, line_of(warp, path), warp.block.grid};
}

/// Runs each warp until all its lanes have ended or wait for other warps. Returns whether any is
/// only polling, and so can go on.
bool advance(std::vector<Warp>& warps);

/// What the lanes of a shuffle or a vote give and get. `in[3]` is each one's mask of members.
struct Exchange {
  Mask lanes = 0;
  std::array<Row, 4> in{};
  std::array<Row, 2> out;
  std::array<std::uint8_t, warp_size> sources{};  ///< The lane that each lane of a shuffle read.
  Mask from_absent = 0;                           ///< Those whose source took no part.
};

/// Carries out a collective step for which all members have arrived. False if there is none.
bool complete_collective(Warp& warp);

}  // namespace dim3viz::sim
