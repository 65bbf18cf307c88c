#include "inject/buffers.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>

namespace dim3viz::injected {
namespace {

/// It needs neither a lock nor a destructor, so it serves even while the process ends.
std::array<std::atomic<std::uint8_t*>, 64> spare_buffers{};

}  // namespace

std::uint8_t* take_spare_buffer() {
  for (auto& place : spare_buffers) {
    if (std::uint8_t* buffer = place.exchange(nullptr)) return buffer;
  }
  return static_cast<std::uint8_t*>(std::calloc(buffer_bytes, 1));
}

void keep_spare_buffer(std::uint8_t* buffer) {
  if (buffer == nullptr) return;
  std::memset(buffer, 0, buffer_bytes);
  for (auto& place : spare_buffers) {
    if (std::uint8_t* none = nullptr; place.compare_exchange_strong(none, buffer)) return;
  }
  std::free(buffer);
}

}  // namespace dim3viz::injected
