#pragma once

// Finds work that nothing orders: between streams, or between the host and the device.

#include "runtime/guard.h"
#include "runtime/work.h"
#include "trace/footprint.h"

namespace dim3viz::runtime {

class Hazards {
 public:
  explicit Hazards(Context& context) : context_(context) {}

  /// Reports each conflict with work that is not known to come earlier, and then remembers this
  /// work until the host has waited for it. `what` is "the kernel ramp" or "cudaMemcpy".
  void add(const Turn& turn, const Site& site, const std::string& what, const Footprint& footprint);

  /// For memory that is allocated in a stream, which no work may use before that.
  void add_allocation(const Turn& turn, const Site& site, const Allocation& allocation);

  /// As `Turn::stream`, for a call that frees memory at once.
  static constexpr unsigned no_stream = UINT32_MAX;

  /// Reports work on an allocation that is not known to come before it is freed in a stream.
  void check_free(const Turn& turn, const Site& site, const Allocation& allocation);

  /// The host has waited for this work.
  void settle(const Clock& work);

  /// For an allocation that is being freed.
  void forget(unsigned region);

  /// The host cannot touch memory that it shares with unfinished work without a signal. These lift
  /// that protection for the runtime's own use, and restore it.
  void expose();
  void protect();

  /// For that signal. False if the address is not protected. Afterwards the access can go ahead.
  bool host_touched(std::uint64_t address, const recorded::Place& place);

 private:
  struct Pending {
    std::uint64_t number = 0;
    unsigned stream = 0;
    bool in_graph = false;
    Site site;
    std::string what;
    Touched touched;
    bool allocates = false;
    timed::Ticket ticket = 0;
  };

  void compare(const Turn& turn, const Pending& later, const Allocation& allocation, bool frees);
  void report_host(const Allocation& allocation, std::uint64_t offset, const Pending& work,
                   bool device_writes, const recorded::Place& place);
  void guard(const Allocation& allocation, const Touched& touched);
  void drop_guard(unsigned region);

  Context& context_;
  /// By region and lane, oldest first.
  std::map<unsigned, std::map<unsigned, std::vector<Pending>>> pending_;
  std::map<unsigned, Guard> guards_;  ///< By region.
  unsigned exposures_ = 0;
};

}  // namespace dim3viz::runtime
