#pragma once

// The sizes of the host's own memory, so that a copy past its end is caught too.

#include <cstdint>
#include <optional>
#include <string>

namespace dim3viz::runtime {

struct HostObject {
  std::uint64_t address = 0, bytes = 0;
  std::string name;  ///< Only a variable has one.
  bool is_pointer = false;
};

/// The block from `malloc` or `new` that holds this address, or ends just there.
std::optional<HostObject> heap_block_at(std::uint64_t address);

/// Whether the process has memory at all of these addresses.
bool host_has(std::uint64_t address, std::uint64_t bytes);

/// While it lives, what this thread allocates is the runtime's own and is not kept track of.
class OwnAllocations {
 public:
  OwnAllocations();
  OwnAllocations(const OwnAllocations&) = delete;
  OwnAllocations& operator=(const OwnAllocations&) = delete;
  ~OwnAllocations();

  /// Whether this thread has one, which it does while it answers a call.
  static bool in_force();

 private:
  bool before_;
};

}  // namespace dim3viz::runtime
