#pragma once

#include <map>

#include "launch/finding.h"
#include "launch/launch.h"
#include "sim/memory.h"

namespace dim3viz::sim {

/// A thread at a line.
struct Site {
  Thread thread;
  unsigned line = 0;
  unsigned grid = 0;  ///< As `Block::grid` counts.
};

/// A finding about a run, told by its first occurrence.
struct Fault {
  Finding finding;
  Site site;
  std::optional<Site> other;  ///< A race's earlier access, or a thread at another barrier.
  std::optional<unsigned> region;
  std::int64_t index = 0;   ///< Of the element in `region`.
  std::uint64_t reach = 0;  ///< The size that would have kept every occurrence inside `region`.
  std::uint64_t lead = 0;   ///< The most bytes by which one fell before it.
  std::uint64_t count = 0;  ///< Occurrences.
  std::optional<std::uint64_t> address;  ///< Of an access that was refused.
  std::string complaint;                 ///< The start of what a GPU prints for a failed `assert`.

  void complain(std::string_view text) {
    if (complaint.size() < 1U << 16U) complaint += text;
  }
};

/// Holds each kind of fault once, however many threads commit it.
class FaultLog {
 public:
  struct Key {
    Code code{};
    unsigned line = 0;
    std::uint64_t detail = 0;  ///< Whatever else tells two apart.

    auto operator<=>(const Key&) const = default;
  };

  /// Counts an occurrence. Only the first calls `describe`, which returns the Fault.
  template <class Describe>
  Fault& add(const Key& key, const Describe& describe, std::uint64_t occurrences = 1) {
    const auto [place, fresh] = places_.try_emplace(key, faults_.size());
    if (fresh) {
      faults_.emplace_back(key, describe());
      faults_.back().second.finding.code = key.code;
      faults_.back().second.count = 0;
    }
    Fault& fault = faults_[place->second].second;
    fault.count += occurrences;
    return fault;
  }

  /// Adds what later blocks did.
  void append(const FaultLog& later);

  /// Gravest first, then as they first occurred.
  std::vector<Fault> faults() const;

 private:
  std::map<Key, std::size_t> places_;
  std::vector<std::pair<Key, Fault>> faults_;
};

/// "thread (3, 1) of block 2"
std::string describe(const Thread& thread, const Launch& launch);

/// The element that an access of `size` bytes at `offset` starts in; negative before the region.
std::int64_t element_at(const Region& region, std::int64_t offset, unsigned size);

std::int64_t element_at(std::uint64_t element_size, std::int64_t offset);

/// As the region is declared, or else as a row of the elements that accesses of `size` bytes imply.
Shape shape_of(const Memory& memory, const Region& region, unsigned size);

/// "tile[1][2]", for the element at this place in a flat count.
std::string element_name(const std::string& array, const Shape& shape, std::int64_t index);

}  // namespace dim3viz::sim
