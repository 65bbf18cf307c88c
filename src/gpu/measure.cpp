#include "gpu/measure.h"

#include <fmt/format.h>
#include <algorithm>
#include <mutex>
#include "base/numbers.h"
#include "gpu/owners.h"
#include "kernels/occupy.h"
#include "launch/correction.h"
#include "launch/occupancy.h"

namespace dim3viz {
namespace {

constexpr std::size_t most_blocks = 50000;

/// A kernel's registers are fixed when it is compiled. So where they are the limit, ours asks for
/// just enough shared memory to let in as many blocks.
Launch stand_in(Launch launch, const Arch& arch, unsigned blocks_per_sm) {
  launch.regs = 0;
  launch.opt_in = true;
  while (occupancy(launch, arch)->blocks_per_sm > blocks_per_sm) launch.shared += 128;
  return launch;
}

/// Counts time from the first start. SMs' numbers may have gaps, so there can be more columns than
/// SMs.
void normalise(Timeline& timeline) {
  const std::uint64_t first = std::ranges::min(timeline.runs, {}, &BlockRun::start).start;
  for (BlockRun& run : timeline.runs) {
    run.start -= first;
    run.end -= first;
    timeline.sms = std::max(timeline.sms, run.sm + 1);
  }
}

}  // namespace

GpuModel model_of(const Device& device) {
  return {device.name, static_cast<unsigned>(device.multiprocessors), arch_for(device.capability)};
}

Timeline measure_launch(const Device& device, const Launch& launch) {
  const GpuModel gpu = model_of(device);
  const auto held = occupancy(launch, gpu.arch);
  if (!is_legal(launch, gpu.arch) || !held || held->blocks_per_sm == 0)
    throw std::runtime_error("the GPU that is present does not accept this launch");
  if (launch.blocks() > most_blocks)
    throw std::runtime_error(fmt::format("the limit is {} blocks", grouped(most_blocks)));

  // The kernel's attributes are shared, and two runs at once would share the SMs.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  use_device(device);
  const Launch actual = stand_in(launch, gpu.arch, held->blocks_per_sm);
  int resident = 0;
  check_cuda(occupy_blocks_per_sm(actual, &resident), "preparing the kernel");
  if (std::cmp_not_equal(resident, held->blocks_per_sm))
    throw std::runtime_error(
        "this GPU has too little shared memory to imitate a kernel with so many registers");

  // Long beside the clock's tick, and in all short beside a display's watchdog.
  const auto waves =
      static_cast<std::uint64_t>(Waves{launch.blocks(), gpu.sms, held->blocks_per_sm}.count());
  Timeline timeline{.gpu = gpu.name,
                    .sms = gpu.sms,
                    .work = std::min<std::uint64_t>(100000, 20000000 / waves),
                    .padded = actual.shared != launch.shared,
                    .runs = std::vector<BlockRun>(static_cast<std::size_t>(launch.blocks()))};
  const std::size_t bytes = timeline.runs.size() * sizeof(BlockRun);
  const DeviceMemory runs = allocate(bytes);
  Stream stream;
  check_cuda(cudaStreamCreateWithFlags(stream.out(), cudaStreamNonBlocking), "cudaStreamCreate");
  // The first run pays for loading the kernel.
  for (const std::uint64_t work : {std::uint64_t{0}, timeline.work})
    check_cuda(launch_occupy(actual, work, static_cast<BlockRun*>(runs.get()), stream.get()),
               "launching the kernel");
  check_cuda(cudaMemcpyAsync(timeline.runs.data(), runs.get(), bytes, cudaMemcpyDeviceToHost,
                             stream.get()),
             "cudaMemcpyAsync");
  check_cuda(cudaStreamSynchronize(stream.get()), "measuring");
  normalise(timeline);
  return timeline;
}

std::uint64_t allocated_pitch(const Device& device, std::uint64_t row_bytes) {
  constexpr std::uint64_t longest_row = 1U << 28U;
  if (row_bytes > longest_row) throw std::runtime_error("the row is too long to try");
  use_device(device);
  DeviceMemory memory;
  std::size_t pitch = 0;
  check_cuda(cudaMallocPitch(memory.out(), &pitch, row_bytes, 2), "cudaMallocPitch");
  return pitch;
}

}  // namespace dim3viz
