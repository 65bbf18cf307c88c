// Add 10 to each element of in. The block has 16 threads,
// but there are only 10 elements, so some threads must do
// nothing.

__global__ void add_ten(const float* in, float* out,
                        int n) {
  int i = threadIdx.x;
  // Answer
  //> out[i] = in[i] + 10;
  if (i < n) out[i] = in[i] + 10;
  // End
}

void launch(const float* in, float* out) {
  // --arg in=10:iota out=10
  add_ten<<<1, 16>>>(in, out, 10);
}
