// Measures on a real GPU what the scheduler assumes: what calls cost, which of them wait, and what
// overlaps. Each line is a median, in microseconds on the host's clock.
//
//     nvcc -O2 -std=c++17 -arch=native bench/streams/streams.cu -o streams && ./streams

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

namespace {

using Action = std::function<void()>;
constexpr std::size_t mebibyte = 1 << 20, most_bytes = 64 * mebibyte;

cudaStream_t streams[4], free_stream;
cudaEvent_t first_event, second_event;
char *pinned, *pageable, *device;
int sms;

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

/// One block leaves nearly all of the GPU free.
void small(cudaStream_t stream, double microseconds) {
  spin<<<1, 32, 0, stream>>>(static_cast<long long>(microseconds * 1980));
}

void full(cudaStream_t stream, double microseconds) {
  spin<<<2 * sms, 1024, 0, stream>>>(static_cast<long long>(microseconds * 1980));
}

void report(const std::string& what, const std::function<double()>& measure) {
  std::vector<double> times(15);
  for (double& time : times) time = measure();
  std::sort(times.begin(), times.end());
  std::printf("%-58s %10.2f\n", what.c_str(), times[times.size() / 2]);
  if (const cudaError_t error = cudaGetLastError()) {
    std::printf("%s\n", cudaGetErrorString(error));
    std::exit(1);
  }
}

double time_of(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

/// How long the calls take, each of `count`.
void cost(const std::string& what, int count, const Action& call, const Action& before = [] {}) {
  report(what, [&] {
    before();
    const double time = time_of([&] {
      for (int i = 0; i < count; ++i) call();
    });
    cudaDeviceSynchronize();
    return time / count;
  });
}

/// From the first call until the GPU is idle again.
void total(const std::string& what, const Action& calls) {
  cost(what, 1, [&] {
    calls();
    cudaDeviceSynchronize();
  });
}

cudaGraphExec_t captured(const Action& calls) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  calls();
  cudaStreamEndCapture(streams[0], &graph);
  cost("cudaGraphInstantiate", 1, [&] { cudaGraphInstantiate(&executable, graph); });
  return executable;
}

void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

void call_costs() {
  const cudaStream_t stream = streams[0];
  cost("a launch", 100, [&] { small(stream, 0); });
  cost("cudaMemcpyAsync", 100, [&] { copy(device, pinned, 4096, stream); });
  cost("cudaMemsetAsync", 100, [&] { cudaMemsetAsync(device, 0, 4096, stream); });
  cost("cudaEventRecord", 100, [&] { cudaEventRecord(first_event, stream); });
  cost("cudaStreamWaitEvent", 100, [&] { cudaStreamWaitEvent(streams[1], first_event); });
  cost("cudaLaunchHostFunc", 100, [&] { cudaLaunchHostFunc(stream, [](void*) {}, nullptr); });
  cost("cudaStreamSynchronize, idle", 100, [&] { cudaStreamSynchronize(stream); });
  cost("cudaDeviceSynchronize, idle", 100, [] { cudaDeviceSynchronize(); });
  std::vector<cudaStream_t> made;
  cost("cudaStreamCreate", 1, [&] { cudaStreamCreate(&made.emplace_back()); });
  for (const cudaStream_t each : made) cudaStreamDestroy(each);
  for (const std::size_t bytes : {std::size_t{4096}, 4 * mebibyte, most_bytes}) {
    const std::string size = ", " + std::to_string(bytes) + " bytes";
    std::vector<void*> held;
    cost("cudaMalloc" + size, 1, [&] { cudaMalloc(&held.emplace_back(), bytes); });
    cost("cudaFree" + size, 1, [&] { cudaFree(held.back()), held.pop_back(); });
    cost("cudaMallocHost" + size, 1, [&] { cudaMallocHost(&held.emplace_back(), bytes); });
    cost("cudaFreeHost" + size, 1, [&] { cudaFreeHost(held.back()), held.pop_back(); });
  }
}

void delays() {
  const cudaStream_t stream = streams[0];
  total("an empty kernel", [&] { small(stream, 0); });
  total("a kernel of 200", [&] { small(stream, 200); });
  total("a host function between two empty kernels", [&] {
    small(stream, 0);
    cudaLaunchHostFunc(stream, [](void*) {}, nullptr);
    small(stream, 0);
  });
  for (const int length : {0, 200}) {
    report("events around a kernel of " + std::to_string(length), [&] {
      cudaEventRecord(first_event, stream);
      small(stream, length);
      cudaEventRecord(second_event, stream);
      cudaEventSynchronize(second_event);
      float milliseconds;
      cudaEventElapsedTime(&milliseconds, first_event, second_event);
      return 1000 * milliseconds;
    });
  }
  for (const int count : {1, 10, 100}) {
    for (const int length : {0, 10}) {
      const std::string what = std::to_string(count) + " kernels of " + std::to_string(length);
      const auto chain = [&] {
        for (int i = 0; i < count; ++i) small(stream, length);
      };
      total(what, chain);
      const cudaGraphExec_t graph = captured(chain);
      cost("cudaGraphLaunch of " + what, 1, [&] { cudaGraphLaunch(graph, stream); });
      total(what + " as a graph", [&] { cudaGraphLaunch(graph, stream); });
    }
  }
  report("launches before one waits", [&] {
    small(stream, 30'000);
    int count = 0;
    while (count < 100'000 && time_of([&] { small(stream, 0); }) < 2000) ++count;
    cudaDeviceSynchronize();
    return count;
  });
}

void waits() {
  const auto after_kernel = [](const std::string& what, const Action& call) {
    cost("after a kernel of 5000: " + what, 1, call, [] { small(nullptr, 5000); });
  };
  for (const std::size_t kibibytes : {4, 64, 128, 512, 1024, 2048, 4096, 16384}) {
    const std::size_t bytes = kibibytes * 1024;
    const std::string size = std::to_string(kibibytes) + " KiB";
    after_kernel("async, pageable, in, " + size, [&] { copy(device, pageable, bytes, nullptr); });
    after_kernel("cudaMemcpy, pageable, in, " + size,
                 [&] { cudaMemcpy(device, pageable, bytes, cudaMemcpyDefault); });
  }
  after_kernel("async, pageable, out", [] { copy(pageable, device, 4096, nullptr); });
  after_kernel("async, pinned, out", [] { copy(pinned, device, 4096, nullptr); });
  after_kernel("async, host to host", [] { copy(pinned, pinned + 4096, 4096, nullptr); });
  after_kernel("cudaMemcpy, pinned", [] { cudaMemcpy(device, pinned, 4096, cudaMemcpyDefault); });
  after_kernel("cudaMemcpy in the device",
               [] { cudaMemcpy(device, device + 4096, 4096, cudaMemcpyDefault); });
  after_kernel("cudaMemset", [] { cudaMemset(device, 0, 4096); });
  std::vector<void*> held;
  after_kernel("cudaMalloc", [&] { cudaMalloc(&held.emplace_back(), 4 * mebibyte); });
  after_kernel("cudaFree", [&] { cudaFree(held.back()), held.pop_back(); });
  after_kernel("cudaMallocHost", [&] { cudaMallocHost(&held.emplace_back(), 4 * mebibyte); });
  after_kernel("cudaFreeHost", [&] { cudaFreeHost(held.back()), held.pop_back(); });
}

void overlaps() {
  const cudaStream_t a = streams[0], b = streams[1];
  total("two small kernels in two streams", [&] { small(a, 200), small(b, 200); });
  total("two full kernels in two streams", [&] { full(a, 200), full(b, 200); });
  total("the default stream between", [&] { small(a, 200), small(nullptr, 200), small(b, 200); });
  total("a non-blocking stream beside it", [&] { small(nullptr, 200), small(free_stream, 200); });
  const auto diamond = [&] {
    small(a, 200);
    cudaEventRecord(first_event, a);
    cudaStreamWaitEvent(b, first_event);
    small(a, 200), small(b, 200);
    cudaEventRecord(second_event, b);
    cudaStreamWaitEvent(a, second_event);
    small(a, 200);
  };
  total("a diamond with events", diamond);
  const cudaGraphExec_t graph = captured(diamond);
  total("a diamond as a graph", [&] { cudaGraphLaunch(graph, a); });

  constexpr std::size_t chunk = most_bytes / 4;
  total("two copies in",
        [&] { copy(device, pinned, chunk, a), copy(device + chunk, pinned, chunk, b); });
  total("a copy in and a copy out",
        [&] { copy(device, pinned, chunk, a), copy(pinned + chunk, device + chunk, chunk, b); });
  for (char* const host : {pinned, pageable}) {
    const std::string kind = host == pinned ? "pinned" : "pageable";
    total("16 MiB in, " + kind, [&] { copy(device, host, chunk, a); });
    total("16 MiB out, " + kind, [&] { copy(host, device, chunk, a); });
    for (const int count : {1, 4}) {
      total("4 chunks with kernels of 400, " + kind + ", streams: " + std::to_string(count), [&] {
        for (int i = 0; i < 4; ++i) {
          copy(device + i * chunk, host + i * chunk, chunk, streams[i % count]);
          full(streams[i % count], 400);
          copy(host + i * chunk, device + i * chunk, chunk, streams[i % count]);
        }
      });
    }
  }
}

}  // namespace

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  std::printf("%s\n", properties.name);
  sms = properties.multiProcessorCount;
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  cudaStreamCreateWithFlags(&free_stream, cudaStreamNonBlocking);
  cudaEventCreate(&first_event);
  cudaEventCreate(&second_event);
  std::vector<char> ordinary(most_bytes, 1);
  pageable = ordinary.data();
  cudaMallocHost(&pinned, most_bytes);
  cudaMalloc(&device, most_bytes);
  full(nullptr, 200'000);
  cudaDeviceSynchronize();
  call_costs();
  delays();
  waits();
  overlaps();
}
