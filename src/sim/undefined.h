#pragma once

// Follows undefined values through a block, and reports one only where it is used. Libraries such
// as CUB work on them and then discard the results, which is no mistake.

#include "sim/paths.h"

namespace dim3viz::sim {

struct Warp;

/// Why a value is undefined: 0 if it is not, 1 for an unset variable, or else 2 more than the line
/// of a shuffle that read a lane which took no part.
using Origin = std::uint32_t;

/// The undefined values of one warp. Memory is followed by words of four bytes.
class Undefined {
 public:
  /// Until there are any, a warp need not call `step`.
  bool possible() const { return possible_; }
  void expect() { possible_ = true; }
  void reset();

  /// These lanes start the function of the warp's current frame.
  void enter(Warp& warp, Mask lanes);

  /// Before `path` takes its next step, whatever that step's guard says.
  void step(Warp& warp, const Path& path);

  /// While the lanes that take part still wait in `Paths::at_collective`.
  void exchange(Warp& warp, const Step& kind, const Exchange& exchange);

  /// The lanes in which a register is undefined.
  Mask lanes_of(const Frame& frame, Slot slot) const { return read(frame, slot).lanes; }

  void copy_local(Mask lanes, unsigned from, unsigned to, unsigned size);
  void mark_local(Mask lanes, std::uint64_t place, std::uint64_t size, Origin origin);

  /// Reports an undefined value at this address, which the lane `verb`.
  void use_local(Warp& warp, unsigned lane, std::uint64_t address, std::string_view verb);

 private:
  struct Mark {
    Mask lanes = 0;
    Origin origin = 0;

    Mark operator&(Mask only) const { return {lanes & only, origin}; }
    Mark operator|(Mark other) const {
      return {lanes | other.lanes,
              std::max(lanes != 0 ? origin : 0, other.lanes != 0 ? other.origin : 0)};
    }
  };

  /// Where a lane's path stops depending on an undefined value.
  struct Join {
    unsigned step = 0, depth = 0;
  };

  Mark read(const Frame& frame, Slot slot) const;
  void write(const Frame& frame, Slot slot, Mask lanes, Mark mark);
  Mark result_of(const Warp& warp, const Step& step, Mask lanes) const;
  void branch(Warp& warp, const Path& path, Mark condition);
  void access(Warp& warp, const Step& step, Mask lanes, Mark steering);
  Origin* word_at(Warp& warp, unsigned lane, std::uint64_t address, bool make);

  bool possible_ = false;
  std::vector<Mark> registers_;
  std::vector<std::array<Origin, warp_size>> local_;
  Mark steered_;  ///< Lanes that an undefined value has led to where they are.
  std::array<Join, warp_size> joins_;
};

}  // namespace dim3viz::sim
