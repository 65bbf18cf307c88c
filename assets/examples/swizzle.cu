// Transposes of an n x n matrix, which differ only in how
// a tile lies in shared memory. 32 divides n.

template <int PADDING, int SWIZZLE>
__device__ void turn(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + PADDING];
  int x = threadIdx.x, left = blockIdx.x * 32;
  int y = threadIdx.y, top = blockIdx.y * 32;
  tile[y][x ^ (y & SWIZZLE)] =
      in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] =
      tile[x][y ^ (x & SWIZZLE)];
}

__global__ void plain(const float* in, float* out, int n) {
  turn<0, 0>(in, out, n);
}

__global__ void padded(const float* in, float* out,
                       int n) {
  turn<1, 0>(in, out, n);
}

__global__ void xored(const float* in, float* out, int n) {
  turn<0, 31>(in, out, n);
}

void launch(const float* in, float* out) {
  const int n = 64;
  const dim3 grid(2, 2), block(32, 32);
  plain<<<grid, block>>>(in, out, n);
  padded<<<grid, block>>>(in, out, n);
  xored<<<grid, block>>>(in, out, n);
}
