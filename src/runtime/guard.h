#pragma once

#include "runtime/allocations.h"
#include "trace/footprint.h"

namespace dim3viz::runtime {

/// Takes the host's rights to the pages of pinned or managed memory that unfinished work uses, so
/// that an access to them raises a signal.
class Guard {
 public:
  static std::uint64_t page_size();

  explicit Guard(const Allocation& allocation);

  /// This only notes the rights.
  void restrict(const Touched& touched);

  void apply() const;
  void lift() const;

  /// Gives one more right to the page of an address. Returns whether it could be read already.
  bool relax(std::uint64_t address);

 private:
  void restrict(const ByteSet& bytes, std::uint8_t rights);
  void set_rights(std::size_t first, std::size_t count, int rights) const;

  std::uint64_t address_, first_page_;
  std::vector<std::uint8_t> rights_;  ///< Of each page, as `mprotect` takes them.
};

}  // namespace dim3viz::runtime
