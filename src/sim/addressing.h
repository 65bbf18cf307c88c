#pragma once

// From a kernel's addresses to our own memory. Nothing that a kernel computes is used unchecked.

#include "sim/warp.h"

namespace dim3viz::sim {

/// The region, or the local memory, that an address was meant for.
struct Window {
  std::uint64_t start = 0, size = 0;
  std::byte* bytes = nullptr;
  unsigned region = nowhere;
  Space space = Space::generic;  ///< Still that if the address belongs to nothing.

  bool holds(std::uint64_t address, unsigned length) const {
    return address - start < size && size - (address - start) >= length;
  }
};

Window window_at(Warp& warp, unsigned lane, std::uint64_t generic_address);

/// One load, store or atomic of a warp. Lanes whose address is bad get a fault and are left out.
class Request {
 public:
  Request(Warp& warp, const Step& step, Mask lanes, Access::Kind kind);

  Mask lanes() const { return lanes_; }
  std::byte* operator[](unsigned lane) const { return places_[lane]; }
  bool is_global(unsigned lane) const { return has(global_, lane); }

  /// Tells the observers.
  void finish(Mask changed);

 private:
  void report(unsigned lane, std::uint64_t address, const Window& window);

  Warp& warp_;
  Access access_;
  Mask lanes_, global_ = 0, shared_ = 0;
  std::array<std::byte*, warp_size> places_;
};

}  // namespace dim3viz::sim
