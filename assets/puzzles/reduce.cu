// Each block adds up its 64 elements, and writes the sum
// to sums[blockIdx.x]. Move at most 36 sectors, and have
// no bank conflict.

#define BLOCK 64

__global__ void block_sums(const float* in, float* sums) {
  __shared__ float s[BLOCK];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * BLOCK + t];
  // Answer
  //> // Leave the sum of all of s in s[0].
  __syncthreads();
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) s[t] += s[t + half];
    __syncthreads();
  }
  // End
  if (t == 0) sums[blockIdx.x] = s[0];
}

void launch(const float* in, float* sums) {
  // --arg in=256:mod11 sums=4
  block_sums<<<4, BLOCK>>>(in, sums);
}
