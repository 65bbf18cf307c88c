// A wave needs two earlier steps, so three buffers
// rotate: --swap before,now,next

__global__ void wave(const float* before, const float* now,
                     float* next, int nx, int ny, int nz,
                     float c2) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= nx || y >= ny || z >= nz) return;
  int i = (z * ny + y) * nx + x, plane = nx * ny;
  // The walls reflect it.
  float around = now[x > 0 ? i - 1 : i] +
                 now[x < nx - 1 ? i + 1 : i] +
                 now[y > 0 ? i - nx : i] +
                 now[y < ny - 1 ? i + nx : i] +
                 now[z > 0 ? i - plane : i] +
                 now[z < nz - 1 ? i + plane : i];
  float pull = c2 * (around - 6 * now[i]);
  next[i] = 2 * now[i] - before[i] + pull;
}

// c2 is the square of the speed, in voxels a step.
// Above 1/3, the steps are unstable.
void launch(const float* before, const float* now,
            float* next) {
  wave<<<dim3(2, 2, 2), dim3(8, 8, 8)>>>(
      before, now, next, 16, 16, 16, 0.09f);
}
