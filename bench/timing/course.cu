// Kernels of the kinds that courses have. The model was adjusted while their times were known.

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void add_by_rows(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  c[y * n + x] = a[y * n + x] + b[y * n + x];
}

__global__ void add_by_columns(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  c[x * n + y] = a[x * n + y] + b[x * n + y];
}

__global__ void copy_in_chunks(const float* in, float* out, int chunk) {
  const int start = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (int i = start; i < start + chunk; ++i) out[i] = in[i];
}

__global__ void transpose_writing(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

__global__ void transpose_reading(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = in[x * n + y];
}

template <int padding>
__global__ void transpose_tile(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + padding];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = tile[x][y];
}
template __global__ void transpose_tile<0>(const float*, float*, int);
template __global__ void transpose_tile<1>(const float*, float*, int);

__global__ void product_plain(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void product_swapped(const float* a, const float* b, float* c, int n) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void product_in_place(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = 0; k < n; ++k) c[y * n + x] += a[y * n + k] * b[k * n + x];
}

template <int side>
__global__ void product_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[side][side], right[side][side];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * side + x, row = blockIdx.y * side + y;
  float sum = 0;
  for (int start = 0; start < n; start += side) {
    left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}
template __global__ void product_tiled<16>(const float*, const float*, float*, int);
template __global__ void product_tiled<32>(const float*, const float*, float*, int);

/// Each of 16 x 16 threads has 4 x 4 of the results.
__global__ void product_in_registers(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][64], right[16][64];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 64, row = blockIdx.y * 64;
  float sums[4][4] = {};
  for (int start = 0; start < n; start += 16) {
    for (int i = 0; i < 4; ++i) {
      left[x][y + 16 * i] = a[(row + y + 16 * i) * n + start + x];
      right[y][x + 16 * i] = b[(start + y) * n + column + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < 16; ++i)
        sums[i / 4][i % 4] += left[k][4 * y + i / 4] * right[k][4 * x + i % 4];
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; ++i)
    c[(row + 4 * y + i / 4) * n + column + 4 * x + i % 4] = sums[i / 4][i % 4];
}

__global__ void row_sums(const float* in, float* out, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[row * n + i];
  out[row] = sum;
}

__global__ void column_sums(const float* in, float* out, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i * n + column];
  out[column] = sum;
}

enum Tree : int { divergent, conflicting, sequential };

template <int tree>
__global__ void reduce(const float* in, float* out) {
  __shared__ float part[1024];
  const unsigned t = threadIdx.x;
  part[t] = in[blockIdx.x * blockDim.x + t];
  for (unsigned step = 1, half = blockDim.x / 2; half > 0; step *= 2, half /= 2) {
    __syncthreads();
    const unsigned i = 2 * step * t;
    if (tree == divergent && t % (2 * step) == 0) part[t] += part[t + step];
    if (tree == conflicting && i < blockDim.x) part[i] += part[i + step];
    if (tree == sequential && t < half) part[t] += part[t + half];
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
template __global__ void reduce<divergent>(const float*, float*);
template __global__ void reduce<conflicting>(const float*, float*);
template __global__ void reduce<sequential>(const float*, float*);

__global__ void reduce_by_shuffles(const float* in, float* total, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void reduce_by_one_thread(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (unsigned i = 0; i < blockDim.x; ++i) sum += part[i];
  out[blockIdx.x] = sum;
}

__global__ void histogram_global(const unsigned char* in, unsigned* bins, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[in[i]], 1);
}

__global__ void histogram_shared(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void stencil(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * n + y) * n + x;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  out[i] =
      in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

__global__ void blur(const unsigned char* in, unsigned char* out, int n, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0, count = 0;
  for (int row = y - radius; row <= y + radius; ++row) {
    for (int column = x - radius; column <= x + radius; ++column) {
      if (row < 0 || row >= n || column < 0 || column >= n) continue;
      sum += in[row * n + column];
      ++count;
    }
  }
  out[y * n + x] = sum / count;  // NOLINT(clang-analyzer-core.DivideZero): it counts itself.
}

__global__ void mandelbrot(int* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float cr = 3.0F * x / n - 2, ci = 3.0F * y / n - 1.5F;
  float r = 0, i = 0;
  int steps = 0;
  for (; steps < 256 && r * r + i * i < 4; ++steps) {
    const float next = r * r - i * i + cr;
    i = 2 * r * i + ci;
    r = next;
  }
  out[y * n + x] = steps;
}

__global__ void attraction(const float4* bodies, float4* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 own = bodies[i];
  float4 pull{};
  for (int j = 0; j < n; ++j) {
    const float4 other = bodies[j];
    const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    const float inverse = 1 / sqrtf(x * x + y * y + z * z + 1e-6F);
    const float scale = other.w * inverse * inverse * inverse;
    pull = {pull.x + x * scale, pull.y + y * scale, pull.z + z * scale, 0};
  }
  out[i] = pull;
}

__global__ void scan(const int* in, int* out) {
  __shared__ int part[1024];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = in[i];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const int before = t >= step ? part[t - step] : 0;
    __syncthreads();
    part[t] += before;
  }
  out[i] = part[t];
}
