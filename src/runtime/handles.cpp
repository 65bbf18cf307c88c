#include "runtime/handles.h"

#include <fmt/format.h>

#include <atomic>

namespace dim3viz::runtime {

std::uint64_t fresh_handle_number() {
  static std::atomic<std::uint64_t> next = 0xCD00'0000;
  return next += 16;
}

Failure unknown_handle(cudaError_t error, std::string_view kind, std::string_view maker) {
  return {error, fmt::format("its {} was never made, or has been destroyed.", kind),
          fmt::format("Make it with {}, and destroy it only after its last use.", maker)};
}

void check_flags(std::uint64_t flags, std::uint64_t allowed, std::string_view names) {
  if ((flags & ~allowed) == 0) return;
  throw Failure{cudaErrorInvalidValue, fmt::format("it does not take the flags {:#x}.", flags),
                fmt::format("Give it {}.", names)};
}

void check_device_number(int device) {
  if (device == 0) return;
  throw Failure{
      cudaErrorInvalidDevice,
      fmt::format("there is no device {}. dim3viz models one GPU, which is device 0.", device),
      "Use only numbers below the one that cudaGetDeviceCount gives."};
}

}  // namespace dim3viz::runtime
