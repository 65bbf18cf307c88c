// Double each element of a matrix that is 7 wide and 5
// high, and is stored row by row. Each thread takes one
// element.

__global__ void twice(const float* in, float* out,
                      int width, int height) {
  // Answer
  //> // Find this thread's column and row.
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height)
    out[row * width + col] = 2 * in[row * width + col];
  // End
}

void launch(const float* in, float* out) {
  // --arg in=7x5:iota out=7x5
  twice<<<dim3(2, 2), dim3(4, 4)>>>(in, out, 7, 5);
}
