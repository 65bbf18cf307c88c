// Kernels that launch kernels. A mistake's line ends in its kernel's name.

__global__ void add_offset(int* row, int n, int offset) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) row[i] += offset + i;
}

// Each thread prepares a row, and launches as many threads as it is long.
__global__ void rows(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, n = 5 + 7 * i;
  for (int k = 0; k < n; ++k) out[64 * i + k] = 1000;
  add_offset<<<(n + 15) / 16, 16>>>(out + 64 * i, n, i);  // rows
}

struct Range {
  int* data;
  short first, last;
};

__global__ void quicksort(Range range) {
  int* data = range.data;
  int low = range.first, high = range.last;
  const int pivot = data[(low + high) / 2];
  while (low <= high) {
    while (data[low] < pivot) ++low;
    while (data[high] > pivot) --high;
    if (low > high) break;
    const int kept = data[low];
    data[low++] = data[high];
    data[high--] = kept;
  }
  for (const Range part : {Range{data, range.first, short(high)}, {data, short(low), range.last}}) {
    if (part.first >= part.last) continue;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    quicksort<<<1, 1, 0, stream>>>(part);
    cudaStreamDestroy(stream);
  }
}

__global__ void sum_tile(const int* in, int* out) {
  extern __shared__ int tile[];
  __shared__ int total;
  tile[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, tile[blockDim.x - 1 - threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

// The block's writes are ordered before its first child, and that before its second.
__global__ void in_order(int* data, int* partial, int* out) {
  data[threadIdx.x] = 3 * threadIdx.x;
  __syncthreads();
  if (threadIdx.x != 0) return;
  sum_tile<<<4, 32, 32 * sizeof(int)>>>(data, partial);
  sum_tile<<<1, 4, 4 * sizeof(int)>>>(partial, out);
}

__global__ void append(int* log, int digit) { *log = *log * 10 + digit; }

__global__ void append_twice(int* log, int digit) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, digit + 1);
  *log = *log * 10 + digit;
}

// A tail launch waits for its whole parent, and for all that the parent's other launches lead to.
__global__ void tails(int* log, int* out) {
  if (blockIdx.x == 0) {
    append_twice<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 3);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 5);
    add_offset<<<1, 2, 0, cudaStreamTailLaunch>>>(out, 2, 10);
  } else {
    append_twice<<<1, 1, 0, cudaStreamFireAndForget>>>(log, 1);
  }
  out[blockIdx.x] = 100;
}

__global__ void events(int* log, int* out) {
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  append<<<1, 1, 0, first>>>(log, 1);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done, 0);
  append<<<1, 1, 0, second>>>(log, 2);
  cudaEventDestroy(done);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  int* scratch = nullptr;
  out[0] = cudaMalloc(&scratch, 16);
  *scratch = 7;
  out[1] = *scratch + cudaGetLastError();
  out[2] = cudaFree(scratch);
}

__global__ void illegal_child(int* out, int* errors, int blocks, int threads, int shared) {
  add_offset<<<blocks, threads, shared>>>(out, 1, 1);  // illegal_child
  errors[0] = cudaPeekAtLastError();
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) printf("%s\n", cudaGetErrorString(error));
  errors[1] = error;
  errors[2] = cudaGetLastError();
}

__global__ void descend(int* out, int depth, int deepest) {
  *out = depth;
  if (depth < deepest) descend<<<1, 1>>>(out, depth + 1, deepest);  // descend
}

__global__ void many_children(int* out, int n) {
  for (int i = 0; i < n; ++i) add_offset<<<1, 1>>>(out, 1, 1);  // many_children
}

__global__ void local_argument() {
  int own[4] = {};
  int* volatile address = own;
  add_offset<<<1, 4>>>(address, 4, 1);  // local_argument
}

__global__ void reads_too_soon(int* out) {
  add_offset<<<1, 1>>>(out, 1, 1);
  out[1] = out[0];  // reads_too_soon
}

__global__ void no_barrier(int* out) {
  out[threadIdx.x] = 1;  // no_barrier
  if (threadIdx.x == 63) add_offset<<<1, 64>>>(out, 64, 1);
}

__global__ void rival_children(int* log) { append<<<1, 1>>>(log, 1 + blockIdx.x); }

// The copy comes after the fill, since both are in the block's default stream.
__global__ void fill_and_copy(char* from, char* to, int bytes) {
  cudaMemsetAsync(from, 7, bytes, 0);
  cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, 0);  // fill_and_copy
}
