// Count how many of the 100 values are 0, how many are 1,
// and so on up to 6. The bins start as zeros.

__global__ void count(const int* values, int* bins,
                      int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Answer
  //> if (i < n) bins[values[i]] += 1;
  if (i < n) atomicAdd(&bins[values[i]], 1);
  // End
}

void launch(const int* values, int* bins) {
  // --arg values=100:mod7 bins=7:zeros
  count<<<2, 64>>>(values, bins, 100);
}
