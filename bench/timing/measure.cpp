#include "bench/timing/measure.h"

#include <algorithm>
#include <cstring>

#include "gpu/owners.h"

namespace dim3viz {
namespace {

constexpr std::size_t runs = 7;

/// A long memset goes first, so that the GPU never waits for the host's calls.
double between_events(const std::function<void()>& work) {
  constexpr std::size_t delay_bytes = std::size_t{1} << 30U;
  static const DeviceMemory delay = allocate(delay_bytes);
  std::array<Event, runs + 1> events;
  for (Event& event : events) check_cuda(cudaEventCreate(event.out()), "cudaEventCreate");
  work();
  check_cuda(cudaMemsetAsync(delay.get(), 0, delay_bytes), "cudaMemsetAsync");
  for (const Event& event : events) {
    work();
    check_cuda(cudaEventRecord(event.get()), "cudaEventRecord");
  }
  check_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  std::array<float, runs> times{};
  for (std::size_t i = 0; i < runs; ++i)
    check_cuda(cudaEventElapsedTime(&times[i], events[i].get(), events[i + 1].get()), "the timer");
  std::ranges::sort(times);
  return 1000.0 * times[runs / 2];
}

double median_time(const std::function<void()>& work) {
  static const double empty = between_events([] {});
  return between_events(work) - empty;
}

cudaLibrary_t library_of(const Compiled& code) {
  static std::map<const Compiled*, cudaLibrary_t> libraries;
  cudaLibrary_t& library = libraries[&code];
  if (library == nullptr) {
    check_cuda(
        cudaLibraryLoadData(&library, code.text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
  }
  return library;
}

}  // namespace

double measure_launch(const Compiled& code, const Plan& plan) {
  Progress progress;
  DeviceState state = load_arguments(plan, progress);
  std::map<unsigned, DeviceMemory> buffers;
  for (const Buffer& buffer : state.buffers) {
    if (buffer.input.kind == ptx::Input::variable) continue;
    const std::span bytes = state.device.memory.bytes(buffer.region);
    void* place = (buffers[buffer.region] = allocate(bytes.size())).get();
    check_cuda(cudaMemcpy(place, bytes.data(), bytes.size(), cudaMemcpyHostToDevice), "cudaMemcpy");
  }
  std::vector<void*> arguments;
  for (const sim::Span& span : plan.program->kernels.at(0).parameters)
    arguments.push_back(&state.parameters[span.offset]);
  for (const Pointer& pointer : state.pointers) {
    const std::byte* address =
        static_cast<std::byte*>(buffers.at(pointer.region).get()) + pointer.start;
    std::memcpy(static_cast<std::byte*>(arguments.at(pointer.input.index)) + pointer.input.offset,
                static_cast<const void*>(&address), sizeof address);
  }

  cudaKernel_t kernel = nullptr;
  check_cuda(cudaLibraryGetKernel(&kernel, library_of(code), plan.kernel->symbol.c_str()),
             "cudaLibraryGetKernel");
  const Launch& launch = plan.options.launch;
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(launch.shared)),
             "cudaFuncSetAttribute");
  return median_time([&] {
    check_cuda(cudaLaunchKernel(kernel, {launch.grid.x, launch.grid.y, launch.grid.z},
                                {launch.block.x, launch.block.y, launch.block.z}, arguments.data(),
                                launch.shared, nullptr),
               "cudaLaunchKernel");
  });
}

double measure_copy(timed::Direction direction, std::uint64_t bytes, bool pageable) {
  const DeviceMemory device = allocate(bytes), second = allocate(bytes);
  std::vector<char> plain(bytes, 1);
  PinnedMemory pinned;
  check_cuda(cudaMallocHost(pinned.out(), bytes), "cudaMallocHost");
  void* other = direction == timed::Direction::within_device ? second.get()
                : pageable                                   ? plain.data()
                                                             : pinned.get();
  const bool to_device = direction == timed::Direction::to_device;
  return median_time([&] {
    check_cuda(cudaMemcpyAsync(to_device ? device.get() : other, to_device ? other : device.get(),
                               bytes, cudaMemcpyDefault),
               "cudaMemcpyAsync");
  });
}

double measure_memset(std::uint64_t bytes) {
  const DeviceMemory device = allocate(bytes);
  return median_time(
      [&] { check_cuda(cudaMemsetAsync(device.get(), 0, bytes), "cudaMemsetAsync"); });
}

}  // namespace dim3viz
