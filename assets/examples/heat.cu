// Heat spreads through a volume. In each step a voxel
// moves towards its six neighbours.

__global__ void heat(const float* in, float* out, int nx,
                     int ny, int nz, float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= nx || y >= ny || z >= nz) return;
  int i = (z * ny + y) * nx + x, plane = nx * ny;
  // No heat crosses the walls.
  float around = in[x > 0 ? i - 1 : i] +
                 in[x < nx - 1 ? i + 1 : i] +
                 in[y > 0 ? i - nx : i] +
                 in[y < ny - 1 ? i + nx : i] +
                 in[z > 0 ? i - plane : i] +
                 in[z < nz - 1 ? i + plane : i];
  out[i] = in[i] + rate * (around - 6 * in[i]);
}

// Above a rate of 1/6, the steps are unstable.
void launch(const float* in, float* out) {
  heat<<<dim3(2, 2, 2), dim3(8, 8, 8)>>>(in, out, 16, 16,
                                         16, 0.15f);
}
