// The comparisons that courses make with events. Each prints its name and two times, of which the
// first is the longer one on a GPU.

#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int count = 1 << 20, chunks = 4;
constexpr std::size_t bytes = count * sizeof(float);

__global__ void gather(const float* in, float* out, int stride) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * stride % count + i * stride / count];
}

__global__ void mark(float* out) { *out = 1; }

cudaEvent_t start, stop;
cudaStream_t streams[chunks];
float *d_in, *d_out, *h_pinned;

template <class Action>
float timed(const Action& action) {
  cudaEventRecord(start);
  action();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  return milliseconds;
}

template <class Slow, class Quick>
void compare(const char* name, const Slow& slow, const Quick& quick) {
  const float first = timed(slow);
  printf("%s %f %f\n", name, first, timed(quick));
}

void pipeline(int stream_count) {
  constexpr int part = count / chunks;
  for (int i = 0; i < chunks; ++i) {
    cudaStream_t stream = streams[i % stream_count];
    const std::ptrdiff_t first = std::ptrdiff_t{i} * part;
    cudaMemcpyAsync(d_in + first, h_pinned + first, bytes / chunks, cudaMemcpyDefault, stream);
    gather<<<1, 256, 0, stream>>>(d_in + first, d_out + first, 1);
    cudaMemcpyAsync(h_pinned + first, d_out + first, bytes / chunks, cudaMemcpyDefault, stream);
  }
}

void comparisons() {
  std::vector<float> h_plain(count);
  compare(
      "pinning", [&] { cudaMemcpy(d_in, h_plain.data(), bytes, cudaMemcpyDefault); },
      [] { cudaMemcpy(d_in, h_pinned, bytes, cudaMemcpyDefault); });
  const auto gathers = [](int stride, int times) {
    return [=] {
      for (int i = 0; i < times; ++i) gather<<<count / 256, 256>>>(d_in, d_out, stride);
    };
  };
  compare("coalescing", gathers(32, 1), gathers(1, 1));
  compare("repeats", gathers(32, 8), gathers(32, 2));
  compare("streams", [] { pipeline(1); }, [] { pipeline(chunks); });

  const auto marks = [] {
    for (int i = 0; i < 20; ++i) mark<<<1, 1, 0, streams[0]>>>(d_out);
  };
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  marks();
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&executable, graph);
  compare("graphs", marks, [&] { cudaGraphLaunch(executable, streams[0]); });
}

void host_code() {
  const auto until = std::chrono::steady_clock::now();  // chrono
  compare(
      "host", [&] { std::this_thread::sleep_until(until + std::chrono::milliseconds(200)); },
      [] {
        cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr);
        mark<<<1, 1>>>(d_out);
      });
}

void races_and_crash() {
  mark<<<1, 1, 0, streams[0]>>>(d_out);
  cudaMemcpyAsync(h_pinned, d_out, sizeof(float), cudaMemcpyDefault, streams[1]);
  printf("%f\n", *h_pinned);
  cudaEventRecord(stop, streams[0]);
  std::raise(SIGKILL);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMallocHost(&h_pinned, bytes);
  const std::string what = argv[1];
  if (what == "comparisons") comparisons();
  if (what == "host") host_code();
  if (what == "crash") races_and_crash();
  cudaFree(d_in);
  cudaFree(d_out);
  cudaFreeHost(h_pinned);
}
