// Kernels as people write them for volumes and photos. Each of the first few gives every voxel the
// value of the one before it in x, plus 1.

#define PLACE(i, j, k)                           \
  int i = blockIdx.x * blockDim.x + threadIdx.x; \
  int j = blockIdx.y * blockDim.y + threadIdx.y; \
  int k = blockIdx.z * blockDim.z + threadIdx.z

__global__ void plain(const float* in, float* out, int nx, int ny, int nz) {
  PLACE(x, y, z);
  if (x >= nx || y >= ny || z >= nz) return;
  int i = (z * ny + y) * nx + x;
  out[i] = in[x > 0 ? i - 1 : i] + 1;
}

__global__ void reordered(int depth, int height, int width, double* dst, double* src) {
  PLACE(x, y, z);
  if (x >= width || y >= height || z >= depth) return;
  int i = (z * height + y) * width + x;
  dst[i] = src[x > 0 ? i - 1 : i] + 1;
}

__global__ void unnamed(const short* a, short* b, int p, int q, int r) {
  PLACE(x, y, z);
  if (x >= r || y >= q || z >= p) return;
  int i = (z * q + y) * r + x;
  b[i] = a[x > 0 ? i - 1 : i] + 1;
}

__global__ void flat(const int* u, int* v, int3 dims) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < dims.x * dims.y * dims.z) v[i] = u[i % dims.x > 0 ? i - 1 : i] + 1;
}

__global__ void columns(const unsigned char* in, unsigned char* out, int sizeX, int sizeY,
                        int sizeZ) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= sizeX || y >= sizeY) return;
  for (int i = y * sizeX + x; i < sizeX * sizeY * sizeZ; i += sizeX * sizeY)
    out[i] = in[x > 0 ? i - 1 : i] + 1;
}

__global__ void turned(const float* in, float* out, int nx, int ny, int nz) {
  PLACE(z, y, x);
  if (x >= nx || y >= ny || z >= nz) return;
  int i = (z * ny + y) * nx + x;
  out[i] = in[x > 0 ? i - 1 : i] + 1;
}

__global__ void pairs(const float* in, float* out, int nx, int ny, int nz) {
  PLACE(pair, y, z);
  for (int x = 2 * pair; x < 2 * pair + 2 && x < nx && y < ny && z < nz; ++x) {
    int i = (z * ny + y) * nx + x;
    out[i] = in[x > 0 ? i - 1 : i] + 1;
  }
}

__global__ void inside(const float* in, float* out, int nx, int ny, int nz) {
  PLACE(x, y, z);
  if (x < 1 || y < 1 || z < 1 || x >= nx - 1 || y >= ny - 1 || z >= nz - 1) return;
  int i = (z * ny + y) * nx + x;
  out[i] = (in[i - 1] + in[i + nx * ny]) / 2;
}

__global__ void unguarded(const float* in, float* out, int nx, int ny, [[maybe_unused]] int nz) {
  PLACE(x, y, z);
  int i = (z * ny + y) * nx + x;
  if (x < nx && y < ny) out[i] = in[i];
}

__global__ void fibonacci(const int* older, const int* old, int* fresh, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) fresh[i] = older[i] + old[i];
}

// It leaves its table only once an element has reached 3.
__global__ void late(const int* in, int* out, const int* table, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + 1 + table[in[i] == 3 ? 2 : 0];
}

// Each of these inverts a photo.

__global__ void bytes(const unsigned char* in, unsigned char* out, int cols, int rows) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int c = 0; c < 3 && x < cols && y < rows; ++c)
    out[(y * cols + x) * 3 + c] = 255 - in[(y * cols + x) * 3 + c];
}

__global__ void planes(const float* in, float* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int c = 0; c < 3 && x < w && y < h; ++c)
    out[(c * h + y) * w + x] = 1 - in[(c * h + y) * w + x];
}

__global__ void vectors(float4* out, const float4* in, int imageW, int imageH) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= imageW || y >= imageH) return;
  float4 p = in[y * imageW + x];
  out[y * imageW + x] = {1 - p.x, 1 - p.y, 1 - p.z, p.w};
}

__global__ void packed(unsigned* image, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) image[i] ^= 0xffffff;
}

__global__ void grey(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = 1 - in[y * width + x];
}
