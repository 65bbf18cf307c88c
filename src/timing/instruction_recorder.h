#pragma once

#include <mutex>
#include <unordered_map>

#include "sim/block.h"
#include "timing/block_program.h"

namespace dim3viz {

/// Makes a `BlockProgram` of one block of a launch.
class InstructionRecorder : public sim::Observer {
 public:
  explicit InstructionRecorder(Dim3 block) : wanted_(block) {}

  void entered(const sim::Block& block) override;
  bool reads_patterns() const override { return true; }
  bool follows_steps() const override { return block_ != nullptr; }
  void stepping(const sim::Warp& warp, const sim::Step& step, sim::Mask lanes) override;
  void accessed(const sim::Access& access) override;
  void landed(const sim::Access& store, bool at_barrier) override;

  /// For when the launch is over. It has no warps if another worker ran the block.
  const BlockProgram& program();

 private:
  struct Follower {
    std::vector<std::uint16_t> writers;  ///< The instruction that last set each register.
    const sim::Step* next = nullptr;     ///< The step that it comes to unless it jumps.
    std::unordered_map<std::uint64_t, std::uint16_t> copies;  ///< By where they go.
    bool is_listed = false;  ///< Its last step is its last instruction.
  };

  void add(const sim::Warp& warp, const sim::Step& step, bool is_skipped);
  void add_global(WarpInstruction& instruction, const sim::Access& access);

  Dim3 wanted_;
  const sim::Block* block_ = nullptr;  ///< While it is the one that is wanted.
  std::vector<Follower> followers_;
  std::unordered_map<std::uint64_t, unsigned> fetched_;  ///< By sector.
  BlockProgram program_;
  std::once_flag hoisted_;
};

}  // namespace dim3viz
