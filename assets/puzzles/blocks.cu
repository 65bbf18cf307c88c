// Add two vectors of 21 elements. There are 3 blocks of 8
// threads, and each thread takes one element.

__global__ void add(const float* a, const float* b,
                    float* c, int n) {
  // Answer
  //> int i = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // End
  if (i < n) c[i] = a[i] + b[i];
}

void launch(const float* a, const float* b, float* c) {
  // --arg a=21:iota b=21:mod5 c=21
  add<<<3, 8>>>(a, b, c, 21);
}
