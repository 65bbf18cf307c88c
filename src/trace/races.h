#pragma once

#include <map>
#include <set>

#include "trace/ordering.h"
#include "trace/screen.h"
#include "trace/shadow.h"

namespace dim3viz {

/// Finds races and reads of unset shared memory, and adds them to the block's faults.
class RaceDetector : public sim::Observer {
 public:
  /// It watches the regions whose scrutiny is exact, and those that come later.
  RaceDetector(sim::Block& block, const std::vector<Scrutiny>& scrutiny);

  void entered(const sim::Block& block) override;
  void signalled(const sim::Signal& signal) override;
  void landed(const sim::Access& store, bool at_barrier) override;
  void synchronised(const sim::Synchronisation& event) override { ordering_.synchronise(event); }
  void accessed(const sim::Access& access) override;
  void read_until_now(const sim::Access& load) override;
  void accessed_peer(const sim::Access& access, unsigned rank) override;

 private:
  /// One lane's part of an access.
  struct Touch {
    const sim::Access& access;
    unsigned lane;
    Stamp stamp;
  };

  bool watches(unsigned region) const { return region >= watched_.size() || watched_[region] != 0; }
  Stamp::Kind kind_of(const sim::Access& access, unsigned thread, Shadow& shadow,
                      const Cell& cell) const;
  void watch(const sim::Access& access, unsigned lane);
  void watch(const sim::Access& access, unsigned lane, Shadow& shadow);
  void check_visitors();

  std::uint64_t room_for(unsigned region) const;
  sim::Fault fault_at(const Touch& touch, Severity severity, std::string_view rest,
                      const char* fix) const;
  void report_race(const Touch& touch, Stamp earlier);
  void report_unset(const Touch& touch);
  void report_unwaited(const Touch& touch, Stamp copy);
  void report_unfenced(const Touch& touch, Stamp write);

  sim::Block& block_;
  Ordering ordering_;
  std::uint64_t shadow_bytes_ = 0;
  std::vector<Shadow> shadows_;
  std::vector<std::uint8_t> watched_;
  /// Of the shared memory of each block that waits, by its serial number.
  std::map<std::uint32_t, std::vector<Shadow>> paused_;
  std::set<unsigned> copying_lines_;

  struct Visit {
    Stamp stamp;
    unsigned region = 0;
  };
  /// By a block's serial number, the last access to it by each warp of the other blocks.
  std::map<std::uint32_t, std::map<std::pair<unsigned, unsigned>, Visit>> visits_;
};

/// A read that races with the first write is a race, and need not be called unset as well.
void drop_explained_faults(std::vector<sim::Fault>& faults);

}  // namespace dim3viz
