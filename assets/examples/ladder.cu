// c = a b, for n x n matrices, in six ways from the
// slowest to the fastest. 64 divides n.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

using In = const __half* __restrict__;

// 1. Each thread reads a row and a column.
__global__ void naive(In a, In b, float* c, int n) {
  int col = blockIdx.x * 16 + threadIdx.x;
  int row = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += float(a[row * n + k]) * float(b[k * n + col]);
  c[row * n + col] = sum;
}

// 2. A block shares 16 x 16 tiles.
__global__ void tiled(In a, In b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  int x = threadIdx.x, col = blockIdx.x * 16 + x;
  int y = threadIdx.y, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    as[y][x] = a[row * n + start + x];
    bs[y][x] = b[(start + y) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += as[y][k] * bs[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

// 3. Each thread keeps 4 x 4 sums in registers.
__global__ void registers(In a, In b, float* c, int n) {
  __shared__ __align__(16) float as[64][16], bs[16][64];
  int x = threadIdx.x, left = blockIdx.x * 64;
  int y = threadIdx.y, top = blockIdx.y * 64;
  float sum[4][4] = {};
  for (int start = 0; start < n; start += 16) {
    for (int i = 0; i < 64; i += 16) {
      as[i + y][x] = a[(top + i + y) * n + start + x];
      bs[y][i + x] = b[(start + y) * n + left + i + x];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
          sum[i][j] += as[4 * y + i][k] * bs[k][4 * x + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      c[(top + 4 * y + i) * n + left + 4 * x + j] =
          sum[i][j];
}

// A tile has 64 rows of 8 pieces, each of 16 bytes.
using Tile = uint4[64][8];

__device__ void load(unsigned* r, const uint4* row) {
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16"
      " {%0, %1, %2, %3}, [%4];"
      : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
      : "r"(unsigned(__cvta_generic_to_shared(row)))
      : "memory");
}

__device__ void load_trans(unsigned* r, const uint4* row) {
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16"
      " {%0, %1, %2, %3}, [%4];"
      : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
      : "r"(unsigned(__cvta_generic_to_shared(row)))
      : "memory");
}

__device__ void mma(float* c, unsigned* a, unsigned* b) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
      " {%0, %1, %2, %3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]),
        "r"(b[0]), "r"(b[1]));
}

// With SWIZZLE 7, a row's pieces change places.
template <int SWIZZLE>
__device__ uint4* piece(Tile& tile, int row, int col) {
  return &tile[row][col ^ (row & SWIZZLE)];
}

template <int SWIZZLE>
__device__ void fetch(Tile& tile, In from, int n) {
  for (int i = 0; i < 64; i += 16) {
    int row = i + threadIdx.x / 8, col = threadIdx.x % 8;
    __pipeline_memcpy_async(piece<SWIZZLE>(tile, row, col),
                            from + row * n + 8 * col, 16);
  }
}

// Four warps each work out 32 x 32 of a block's tile.
template <int SWIZZLE, int STAGES>
__device__ void product(In a, In b, float* c, int n) {
  __shared__ Tile as[STAGES], bs[STAGES];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int top = warp / 2 * 32, left = warp % 2 * 32;
  a += blockIdx.y * 64 * n;
  b += blockIdx.x * 64;
  float sum[2][4][4] = {};
  for (int t = 1 - STAGES; t < n / 64; ++t) {
    int next = t + STAGES - 1, s = next % STAGES;
    if (next < n / 64) {
      fetch<SWIZZLE>(as[s], a + next * 64, n);
      fetch<SWIZZLE>(bs[s], b + next * 64 * n, n);
    }
    __pipeline_commit();
    if (t < 0) continue;
    __pipeline_wait_prior(STAGES - 1);
    __syncthreads();
    s = t % STAGES;
    for (int k = 0; k < 64; k += 16) {
      unsigned ra[2][4], rb[2][4];
      int row = lane % 16, col = lane / 16;
      for (int i = 0; i < 2; ++i) {
        load(ra[i],
             piece<SWIZZLE>(as[s], top + 16 * i + row,
                            k / 8 + col));
        load_trans(rb[i],
                   piece<SWIZZLE>(bs[s], k + row,
                                  left / 8 + 2 * i + col));
      }
      for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 4; ++j)
          mma(sum[i][j], ra[i], rb[j / 2] + j % 2 * 2);
    }
    __syncthreads();
  }
  c += (blockIdx.y * 64 + top + lane / 4) * n;
  c += blockIdx.x * 64 + left + lane % 4 * 2;
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) {
      const float* pair = sum[i / 2][j] + i % 2 * 2;
      *(float2*)&c[8 * i * n + 8 * j] = {pair[0], pair[1]};
    }
}

// 4. Tensor cores.
__global__ void tensor(In a, In b, float* c, int n) {
  product<0, 1>(a, b, c, n);
}

// 5. With no bank conflicts.
__global__ void swizzled(In a, In b, float* c, int n) {
  product<7, 1>(a, b, c, n);
}

// 6. With two more tiles on their way.
__global__ void pipelined(In a, In b, float* c, int n) {
  product<7, 3>(a, b, c, n);
}

void launch(In a, In b, float* c) {
  const int n = 128;
  const dim3 small(8, 8), large(2, 2), square(16, 16);
  // --arg a=128x128:mod5 b=128x128:mod3 c=128x128
  naive<<<small, square>>>(a, b, c, n);
  // --arg a=128x128:mod5 b=128x128:mod3 c=128x128
  tiled<<<small, square>>>(a, b, c, n);
  // --arg a=128x128:mod5 b=128x128:mod3 c=128x128
  registers<<<large, square>>>(a, b, c, n);
  // --arg a=128x128:mod5 b=128x128:mod3 c=128x128
  tensor<<<large, 128>>>(a, b, c, n);
  // --arg a=128x128:mod5 b=128x128:mod3 c=128x128
  swizzled<<<large, 128>>>(a, b, c, n);
  // --arg a=128x128:mod5 b=128x128:mod3 c=128x128
  pipelined<<<large, 128>>>(a, b, c, n);
}
