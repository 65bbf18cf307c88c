// Gray and Scott's reaction-diffusion: v grows by using
// up a food, which is fed back in. Two pairs rotate:
// --swap v,next_v --swap used,next_used

// The sum of the six neighbours, less six times the
// voxel. The volume wraps round.
__device__ float curvature(const float* a, int x, int y,
                           int z, int nx, int ny, int nz) {
  int i = (z * ny + y) * nx + x, plane = nx * ny;
  int last = plane * (nz - 1);
  return a[x > 0 ? i - 1 : i + nx - 1] +
         a[x < nx - 1 ? i + 1 : i - nx + 1] +
         a[y > 0 ? i - nx : i + plane - nx] +
         a[y < ny - 1 ? i + nx : i - plane + nx] +
         a[z > 0 ? i - plane : i + last] +
         a[z < nz - 1 ? i + plane : i - last] - 6 * a[i];
}

// Both start from the volume, and stay from 0 to 1.
__global__ void reaction(const float* v, const float* used,
                         float* next_v, float* next_used,
                         int nx, int ny, int nz,
                         float feed, float kill) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= nx || y >= ny || z >= nz) return;
  int i = (z * ny + y) * nx + x;
  float growth = (1 - used[i]) * v[i] * v[i];
  float dv = 0.035f * curvature(v, x, y, z, nx, ny, nz) +
             growth - (feed + kill) * v[i];
  float du = 0.07f * curvature(used, x, y, z, nx, ny, nz) +
             growth - feed * used[i];
  next_v[i] = __saturatef(v[i] + 2 * dv);
  next_used[i] = __saturatef(used[i] + 2 * du);
}

void launch(const float* v, const float* used,
            float* next_v, float* next_used) {
  reaction<<<dim3(2, 2, 2), dim3(8, 8, 8)>>>(
      v, used, next_v, next_used, 16, 16, 16, 0.03f,
      0.062f);
}
