#pragma once

// What happened to the named variables of one block's threads.

#include "trace/trace.h"
#include "trace/variable_plan.h"

namespace dim3viz {

struct VariableLog {
  /// As a count of stretches: when the thread has ended.
  static constexpr unsigned the_end = ~0U;
  static constexpr std::size_t most_changes = 1U << 19U, most_values = 1U << 22U;

  struct Change {
    enum Kind : std::uint8_t { enters, leaves, set, restated, lost };

    Kind kind = set;
    std::uint8_t part = 0;
    bool uniform = false;     ///< All its lanes have one value.
    std::uint16_t depth = 0;  ///< Of the call.
    unsigned variable = 0;
    unsigned stretch = 0;  ///< How many its warp had run before.
    unsigned line = 0;     ///< Its number in the variable's file.
    sim::Mask lanes = 0, undefined = 0;
    unsigned first_value = 0;
  };

  struct Warp {
    std::vector<Change> changes;
    /// Once the log is full, it keeps only how the variables that last end. That is from this
    /// stretch on.
    unsigned full_from = the_end;
  };

  std::shared_ptr<const VariablePlan> plan;
  std::vector<Warp> warps;
  std::vector<std::uint64_t> values;  ///< For each change, those of its lanes.

  std::uint64_t value(const Change& change, unsigned lane) const {
    return values[change.first_value +
                  (change.uniform ? 0 : std::popcount(change.lanes & (sim::bit(lane) - 1)))];
  }
};

/// Null unless the launch ran with a `VariableRecorder`, and got to its block.
const VariableLog* variable_log(const Trace& trace);

class VariableRecorder : public sim::Observer {
 public:
  /// `only` is a thread's number in the block, if the others are not wanted.
  VariableRecorder(std::shared_ptr<const VariablePlan> plan, Dim3 block,
                   std::optional<unsigned> only)
      : log{std::move(plan)}, wanted_(block), only_(only) {}

  void entered(const sim::Block& block) override;
  bool reads_patterns() const override { return true; }
  bool follows_lines() const override { return following_; }
  bool follows_steps() const override { return following_; }
  void executed(const sim::Stretch& stretch) override;
  void stepping(const sim::Warp& warp, const sim::Step& step, sim::Mask lanes) override;

  VariableLog log;

 private:
  using Change = VariableLog::Change;
  using Values = std::array<std::uint64_t, warp_size>;

  /// A variable while it is in scope.
  struct Open {
    unsigned variable = 0, depth = 0, local_start = 0;
    sim::Mask lanes = 0;
  };

  struct Followed {
    unsigned stretches = 0;
    std::vector<Open> open;
    unsigned zone = sim::nowhere, depth = 0;  ///< Where these lanes are known to be.
    sim::Mask lanes = 0;
    std::map<std::pair<unsigned, unsigned>, std::size_t> endings;  ///< By variable and part.
  };

  /// The step that is being taken. Its results are read when the next thing happens.
  struct Taken {
    const sim::Warp* warp = nullptr;
    unsigned step = 0;
    sim::Mask lanes = 0;
    sim::Mask undefined = 0;  ///< Those in which it stores such a value.
  };

  void change_scope(const sim::Warp& warp, unsigned step, sim::Mask lanes);
  void finish_step();
  void assign(const VariablePlan::Set& set);
  void store(const sim::Step& step);
  void add(unsigned warp, Change change, const Values& values = {});
  void add_ending(unsigned warp, const Change& change, const Values& values);

  Dim3 wanted_;
  std::optional<unsigned> only_;
  bool following_ = false;
  std::vector<Followed> warps_;
  Taken taken_;
  std::size_t changes_ = 0;
};

}  // namespace dim3viz
