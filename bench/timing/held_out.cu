// Kernels on which the model is judged. It must never be adjusted to suit their times: move a
// kernel to course.cu first.

#include <cuda_fp16.h>
#include <mma.h>

#define X static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)
#define Y static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void triad(const double* b, const double* c, double* a, int n) {
  for (int i = X; i < n; i += gridDim.x * blockDim.x) a[i] = b[i] + 3 * c[i];
}

__global__ void to_grey(const unsigned char* rgb, unsigned char* grey, int width) {
  const int i = Y * width + X, first = 3 * i;
  grey[i] = static_cast<unsigned char>(0.21F * rgb[first] + 0.72F * rgb[first + 1] +
                                       0.07F * rgb[first + 2]);
}

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void move_structs(Particle* all) {
  Particle& each = all[X];
  each.x += each.vx;
  each.y += each.vy;
  each.z += each.vz;
}

__global__ void move_arrays(float* all, int n) {
  for (int axis = 0; axis < 3; ++axis) all[axis * n + X] += all[(axis + 3) * n + X];
}

__global__ void vector_by_thread(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[X * n + k] * x[k];
  y[X] = sum;
}

__global__ void vector_by_warp(const float* a, const float* x, float* y, int n) {
  const int row = X / 32;
  float sum = 0;
  for (int k = X % 32; k < n; k += 32) sum += a[row * n + k] * x[k];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_xor_sync(~0U, sum, half);
  if (X % 32 == 0) y[row] = sum;
}

__global__ void sparse_rows(const int* lengths, const int* gaps, const float* values,
                            const float* x, float* y) {
  float sum = 0;
  for (int k = 0; k < lengths[X] / 4; ++k) sum += values[X * 25 + k] * x[X + gaps[X * 25 + k] * 97];
  y[X] = sum;
}

__constant__ float weights[49];

__global__ void convolve(const float* in, float* out, int n) {
  float sum = 0;
  for (int j = -3; j <= 3; ++j) {
    for (int i = -3; i <= 3; ++i)
      sum += weights[(j + 3) * 7 + i + 3] *
             in[min(max(Y + j, 0), n - 1) * n + min(max(X + i, 0), n - 1)];
  }
  out[Y * n + X] = sum;
}

__global__ void convolve_tile(const float* in, float* out, int n) {
  __shared__ float tile[22][22];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 22 * 22; i += 256) {
    const int x = blockIdx.x * 16 + i % 22 - 3, y = blockIdx.y * 16 + i / 22 - 3;
    tile[i / 22][i % 22] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 7; ++i) sum += weights[j * 7 + i] * tile[threadIdx.y + j][threadIdx.x + i];
  }
  out[Y * n + X] = sum;
}

__global__ void jacobi(const double* in, double* out, int n) {
  const int x = X % n, y = X / n;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[X] = (in[X - 1] + in[X + 1] + in[X - n] + in[X + n]) / 4;
}

__global__ void life(const unsigned char* in, unsigned char* out, int n) {
  int alive = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) alive += in[(Y + j + n) % n * n + (X + i + n) % n] & 1;
  }
  out[Y * n + X] = alive == 3 || (alive == 4 && (in[Y * n + X] & 1) != 0) ? 1 : 0;
}

__global__ void median(const unsigned char* in, unsigned char* out, int n) {
  unsigned char window[25];
  for (int k = 0; k < 25; ++k) {
    const unsigned char value = in[(Y + k / 5) * (n + 4) + X + k % 5];
    int place = k;
    for (; place > 0 && window[place - 1] > value; --place) window[place] = window[place - 1];
    window[place] = value;
  }
  out[Y * n + X] = window[12];
}

__global__ void option_prices(const float* price, const float* years, float* call) {
  const float s = 20 + 10 * price[X], t = 0.25F + years[X], root = 0.3F * sqrtf(t);
  const float d = (logf(s / 25) + 0.065F * t) / root;
  call[X] = s * normcdff(d) - 25 * expf(-0.02F * t) * normcdff(d - root);
}

__global__ void darts(unsigned* hits, int n) {
  unsigned long state = X * 0x9e3779b97f4a7c15UL + 1;
  unsigned own = 0;
  for (int i = 0; i < n; ++i) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    const float x = static_cast<float>(state >> 40) / 0x1p24F,
                y = static_cast<float>(state >> 16 & 0xffffff) / 0x1p24F;
    own += x * x + y * y < 1 ? 1 : 0;
  }
  atomicAdd(hits, own);
}

__global__ void integrate(double* out, int n) {
  const double width = 1.0 / n;
  double sum = 0;
  for (int i = X; i < n; i += gridDim.x * blockDim.x)
    sum += 4 / (1 + (i + 0.5) * width * (i + 0.5) * width);
  out[X] = sum * width;
}

__global__ void primes(int* out) {
  const int n = 2 * X + 3;
  int prime = 1;
  for (int d = 3; d * d <= n && prime == 1; d += 2) prime = n % d != 0 ? 1 : 0;
  out[X] = prime;
}

__global__ void collatz(int* out) {
  int steps = 0;
  for (unsigned long n = X + 1; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  out[X] = steps;
}

__global__ void nearest_centre(const float* points, const float* centres, int* out, int count,
                               int size) {
  float least = 1e30F;
  for (int centre = 0; centre < count; ++centre) {
    float distance = 0;
    for (int k = 0; k < size; ++k) {
      const float difference = points[X * size + k] - centres[centre * size + k];
      distance += difference * difference;
    }
    if (distance < least) out[X] = centre;
    least = min(least, distance);
  }
}

__global__ void search(const float* sorted, const float* wanted, int* out, int n) {
  const float key = wanted[X] * static_cast<float>(n);
  int low = 0;
  for (int high = n; high - low > 1;) {
    const int middle = (low + high) / 2;
    (sorted[middle] <= key ? low : high) = middle;
  }
  out[X] = low;
}

__global__ void gather(const float* in, const float* where, float* out, int n) {
  out[X] = in[static_cast<int>(where[X] * static_cast<float>(n - 1))];
}

__global__ void bitonic_sort(const float* in, float* out) {
  __shared__ float keys[512];
  const unsigned t = threadIdx.x;
  keys[t] = in[X];
  for (unsigned size = 2; size <= blockDim.x; size *= 2) {
    for (unsigned step = size / 2; step > 0; step /= 2) {
      __syncthreads();
      const unsigned other = t ^ step;
      if (other < t || (keys[t] > keys[other]) != ((t & size) == 0)) continue;
      const float own = keys[t];
      keys[t] = keys[other];
      keys[other] = own;
    }
  }
  __syncthreads();
  out[X] = keys[t];
}

template <int padding>
__global__ void tile_row_sums(const float* in, float* out) {
  __shared__ float rows[128][32 + padding];
  for (int k = 0; k < 32; ++k)
    rows[4 * k + threadIdx.x / 32][threadIdx.x % 32] =
        in[(blockIdx.x * 32 + k) * 128 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int pass = 0; pass < 4; ++pass) {
    for (int k = 0; k < 32; ++k) sum = sum * 0.5F + rows[threadIdx.x][k];
    __syncthreads();
  }
  out[X] = sum;
}
template __global__ void tile_row_sums<0>(const float*, float*);
template __global__ void tile_row_sums<1>(const float*, float*);

__global__ void dot_by_atomics(const float* a, const float* b, float* total) {
  atomicAdd(total, a[X] * b[X]);
}

__global__ void dot_by_blocks(const float* a, const float* b, float* total) {
  __shared__ float part[256];
  part[threadIdx.x] = a[X] * b[X];
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, part[0]);
}

__global__ void greatest(const int* in, int* most) { atomicMax(most, in[X]); }

__global__ void letters(const unsigned char* text, unsigned* counts) {
  const int letter = text[X] - 'a';
  if (letter >= 0 && letter < 26) atomicAdd(&counts[letter / 4], 1);
}

__global__ void cluster_sums(const int* cluster, const float* points, float* sums) {
  for (int k = 0; k < 4; ++k) atomicAdd(&sums[cluster[X] * 4 + k], points[X * 4 + k]);
}

__global__ void softmax_by_thread(const float* in, float* out, int n) {
  float most = -1e30F, sum = 0;
  for (int k = 0; k < n; ++k) most = max(most, in[X * n + k]);
  for (int k = 0; k < n; ++k) sum += expf(in[X * n + k] - most);
  for (int k = 0; k < n; ++k) out[X * n + k] = expf(in[X * n + k] - most) / sum;
}

__global__ void add_alone(const float* x, float* y, int n) {
  for (int i = static_cast<int>(threadIdx.x); i < n; i += blockDim.x) y[i] += x[i];
}

__global__ void shortest_paths(const int* in, int* out, int n, int k) {
  out[Y * n + X] = min(in[Y * n + X], in[Y * n + k] + in[k * n + X]);
}

__global__ void fourier(const float* in, float2* out, int n) {
  float2 sum{};
  for (int k = 0; k < n; ++k) {
    const float angle = 6.2831853F * static_cast<float>(X * k % n) / static_cast<float>(n);
    sum = {sum.x + in[k] * cosf(angle), sum.y - in[k] * sinf(angle)};
  }
  out[X] = sum;
}

__global__ void four_ways(float* out, int divisor, int n) {
  float x = static_cast<float>(threadIdx.x);
  const int way = X / divisor % 4;
  for (int i = 0; i < n && way == 0; ++i) x = x * 0.9F + 1;
  for (int i = 0; i < n && way == 1; ++i) x = x * 0.8F + 2;
  for (int i = 0; i < n && way == 2; ++i) x = x * 0.7F + 3;
  for (int i = 0; i < n && way == 3; ++i) x = x * 0.6F + 4;
  out[X] = x;
}

__global__ void product_of_doubles(const double* a, const double* b, double* c, int n) {
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += a[Y * n + k] * b[X * n + k];
  c[Y * n + X] = sum;
}

__global__ void product_by_wmma(const half* a, const half* b, float* c, int n) {
  using namespace nvcuda::wmma;
  const int row = X / 32 * 16, column = Y * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, &a[row * n + k], n);
    load_matrix_sync(right, &b[column * n + k], n);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(&c[row * n + column], sum, n, mem_row_major);
}
