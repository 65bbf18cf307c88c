// Multiply two 12 x 12 matrices. The tiles are 8 x 8, so
// those at the edges are only partly filled. Load each
// tile of a and b into shared memory, so that the kernel
// moves at most 216 sectors.

#define TILE 8

__global__ void matmul(const float* a, const float* b,
                       float* c, int n) {
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty;
  int col = blockIdx.x * TILE + tx;
  float sum = 0;
  // Answer
  //> if (row < n && col < n) {
  //>   for (int k = 0; k < n; ++k)
  //>     sum += a[row * n + k] * b[k * n + col];
  //> }
  __shared__ float as[TILE][TILE];
  __shared__ float bs[TILE][TILE];
  for (int k0 = 0; k0 < n; k0 += TILE) {
    bool in_a = row < n && k0 + tx < n;
    bool in_b = col < n && k0 + ty < n;
    as[ty][tx] = in_a ? a[row * n + k0 + tx] : 0;
    bs[ty][tx] = in_b ? b[(k0 + ty) * n + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; ++k)
      sum += as[ty][k] * bs[k][tx];
    __syncthreads();
  }
  // End
  if (row < n && col < n) c[row * n + col] = sum;
}

void launch(const float* a, const float* b, float* c) {
  // --arg a=12x12:mod7 b=12x12:mod5 c=12x12
  matmul<<<dim3(2, 2), dim3(TILE, TILE)>>>(a, b, c, 12);
}
