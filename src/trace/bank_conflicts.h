#pragma once

#include <map>

#include "sim/block.h"

namespace dim3viz {

/// Finds the lines whose stride through shared memory makes a warp's lanes queue at its banks.
class BankWatcher : public sim::Observer {
 public:
  BankWatcher(const sim::Program& program, const sim::Memory& memory, Dim3 block_size)
      : program_(&program), memory_(&memory), block_size_(block_size) {}

  void block_started(Dim3 block) override { block_ = block; }
  void accessed(const sim::Access& access) override;

  /// A note for the worst request of each line to each array.
  std::vector<sim::Fault> conflicts() const;

 private:
  struct Worst {
    unsigned tried = 0, ways = 1;
    std::uint64_t stride = 0;  ///< In bytes, from one lane to the next.
    Dim3 block{0};
    sim::Access access;
  };

  sim::Fault describe(unsigned region, const Worst& worst) const;

  const sim::Program* program_;
  const sim::Memory* memory_;
  Dim3 block_size_, block_{0};
  std::map<std::pair<unsigned, unsigned>, Worst> worst_;  ///< By line and region.
};

}  // namespace dim3viz
