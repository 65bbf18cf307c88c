// Sobel's edge filter, on each of a pixel's three bytes.
// A block first copies its tile to shared memory, with
// a halo of one pixel.

#define TILE 16
#define SIDE (TILE + 2)

__global__ void edges(const unsigned char* in,
                      unsigned char* out, int width,
                      int height) {
  __shared__ int t[SIDE][SIDE][3];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int j = threadIdx.y; j < SIDE; j += blockDim.y)
    for (int i = threadIdx.x; i < SIDE; i += blockDim.x) {
      int x = min(max(left + i - 1, 0), width - 1);
      int y = min(max(top + j - 1, 0), height - 1);
      for (int c = 0; c < 3; ++c)
        t[j][i][c] = in[3 * (y * width + x) + c];
    }
  __syncthreads();

  int i = threadIdx.x, j = threadIdx.y;
  int x = left + i, y = top + j;
  if (i >= TILE || j >= TILE) return;
  if (x >= width || y >= height) return;
  for (int c = 0; c < 3; ++c) {
    int across = 0, down = 0;
    for (int k = 0; k < 3; ++k) {
      int w = k == 1 ? 2 : 1;
      across += w * (t[j + k][i + 2][c] - t[j + k][i][c]);
      down += w * (t[j + 2][i + k][c] - t[j][i + k][c]);
    }
    out[3 * (y * width + x) + c] =
        min(abs(across) + abs(down), 255);
  }
}

void launch(const unsigned char* in, unsigned char* out) {
  // --arg in=96x32:random
  edges<<<dim3(2, 2), dim3(TILE, TILE)>>>(in, out, 32, 32);
}
