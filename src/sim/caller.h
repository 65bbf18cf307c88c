#pragma once

#include <cstring>

#include "sim/addressing.h"

namespace dim3viz::sim {

/// One lane's view of a call of a function that PTX leaves to the driver.
class Caller {
 public:
  Caller(Warp& warp, const Step& step, unsigned lane)
      : warp(warp), lane(lane), call_(warp.block.program.calls[step.target]) {}

  /// As much of it as fits.
  template <class T = std::uint64_t>
  T argument(std::size_t index) const {
    T value{};
    const Span span = call_.arguments[index];
    std::memcpy(&value, warp.local_at(lane, span), std::min<std::size_t>(span.size, sizeof value));
    return value;
  }

  void give(std::uint64_t result) const {
    for (const Span span : call_.results)
      std::memcpy(warp.local_at(lane, span), &result, std::min<std::size_t>(span.size, 8));
  }

  /// Frees memory of the heap. False if the address is not that of an allocation in use.
  bool release(std::uint64_t address) const {
    const auto region = warp.block.memory.release(address);
    if (region) warp.block.signalled({Signal::release, warp.index, bit(lane), *region});
    return region.has_value();
  }

  /// Null unless the kernel has that many bytes at this address.
  std::byte* place(std::uint64_t address, unsigned size) const {
    const Window window = window_at(warp, lane, address);
    if (!window.holds(address, size)) return nullptr;
    if (const auto keeper = keeper_of(warp, window)) keeper.keep(address - window.start, size);
    return window.bytes + (address - window.start);
  }

  void report(Severity severity, const FaultLog::Key& key, std::string_view what,
              std::string_view fix) const {
    warp.block.faults.add(
        key, [&] { return warp.block.fault(severity, warp.site(lane), what, std::string(fix)); });
  }

  /// For a bad address.
  void fail(std::string_view what, std::string_view fix) const {
    report(Severity::error, {Code::out_of_bounds, warp.line, std::uint64_t{nowhere} + 1}, what,
           fix);
  }

  Warp& warp;
  unsigned lane;

 private:
  const Signature& call_;
};

}  // namespace dim3viz::sim
