// The first argument names a kernel. With a second argument, the kernel makes its mistake, and a
// comment `!KERNEL CODE` marks the line that must then get that finding.

#include <cooperative_groups.h>

#include <map>

#include "tma.cuh"

namespace cg = cooperative_groups;

#define KERNEL(name) \
  __global__ void name(const __grid_constant__ CUtensorMap map, uint32_t* out, bool wrong)

KERNEL(unsynchronised_peer) {
  __shared__ uint32_t own[128];
  const auto cluster = cg::this_cluster();
  const unsigned i = threadIdx.x, other = blockIdx.x ^ 1;
  cluster.sync();
  own[i] = i + blockIdx.x;
  if (!wrong) cluster.sync();
  out[128 * blockIdx.x + i] =
      *cluster.map_shared_rank(own + i, other);  // !unsynchronised_peer race
  cluster.sync();
}

KERNEL(ended_peer) {
  __shared__ uint32_t own[128];
  const auto cluster = cg::this_cluster();
  const unsigned i = threadIdx.x, other = blockIdx.x ^ 1;
  own[i] = i;
  cluster.sync();
  out[128 * blockIdx.x + i] = *cluster.map_shared_rank(own + i, other);  // !ended_peer race
  if (!wrong) cluster.sync();
}

KERNEL(no_such_peer) {
  __shared__ uint32_t own;
  const auto cluster = cg::this_cluster();
  if (threadIdx.x == 0) own = 1;
  cluster.sync();
  const unsigned other = wrong ? blockIdx.x + 1 : 0;
  const uint32_t value = *cluster.map_shared_rank(&own, other);  // !no_such_peer out-of-bounds
  out[128 * blockIdx.x + threadIdx.x] = value;
  cluster.sync();
}

KERNEL(barrier_count) {
  const unsigned count = wrong ? 96 : 64;
  if (threadIdx.x < 64)
    asm volatile("bar.sync 1, %0;" ::"r"(count));  // !barrier_count divergent-barrier
  __syncthreads();
}

// clang-format off
#define LOAD_BOX(tile, x) asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2,0,0}], [%3];" ::"r"(shared_address(tile)), "l"(&map), "r"(x), "r"(shared_address(&barrier)) : "memory")
#define STORE_BOX(tile) asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {0,%2,0}], [%0]; cp.async.bulk.commit_group;" ::"r"(shared_address(tile)), "l"(&map), "r"(blockIdx.x % 2 * 4) : "memory")
#define WAIT() asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], 0; @!p bra again; }" ::"r"(shared_address(&barrier)) : "memory")
#define FENCE() asm volatile("fence.proxy.async;" ::: "memory")
#define MULTIPLY(d, at) asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0; wgmma.commit_group.sync.aligned;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(at) : "memory")
// clang-format on

#define TILE_AND_BARRIER                            \
  __shared__ __align__(128) uint32_t tile[128];     \
  __shared__ uint64_t barrier;                      \
  if (threadIdx.x == 0) start_barrier(&barrier, 1); \
  __syncthreads()

KERNEL(unwaited_box) {
  TILE_AND_BARRIER;
  if (threadIdx.x == 0) {
    expect_bytes(&barrier, sizeof tile);
    LOAD_BOX(tile, 0);
  }
  __syncthreads();
  if (!wrong) WAIT();
  out[128 * blockIdx.x + threadIdx.x] = tile[threadIdx.x];  // !unwaited_box unwaited-copy
}

KERNEL(byte_count) {
  TILE_AND_BARRIER;
  if (threadIdx.x == 0) {
    expect_bytes(&barrier, wrong ? 2 * sizeof tile : sizeof tile);
    LOAD_BOX(tile, 0);
  }
  WAIT();  // !byte_count divergent-barrier
}

KERNEL(box_off_a_chunk) {
  TILE_AND_BARRIER;
  if (threadIdx.x == 0) {
    expect_bytes(&barrier, sizeof tile);
    LOAD_BOX(tile, wrong ? 1 : 4);  // !box_off_a_chunk misaligned
  }
  WAIT();
}

KERNEL(unfenced_store) {
  __shared__ __align__(128) uint32_t tile[128];
  tile[threadIdx.x] = threadIdx.x;
  if (!wrong) FENCE();
  __syncthreads();
  if (threadIdx.x == 0) STORE_BOX(tile);  // !unfenced_store missing-fence
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

KERNEL(unwaited_store) {
  __shared__ __align__(128) uint32_t tile[128];
  tile[threadIdx.x] = threadIdx.x;
  FENCE();
  __syncthreads();
  if (threadIdx.x == 0) STORE_BOX(tile);  // !unwaited_store unwaited-copy
  if (!wrong) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  __syncthreads();
  tile[threadIdx.x] = 0;
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  out[128 * blockIdx.x + threadIdx.x] = tile[threadIdx.x];
}

KERNEL(unwaited_product) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ __align__(128) uint4 tile[128];
  tile[threadIdx.x] = {};
  FENCE();
  __syncthreads();
  float d[4] = {};
  MULTIPLY(d, (shared_address(tile) & 0x3ffff) / 16 | 8 << 16 | 16ULL << 32);
  if (!wrong) asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  out[128 * blockIdx.x + threadIdx.x] = d[0] + 1;  // !unwaited_product unwaited-copy
#endif
}

int main(int argc, char** argv) {
#define NAMED(name) \
  {                 \
    #name, name     \
  }
  const std::map<std::string, decltype(&ended_peer)> kernels{
      NAMED(unsynchronised_peer), NAMED(ended_peer),     NAMED(no_such_peer),
      NAMED(barrier_count),       NAMED(unwaited_box),   NAMED(byte_count),
      NAMED(box_off_a_chunk),     NAMED(unfenced_store), NAMED(unwaited_store),
      NAMED(unwaited_product)};
  const OnDevice tensor(Words(64 * 24 * 3, 1)), out(Words(256, 0));
  CUtensorMap map;
  encode(map, {"", CU_TENSOR_MAP_DATA_TYPE_INT32, 4, {32, 4, 1}, {1, 1, 1}}, tensor.at);
  cudaLaunchAttribute pairs{cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config{2, 128, 0, nullptr, &pairs, 1};
  cudaLaunchKernelEx(&config, kernels.at(argv[1]), map, out.at, argc > 2);
  cudaDeviceSynchronize();
}
