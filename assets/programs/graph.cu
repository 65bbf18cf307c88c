// Five short kernels are launched one by one, and
// then all at once as a graph.

__global__ void fill(float* a) {
  a[threadIdx.x] = threadIdx.x;
}
__global__ void square(const float* a, float* b) {
  b[threadIdx.x] = a[threadIdx.x] * a[threadIdx.x];
}
__global__ void negate(const float* a, float* c) {
  c[threadIdx.x] = -a[threadIdx.x];
}
__global__ void merge(float* b, const float* c) {
  b[threadIdx.x] += c[threadIdx.x];
}
__global__ void finish(float* b) {
  b[threadIdx.x] /= 2;
}

struct Job {
  float *a, *b, *c;
  cudaStream_t first, second;
  cudaEvent_t filled, negated;
};

void submit(const Job& j) {
  fill<<<1, 256, 0, j.first>>>(j.a);
  cudaEventRecord(j.filled, j.first);
  cudaStreamWaitEvent(j.second, j.filled);
  square<<<1, 256, 0, j.first>>>(j.a, j.b);
  negate<<<1, 256, 0, j.second>>>(j.a, j.c);
  cudaEventRecord(j.negated, j.second);
  cudaStreamWaitEvent(j.first, j.negated);
  merge<<<1, 256, 0, j.first>>>(j.b, j.c);
  finish<<<1, 256, 0, j.first>>>(j.b);
}

int main() {
  Job j;
  cudaMalloc(&j.a, 256 * sizeof(float));
  cudaMalloc(&j.b, 256 * sizeof(float));
  cudaMalloc(&j.c, 256 * sizeof(float));
  cudaStreamCreate(&j.first);
  cudaStreamCreate(&j.second);
  cudaEventCreate(&j.filled);
  cudaEventCreate(&j.negated);

  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(j.first,
                         cudaStreamCaptureModeGlobal);
  submit(j);  // Nothing runs yet.
  cudaStreamEndCapture(j.first, &graph);
  cudaGraphInstantiate(&ready, graph);

  submit(j);
  cudaDeviceSynchronize();
  cudaGraphLaunch(ready, j.first);
  cudaDeviceSynchronize();

  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  cudaFree(j.a);
  cudaFree(j.b);
  cudaFree(j.c);
  return 0;
}
