#pragma once

#include <deque>

#include "sim/block.h"
#include "trace/ordering.h"
#include "trace/state.h"

namespace dim3viz {

/// Finds races and reads of unset shared memory, adding them to the block's faults, and counts the
/// writes to each element.
class RaceDetector : public sim::Observer {
 public:
  RaceDetector(sim::Block& block, const std::vector<Buffer>& buffers);

  void entered(const sim::Block& block) override;
  void signalled(const sim::Signal& signal) override;
  void landed(const sim::Access& store, bool at_barrier) override;
  void synchronised(const sim::Synchronisation& event) override { ordering_.synchronise(event); }
  void accessed(const sim::Access& access) override;

  /// Takes over the record of other blocks. False if they may have affected ours, or ours them.
  bool absorb(RaceDetector& other);

  BufferUse use_of(const Buffer& buffer) const;

 private:
  /// One lane's part of an access.
  struct Touch {
    const sim::Access& access;
    unsigned lane;
    Stamp stamp;
  };

  template <bool is_shared>
  void watch(const sim::Access& access, Stamp::Kind kind);
  template <bool is_shared>
  Stamp update(Cell& cell, Stamp stamp) const;

  Shadow blank_shadow(unsigned region);
  void track_new_regions();
  sim::Fault fault_at(const Touch& touch, Severity severity, std::string_view rest,
                      const char* fix) const;
  void report_race(const Touch& touch, Stamp earlier);
  void report_unset(const Touch& touch);
  void report_unwaited(const Touch& touch, Stamp copy);

  sim::Block& block_;
  Ordering ordering_;
  std::uint64_t shadow_bytes_ = 0;
  std::vector<Shadow> shadows_;
  std::deque<std::vector<Shadow>> paused_;  ///< Of the shared memory of each block that waits.

  /// Reads of a `const` buffer are not remembered, unless something does write to it.
  std::vector<char> unwatched_;
  bool wrote_constant_ = false;
};

/// A read that races with the first write is a race, and need not be called unset as well.
void drop_explained_faults(std::vector<sim::Fault>& faults);

}  // namespace dim3viz
