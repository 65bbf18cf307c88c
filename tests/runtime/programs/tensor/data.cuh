#pragma once

// Seeded inputs, and results printed as checksums.

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <string>
#include <vector>

using Words = std::vector<uint32_t>;

/// The bits of a number's exponent and fraction. Integers have no exponent.
struct Format {
  int bits, exponent, fraction;
};

constexpr Format f16{16, 5, 10}, bf16{16, 8, 7}, f32{32, 8, 23}, e4m3{8, 4, 3}, e5m2{8, 5, 2},
    f64_halves{32, 11, 20}, integers{32, 0, 0};

/// The first half are floats near 1, so that sums cancel and round. The next quarter spread wider,
/// and the last quarter are any bits at all.
inline Words random_words(size_t count, Format format, unsigned seed) {
  std::mt19937 random(seed);
  Words words(count);
  for (size_t i = 0; i < count; ++i) {
    words[i] = random();
    if (format.exponent == 0 || i >= count / 4 * 3) continue;
    const unsigned spread = i < count / 2 ? 4 : 14, mask = (1U << format.exponent) - 1;
    for (int shift = format.fraction; shift < 32; shift += format.bits) {
      const unsigned exponent = mask / 2 - spread / 2 + random() % spread;
      words[i] = (words[i] & ~(mask << shift)) | exponent << shift;
    }
  }
  return words;
}

struct OnDevice {
  explicit OnDevice(const Words& words) : count(words.size()) {
    cudaMalloc(&at, 4 * count);
    cudaMemcpy(at, words.data(), 4 * count, cudaMemcpyHostToDevice);
  }
  OnDevice(const OnDevice&) = delete;
  ~OnDevice() { cudaFree(at); }

  void print(const std::string& name) const {
    Words words(count);
    const cudaError_t status = cudaMemcpy(words.data(), at, 4 * count, cudaMemcpyDeviceToHost);
    uint64_t sum = 0;
    for (const uint32_t word : words) sum = (sum ^ word) * 0x100000001b3 + (sum >> 40);
    printf("%016llx %s %s\n", static_cast<unsigned long long>(sum), name.c_str(),
           cudaGetErrorName(status));
  }

  uint32_t* at = nullptr;
  size_t count;
};

__device__ inline unsigned shared_address(const void* at) {
  return static_cast<unsigned>(__cvta_generic_to_shared(at));
}

__device__ inline void start_barrier(uint64_t* barrier, unsigned count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count)
               : "memory");
  asm volatile("fence.proxy.async;" ::: "memory");
}

__device__ inline void expect_bytes(uint64_t* barrier, unsigned bytes) {
  asm volatile(
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
      "r"(bytes)
      : "memory");
}

/// It gives up in the end, so that a wrong count cannot hang a GPU.
__device__ inline bool wait_at(uint64_t* barrier, unsigned parity) {
  unsigned done = 0;
  for (int tries = 0; tries < 2000 && !done; ++tries) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2;"
        "selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(shared_address(barrier)), "r"(parity)
        : "memory");
  }
  return done;
}
