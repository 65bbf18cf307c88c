// Square 200 elements with only 64 threads. Neighbouring
// threads must take neighbouring elements, so that the
// kernel moves at most 75 sectors.

__global__ void square(const float* in, float* out,
                       int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  // Answer
  //> if (first < n) out[first] = in[first] * in[first];
  int threads = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += threads)
    out[i] = in[i] * in[i];
  // End
}

void launch(const float* in, float* out) {
  // --arg in=200:iota out=200
  square<<<2, 32>>>(in, out, 200);
}
