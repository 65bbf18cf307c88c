// From softmax to attention. Each thread takes one row.
#include <cmath>

#define D 4     // The numbers in a query, key or value.
#define TILE 4  // The keys in a tile.

using In = const float*;

// exp overflows from about 89 on.
__global__ void softmax_plain(In x, float* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += expf(x[row * n + j]);
  for (int j = 0; j < n; ++j)
    y[row * n + j] = expf(x[row * n + j]) / sum;
}

// Taking the largest away changes no ratio.
__global__ void softmax_safe(In x, float* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float top = -INFINITY, sum = 0;
  for (int j = 0; j < n; ++j)
    top = fmaxf(top, x[row * n + j]);
  for (int j = 0; j < n; ++j)
    sum += expf(x[row * n + j] - top);
  for (int j = 0; j < n; ++j)
    y[row * n + j] = expf(x[row * n + j] - top) / sum;
}

// The sum is scaled down whenever the largest grows.
__global__ void softmax_online(In x, float* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float top = -INFINITY, sum = 0;
  for (int j = 0; j < n; ++j) {
    float value = x[row * n + j];
    float next = fmaxf(top, value);
    sum = sum * expf(top - next) + expf(value - next);
    top = next;
  }
  for (int j = 0; j < n; ++j)
    y[row * n + j] = expf(x[row * n + j] - top) / sum;
}

__device__ float score(In query, In key) {
  float dot = 0;
  for (int d = 0; d < D; ++d) dot += query[d] * key[d];
  return dot / sqrtf(D);
}

// out = softmax(q k^T) v, with all n x n scores in s.
__global__ void attention_plain(In q, In k, In v, float* s,
                                float* out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float top = -INFINITY, sum = 0, mix[D] = {};
  for (int j = 0; j < n; ++j) {
    s[row * n + j] = score(q + row * D, k + j * D);
    top = fmaxf(top, s[row * n + j]);
  }
  for (int j = 0; j < n; ++j) {
    float weight = expf(s[row * n + j] - top);
    sum += weight;
    for (int d = 0; d < D; ++d)
      mix[d] += weight * v[j * D + d];
  }
  for (int d = 0; d < D; ++d)
    out[row * D + d] = mix[d] / sum;
}

// The same, with no score stored. TILE divides n.
__global__ void attention_tiled(In q, In k, In v,
                                float* out, int n) {
  __shared__ float ks[TILE][D], vs[TILE][D];
  int me = threadIdx.x, row = blockIdx.x * TILE + me;
  float top = -INFINITY, sum = 0, mix[D] = {}, query[D];
  for (int d = 0; d < D; ++d) query[d] = q[row * D + d];
  for (int start = 0; start < n; start += TILE) {
    for (int i = me; i < TILE * D; i += TILE) {
      ks[i / D][i % D] = k[start * D + i];
      vs[i / D][i % D] = v[start * D + i];
    }
    __syncthreads();
    for (int j = 0; j < TILE; ++j) {
      float value = score(query, ks[j]);
      float next = fmaxf(top, value);
      float shrink = expf(top - next);
      float weight = expf(value - next);
      sum = sum * shrink + weight;
      for (int d = 0; d < D; ++d)
        mix[d] = mix[d] * shrink + weight * vs[j][d];
      top = next;
    }
    __syncthreads();
  }
  for (int d = 0; d < D; ++d)
    out[row * D + d] = mix[d] / sum;
}

void launch(In x, In q, In k, In v, float* y, float* s,
            float* out) {
  // --arg x=[1,2,3,41,42,43,91,92,93] y=3x3
  softmax_plain<<<1, 3>>>(x, y, 3);
  // --arg x=[1,2,3,41,42,43,91,92,93] y=3x3
  softmax_safe<<<1, 3>>>(x, y, 3);
  // --arg x=[1,2,3,41,42,43,91,92,93] y=3x3
  softmax_online<<<1, 3>>>(x, y, 3);
  // --arg q=4x12 k=4x12 v=4x12 s=12x12 out=4x12
  attention_plain<<<3, TILE>>>(q, k, v, s, out, 12);
  // --arg q=4x12 k=4x12 v=4x12 out=4x12
  attention_tiled<<<3, TILE>>>(q, k, v, out, 12);
}
