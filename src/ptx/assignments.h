#pragma once

// Debugging information says where a variable lives in each range of instructions. This works out
// from that which instructions give it a new value.

#include <set>

#include "ptx/dwarf.h"
#include "ptx/function_reader.h"
#include "ptx/variables.h"

namespace dim3viz::ptx {

class AssignmentFinder {
 public:
  /// `first` is the address of the function's first instruction.
  AssignmentFinder(const Function& function, std::uint64_t first, const Names& names);

  /// For a variable that has all else. `parameter` is its number, if the function is passed it.
  void find(SourceVariable& variable, const Body& body, const std::vector<DebugPlace>& places,
            std::optional<unsigned> parameter) const;

 private:
  using Registers = std::set<std::uint64_t>;

  std::optional<std::uint64_t> register_of(const DebugPlace& place) const;
  bool only_carries(std::uint64_t number, const Registers& own) const;
  void add_only_place(SourceVariable& variable, const Body& body, const DebugPlace& place) const;
  void add_list(SourceVariable& variable, const Body& body,
                const std::vector<DebugPlace>& places) const;

  const Function& function_;
  std::uint64_t first_;
  const Names& names_;
  std::vector<std::vector<unsigned>> setters_;  ///< The instructions that set each register.
};

}  // namespace dim3viz::ptx
