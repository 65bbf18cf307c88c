// A launch of each kind that a replay has to get right. version1.recording was made from this file
// with `dim3viz run launches.cu --record version1.recording`.

#include <cstdio>

// NOLINTBEGIN(bugprone-*): it is written as users write CUDA.

__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void add(float* out, const float* in, const float* extra) {
  out[threadIdx.x] += in[threadIdx.x] + (extra != nullptr ? extra[threadIdx.x] : 0);
}

__global__ void number_rows(int* rows, size_t pitch, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) ((int*)((char*)rows + y * pitch))[x] = 100 * y + x;
}

__constant__ int weights[4];
__device__ int bias = 7;

__global__ void weigh(int* out) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = weights[threadIdx.x % 4];
  __syncthreads();
  out[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] + bias;
}

__global__ void gather(int* out, int* const* tables) { out[blockIdx.x] = *tables[blockIdx.x]; }

__global__ void sample(float* out, cudaTextureObject_t image) {
  out[threadIdx.y * 8 + threadIdx.x] = tex2D<float>(image, threadIdx.x, threadIdx.y);
}

__global__ void ball(float* field, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
      z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < width && y < height && z < depth)
    field[(z * height + y) * width + x] =
        60 - (x - 8) * (x - 8) - (y - 6) * (y - 6) - (z - 5) * (z - 5);
}

struct Shape {
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};

__global__ void make_shapes(Shape** shapes) { shapes[threadIdx.x] = new Square(threadIdx.x + 2); }
__global__ void measure(int* out, Shape** shapes) {
  out[threadIdx.x] = shapes[threadIdx.x]->area();
}

int main() {
  float host[100], *d_x, *d_y;
  for (int i = 0; i < 100; ++i) host[i] = i;
  cudaMalloc(&d_x, sizeof host);
  cudaMalloc(&d_y, sizeof host);
  cudaMemcpy(d_x, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemset(d_y, 0, sizeof host);
  saxpy<<<4, 32>>>(100, 2.5f, d_x, d_y);
  saxpy<<<4, 32>>>(100, -1, d_x, d_y);
  add<<<1, 8>>>(d_y + 10, d_y + 50, nullptr);

  int* d_rows;
  size_t pitch;
  cudaMallocPitch(&d_rows, &pitch, 20 * sizeof(int), 12);
  number_rows<<<dim3(2, 3), dim3(16, 4)>>>(d_rows, pitch, 20, 12);

  const int four[] = {10, 20, 30, 40}, zero = 0;
  int* d_out;
  cudaMalloc(&d_out, 4 * sizeof(int));
  cudaMemcpyToSymbol(weights, four, sizeof four);
  cudaMemcpyToSymbol(bias, &zero, sizeof zero);
  weigh<<<1, 4, 4 * sizeof(int)>>>(d_out);

  int *tables[3], **d_tables;
  for (int i = 0; i < 3; ++i) {
    cudaMalloc(&tables[i], sizeof(int));
    cudaMemcpy(tables[i], &four[3 - i], sizeof(int), cudaMemcpyHostToDevice);
  }
  cudaMalloc(&d_tables, sizeof tables);
  cudaMemcpy(d_tables, tables, sizeof tables, cudaMemcpyHostToDevice);
  gather<<<1, 1>>>(d_out, d_tables);

  cudaArray_t texels;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&texels, &format, 8, 4);
  cudaMemcpy2DToArray(texels, 0, 0, host, 8 * sizeof(float), 8 * sizeof(float), 4,
                      cudaMemcpyHostToDevice);
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = texels;
  const cudaTextureDesc plain = {};
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &plain, nullptr);
  sample<<<1, dim3(8, 4)>>>(d_x, image);

  float* field;
  cudaMallocManaged(&field, 16 * 12 * 10 * sizeof(float));
  ball<<<dim3(4, 3, 3), dim3(4, 4, 4)>>>(field, 16, 12, 10);

  Shape** d_shapes;
  cudaMalloc(&d_shapes, 4 * sizeof(Shape*));
  make_shapes<<<1, 4>>>(d_shapes);
  measure<<<1, 4>>>(d_out, d_shapes);
  cudaDeviceSynchronize();
  printf("%g\n", field[0]);

  // These are mistakes: a block that is too large, memory that nothing has set, and an overrun.
  saxpy<<<1, 2000>>>(100, 1, d_x, d_y);
  float* d_unset;
  cudaMalloc(&d_unset, sizeof host);
  saxpy<<<4, 32>>>(100, 1, d_unset, d_y);
  saxpy<<<4, 32>>>(101, 1, d_x, d_y);
  cudaDeviceSynchronize();
}

// NOLINTEND(bugprone-*)
