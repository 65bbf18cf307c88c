// Each pixel becomes the mean of a square around it.

__global__ void blur(const uchar4* in, uchar4* out,
                     int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int r = 0, g = 0, b = 0, n = 0;
  for (int j = y - radius; j <= y + radius; ++j)
    for (int i = x - radius; i <= x + radius; ++i) {
      if (i < 0 || j < 0 || i >= width || j >= height)
        continue;
      uchar4 p = in[j * width + i];
      r += p.x, g += p.y, b += p.z, ++n;
    }
  if (n == 0) return;  // The radius is negative.
  out[y * width + x] =
      make_uchar4((r + n / 2) / n, (g + n / 2) / n,
                  (b + n / 2) / n, 255);
}

void launch(const uchar4* in, uchar4* out) {
  blur<<<dim3(2, 2), dim3(16, 16)>>>(in, out, 32, 32, 2);
}
