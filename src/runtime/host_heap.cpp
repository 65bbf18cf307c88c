// This library comes before the C library in a program, so its `malloc` is the one that is used.

#include "runtime/host_heap.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <utility>

#include "runtime/call.h"
#include "runtime/guard.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's own names for them.
extern "C" {
void* __libc_malloc(std::size_t bytes) noexcept;
void* __libc_calloc(std::size_t count, std::size_t size) noexcept;
void* __libc_realloc(void* block, std::size_t bytes) noexcept;
void __libc_free(void* block) noexcept;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace dim3viz::runtime {
namespace {

template <class T>
struct UntrackedAllocator {
  using value_type = T;

  UntrackedAllocator() = default;
  template <class Other>
  explicit UntrackedAllocator(const UntrackedAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    if (void* room = __libc_calloc(count, sizeof(T))) return static_cast<T*>(room);
    throw std::bad_alloc();
  }
  void deallocate(T* block, std::size_t /*count*/) { __libc_free(block); }
  bool operator==(const UntrackedAllocator&) const = default;
};

using HeapBlocks = std::map<std::uint64_t, std::uint64_t, std::less<>,
                            UntrackedAllocator<std::pair<const std::uint64_t, std::uint64_t>>>;

/// Programs with more live blocks than this are made of small objects, which they seldom copy.
constexpr std::size_t most_small_blocks = 1U << 16U, small_block = 1U << 12U;

[[gnu::tls_model("initial-exec")]] thread_local bool allocates_for_runtime = false;

constinit std::mutex heap_mutex;

/// It is never destroyed, since `free` is called to the very end.
HeapBlocks& heap_blocks() {
  alignas(HeapBlocks) static std::byte room[sizeof(HeapBlocks)];
  static HeapBlocks& blocks = *new (room) HeapBlocks;
  return blocks;
}

void* track_block(void* block, std::size_t bytes) {
  if (block == nullptr || allocates_for_runtime) return block;
  const std::scoped_lock lock(heap_mutex);
  if (bytes >= small_block || heap_blocks().size() < most_small_blocks)
    heap_blocks()[address_of(block)] = bytes;
  return block;
}

void forget_block(void* block) {
  if (block == nullptr) return;
  const std::scoped_lock lock(heap_mutex);
  heap_blocks().erase(address_of(block));
}

[[gnu::constructor]] void keep_heap_usable_after_fork() {
  const auto unlock = [] { heap_mutex.unlock(); };
  pthread_atfork([] { heap_mutex.lock(); }, unlock, unlock);
}

}  // namespace

std::optional<HostObject> heap_block_at(std::uint64_t address) {
  const std::scoped_lock lock(heap_mutex);
  const auto next = heap_blocks().upper_bound(address);
  if (next == heap_blocks().begin()) return std::nullopt;
  const auto [start, bytes] = *std::prev(next);
  return address - start <= bytes ? std::optional(HostObject{start, bytes}) : std::nullopt;
}

bool host_has(std::uint64_t address, std::uint64_t bytes) {
  const std::uint64_t slack = address % Guard::page_size();
  return bytes < std::uint64_t{1} << 47U &&
         msync(pointer_to(address - slack), bytes + slack, MS_ASYNC) == 0;
}

OwnAllocations::OwnAllocations() : before_(std::exchange(allocates_for_runtime, true)) {}
bool OwnAllocations::in_force() { return allocates_for_runtime; }
OwnAllocations::~OwnAllocations() { allocates_for_runtime = before_; }

}  // namespace dim3viz::runtime

extern "C" {

void* malloc(std::size_t bytes) noexcept {
  return dim3viz::runtime::track_block(__libc_malloc(bytes), bytes);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  return dim3viz::runtime::track_block(__libc_calloc(count, size), count * size);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  dim3viz::runtime::forget_block(block);
  return dim3viz::runtime::track_block(__libc_realloc(block, bytes), bytes);
}

void free(void* block) noexcept {
  dim3viz::runtime::forget_block(block);
  __libc_free(block);
}
}
