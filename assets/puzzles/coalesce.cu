// This kernel negates a matrix correctly, but a warp reads
// and writes down a column. Change it so that it moves at
// most 256 sectors.

__global__ void negate(const float* in, float* out,
                       int n) {
  // Answer
  //> int row = threadIdx.x;
  //> int col = blockIdx.y * blockDim.y + threadIdx.y;
  int col = threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  // End
  out[row * n + col] = -in[row * n + col];
}

void launch(const float* in, float* out) {
  // --arg in=32x32:iota out=32x32
  negate<<<dim3(1, 8), dim3(32, 4)>>>(in, out, 32);
}
