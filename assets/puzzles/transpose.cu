// This transpose is right, but it writes down columns. Go
// through a tile in shared memory, so that it moves at
// most 1,024 sectors and has no bank conflict.

#define TILE 32

__global__ void transpose(const float* in, float* out,
                          int n) {
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int x0 = blockIdx.x * TILE;
  int y0 = blockIdx.y * TILE;
  // Answer
  //> float value = in[(y0 + ty) * n + x0 + tx];
  //> out[(x0 + tx) * n + y0 + ty] = value;
  __shared__ float tile[TILE][TILE + 1];
  tile[ty][tx] = in[(y0 + ty) * n + x0 + tx];
  __syncthreads();
  out[(x0 + ty) * n + y0 + tx] = tile[tx][ty];
  // End
}

void launch(const float* in, float* out) {
  // --arg in=64x64:iota out=64x64
  transpose<<<dim3(2, 2), dim3(TILE, TILE)>>>(in, out, 64);
}
