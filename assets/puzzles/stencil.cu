// Each output is the sum of an element and its two
// neighbours, with 0 past either end. Use shared memory,
// so that the kernel moves at most 38 sectors.

#define BLOCK 32

__global__ void sum3(const float* in, float* out, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
  // Answer
  //> // __shared__ float s[BLOCK + 2];
  //> float left = i > 0 ? in[i - 1] : 0;
  //> float right = i + 1 < n ? in[i + 1] : 0;
  //> out[i] = left + in[i] + right;
  __shared__ float s[BLOCK + 2];
  s[t + 1] = in[i];
  if (t == 0) s[0] = i > 0 ? in[i - 1] : 0;
  if (t == BLOCK - 1) s[t + 2] = i + 1 < n ? in[i + 1] : 0;
  __syncthreads();
  out[i] = s[t] + s[t + 1] + s[t + 2];
  // End
}

void launch(const float* in, float* out) {
  // --arg in=128:mod11 out=128
  sum3<<<4, BLOCK>>>(in, out, 128);
}
