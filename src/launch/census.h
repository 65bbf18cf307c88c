#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>
#include "launch/coverage.h"
#include "launch/expression.h"

namespace dim3viz {

/// What typed index expressions do, found by running them for every thread.
class Census {
 public:
  struct Question {
    std::string text;
    Launch launch;  ///< Legal.
    Size3 size{1};

    bool operator==(const Question&) const = default;
  };

  static constexpr std::uint32_t nobody = UINT32_MAX;
  static constexpr std::uint64_t most_elements = INT32_MAX;
  /// Above this many elements, only how often each is taken is kept: two bits, not four bytes.
  static constexpr std::uint64_t most_with_takers = 1U << 25U;

  /// Calls `report(fraction)` now and then, which may throw to stop it. Throws
  /// std::invalid_argument past the limits, and if a thread's index is undefined.
  Census(Question question, const std::function<void(double)>& report);

  /// Of a kernel that has run, with the global id of each element's writer. It has no program, and
  /// of its coverage only the elements that are left out are known.
  Census(const Launch& launch, Size3 size, std::vector<std::uint32_t> takers);

  const Question& question() const { return question_; }
  const IndexProgram& program() const { return program_; }
  const Coverage& coverage() const { return coverage_; }

  // By row-major address.
  bool taken(std::uint64_t address) const { return bit(taken_, address); }
  bool repeated(std::uint64_t address) const { return bit(repeated_, address); }
  bool by_split_warp(std::uint64_t address) const {
    return !split_.empty() && bit(split_, address);
  }

  /// For each element, the lowest global id that takes it, or `nobody`. Empty for large data.
  std::span<const std::uint32_t> takers() const { return takers_; }
  std::optional<Thread> taker(std::uint64_t address) const;

  std::optional<std::uint64_t> first_uncovered() const { return first_uncovered_; }
  std::optional<std::uint64_t> first_repeated() const { return first_repeated_; }

 private:
  using Bits = std::vector<std::uint64_t>;
  struct Tally;

  static bool bit(const Bits& bits, std::uint64_t at) {
    return (bits[at / 64] >> at % 64 & 1U) != 0;
  }
  void run_blocks(std::uint64_t first, std::uint64_t end, Tally& tally);
  void count_elements();

  Question question_;
  IndexProgram program_;
  Coverage coverage_;
  Bits taken_, repeated_, split_;
  std::vector<std::uint32_t> takers_;
  std::optional<std::uint64_t> first_uncovered_, first_repeated_;
};

}  // namespace dim3viz
