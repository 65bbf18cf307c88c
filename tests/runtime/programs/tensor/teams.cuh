#pragma once

// Threads that work together: at named barriers, and across the blocks of a cluster.

#include <cooperative_groups.h>

#include "data.cuh"

/// Warp 0 hands values to warps 1 and 2, and warp 3 takes no part.
__global__ void hand_over(uint32_t* out) {
  __shared__ uint32_t values[32];
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  uint32_t total = 0, chosen, count = 0;
  for (int round = 0; round < 3 && warp < 3; ++round) {
    if (warp == 0) {
      if (round > 0) asm volatile("bar.sync 2, 96;" ::: "memory");
      values[lane] = lane * (round + 2);
      asm volatile("bar.arrive 1, 96;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 96;" ::: "memory");
      total += values[(lane + warp) % 32];
      if (round < 2) asm volatile("bar.arrive 2, 96;" ::: "memory");
    }
  }
  if (warp >= 2) {
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 5; bar.red.popc.u32 %0, 3, 64, p; }"
                 : "=r"(count)
                 : "r"(lane));
  }
  asm volatile(
      "{ .reg .pred p; .reg .b32 who; elect.sync who|p, 0xffffffff; selp.u32 %0, 100, who, p; }"
      : "=r"(chosen));
  out[threadIdx.x] = total << 16 | count << 8 | chosen;
}

__global__ void across_blocks(const uint32_t* in, uint32_t* out) {
  const auto cluster = cooperative_groups::this_cluster();
  __shared__ __align__(16) uint32_t counts[32], given[32], sent[32], passed[32], same[32];
  __shared__ uint64_t barrier;
  const unsigned rank = cluster.block_rank(), size = cluster.num_blocks(), lane = threadIdx.x;
  const unsigned next = (rank + 1) % size;
  const auto there = [&](const void* at) {
    unsigned address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(shared_address(at)), "r"(next));
    return address;
  };
  out += (blockIdx.y * gridDim.x + blockIdx.x) * 6 * 32 + lane;
  counts[lane] = 0;
  given[lane] = 1000 * rank + lane;
  if (lane == 0) start_barrier(&barrier, 1), expect_bytes(&barrier, 3 * 128);
  asm volatile("fence.proxy.async;" ::: "memory");
  cluster.sync();

  atomicAdd(cluster.map_shared_rank(counts, lane % size) + lane / 2, rank + 1);
  out[0] = cluster.map_shared_rank(given, next)[31 - lane];
  asm volatile(
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];" ::"r"(
          there(sent + lane)),
      "r"(rank ^ lane), "r"(there(&barrier))
      : "memory");
  if (lane == 0) {
    asm volatile(
        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 128, "
        "[%2];" ::"r"(there(passed)),
        "r"(shared_address(given)), "r"(there(&barrier))
        : "memory");
  }
  if (lane == 0 && rank == 0) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
        "[%0], [%1], 128, [%2], %3;" ::"r"(shared_address(same)),
        "l"(in), "r"(shared_address(&barrier)), "h"(uint16_t((1 << size) - 1))
        : "memory");
  }
  cluster.sync();
  if (wait_at(&barrier, 0)) out[32] = sent[lane], out[64] = passed[lane], out[96] = same[lane];
  out[128] = counts[lane];
  const dim3 mine = cluster.block_index(), which = __clusterIdx(),
             all = __clusterGridDimInClusters();
  out[160] =
      mine.x | mine.y << 4 | which.x << 8 | which.y << 12 | all.x << 16 | all.y << 20 | rank << 24;
  cluster.sync();
}

__global__ void __cluster_dims__(2) in_pairs(uint32_t* out) {
  out[blockIdx.x] = __clusterRelativeBlockRank();
}

template <class... Parameters, class... Arguments>
void launch_clusters(void (*kernel)(Parameters...), dim3 grid, dim3 size, Arguments... arguments) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {size.x, size.y, size.z};
  const cudaLaunchConfig_t config{grid, 32, 0, nullptr, &attribute, 1};
  printf("%u x %u in clusters of %u x %u: %s\n", grid.x, grid.y, size.x, size.y,
         cudaGetErrorName(cudaLaunchKernelEx(&config, kernel, arguments...)));
  cudaGetLastError();
}

inline void teams() {
  const OnDevice in(random_words(32, integers, 12)), out(Words(16 * 6 * 32, 0));
  hand_over<<<1, 128>>>(out.at);
  out.print("named barriers");
  for (const dim3 size : {dim3(2), dim3(2, 2), dim3(8), dim3(1, 2)}) {
    launch_clusters(across_blocks, {8, 2}, size, in.at, out.at);
    out.print("across blocks");
  }
}

inline void refused_clusters() {
  const OnDevice in(Words(32, 0)), out(Words(32 * 6 * 32, 0));
  launch_clusters(across_blocks, 7, 2, in.at, out.at);
  launch_clusters(across_blocks, 16, 16, in.at, out.at);
  launch_clusters(in_pairs, 8, 4, out.at);
  launch_clusters(in_pairs, 8, 2, out.at);
  in_pairs<<<3, 1>>>(out.at);
  printf("3 blocks in pairs: %s\n", cudaGetErrorName(cudaGetLastError()));
  cudaFuncSetAttribute(across_blocks, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  launch_clusters(across_blocks, 16, 16, in.at, out.at);
  launch_clusters(across_blocks, 32, 32, in.at, out.at);
  out.print("16 blocks");
}
