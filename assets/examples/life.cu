// The game of life in three dimensions, where a cell
// has 26 neighbours. It is alive from 128 up.

#define BORN 5
#define STAYS_FROM 4
#define STAYS_TO 6

__global__ void life(const unsigned char* in,
                     unsigned char* out, int nx, int ny,
                     int nz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= nx || y >= ny || z >= nz) return;
  int i = (z * ny + y) * nx + x;
  int self = in[i] >> 7, others = -self;
  for (int c = z - 1; c <= z + 1; ++c)
    for (int b = y - 1; b <= y + 1; ++b)
      for (int a = x - 1; a <= x + 1; ++a)
        if (a >= 0 && a < nx && b >= 0 && b < ny &&
            c >= 0 && c < nz)
          others += in[(c * ny + b) * nx + a] >> 7;
  int stays =
      (others >= STAYS_FROM) & (others <= STAYS_TO);
  int born = others == BORN;
  out[i] = 255 * (self * stays + (1 - self) * born);
}

void launch(const unsigned char* in, unsigned char* out) {
  life<<<dim3(2, 2, 2), dim3(8, 8, 8)>>>(in, out, 16, 16,
                                         16);
}
