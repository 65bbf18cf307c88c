// y = A x for a matrix that is mostly zeros, with one
// thread for each row.

// CSR: each row's entries follow the row before.
__global__ void spmv_csr(const int* starts,
                         const int* cols,
                         const float* values,
                         const float* x, float* y) {
  int row = threadIdx.x, end = starts[row + 1];
  float sum = 0;
  for (int k = starts[row]; k < end; ++k)
    sum += values[k] * x[cols[k]];
  y[row] = sum;
}

// ELL: all the first entries, then all the second.
__global__ void spmv_ell(const int* lengths,
                         const int* ell_cols,
                         const float* ell, const float* x,
                         float* y) {
  int row = threadIdx.x, rows = blockDim.x;
  int end = lengths[row] * rows;
  float sum = 0;
  for (int k = row; k < end; k += rows)
    sum += ell[k] * x[ell_cols[k]];
  y[row] = sum;
}

__global__ void csr_to_ell(const int* starts,
                           const int* cols,
                           const float* values,
                           int* lengths, int* ell_cols,
                           float* ell) {
  int row = threadIdx.x, first = starts[row];
  lengths[row] = starts[row + 1] - first;
  for (int j = 0; j < lengths[row]; ++j) {
    ell_cols[j * blockDim.x + row] = cols[first + j];
    ell[j * blockDim.x + row] = values[first + j];
  }
}

// The whole matrix, with its zeros.
__global__ void csr_to_dense(const int* starts,
                             const int* cols,
                             const float* values,
                             float* matrix) {
  int row = threadIdx.x, end = starts[row + 1];
  for (int k = starts[row]; k < end; ++k)
    matrix[row * blockDim.x + cols[k]] += values[k];
}

void launch(int* i, int* j, float* a, float* x, float* y) {
  // --arg starts=[0,3,4,8,10,13,14,18,20] x=8:iota
  // --arg cols=20:mod7 values=20:ones
  spmv_csr<<<1, 8>>>(i, j, a, x, y);
  // --arg lengths=8:mod5 ell_cols=8x4:mod7
  // --arg ell=8x4:ones x=8:iota
  spmv_ell<<<1, 8>>>(i, j, a, x, y);
  // --arg starts=[0,3,4,8,10,13,14,18,20] ell=8x4
  // --arg cols=20:mod7 values=20:ones ell_cols=8x4
  csr_to_ell<<<1, 8>>>(i, j, a, i + 9, j + 20, a + 20);
  // --arg starts=[0,3,4,8,10,13,14,18,20]
  // --arg cols=20:mod7 values=20:ones matrix=8x8:zeros
  csr_to_dense<<<1, 8>>>(i, j, a, y);
}
