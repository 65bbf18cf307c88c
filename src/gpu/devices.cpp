#include "gpu/devices.h"

#include <cuda_gl_interop.h>
#include <fmt/format.h>

#include "gpu/owners.h"
#include "kernels/paint.h"
#include "raster/painter.h"

namespace dim3viz {
namespace {

Device describe(int ordinal) {
  cudaDeviceProp p{};
  check_cuda(cudaGetDeviceProperties(&p, ordinal), "cudaGetDeviceProperties");
  return {.ordinal = ordinal,
          .name = p.name,
          .capability = p.major * 10 + p.minor,
          .multiprocessors = p.multiProcessorCount,
          .memory = p.totalGlobalMem,
          .max_grid = {p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]},
          .max_block = {p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2]},
          .threads_per_block = p.maxThreadsPerBlock,
          .regs_per_block = p.regsPerBlock,
          .shared_per_block = p.sharedMemPerBlock,
          .shared_with_opt_in = p.sharedMemPerBlockOptin};
}

}  // namespace

std::vector<Device> list_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) throw DeviceFailure("no NVIDIA driver is installed");
    throw DeviceFailure(fmt::format(
        "the NVIDIA driver supports CUDA {}, but this build needs {}; update the driver",
        driver / 1000, CUDART_VERSION / 1000));
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
    throw DeviceFailure("no NVIDIA GPU was found");
  check_cuda(status, "cudaGetDeviceCount");
  std::vector<Device> devices;
  devices.reserve(static_cast<std::size_t>(count));
  for (int ordinal = 0; ordinal < count; ++ordinal) devices.push_back(describe(ordinal));
  return devices;
}

void use_device(const Device& device) {
  check_cuda(cudaSetDevice(device.ordinal), "cudaSetDevice");
  const cudaError_t status = probe_kernels();
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    throw DeviceFailure(fmt::format(
        "this build has no code for the {} (sm_{}); build with a CUDA toolkit that supports it",
        device.name, device.capability));
  }
  check_cuda(status, "loading the kernels");
}

Device device_of_gl_context() {
  unsigned count = 0;
  int ordinal = 0;
  check_cuda(cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll), "cudaGLGetDevices");
  if (count == 0) throw DeviceFailure("OpenGL runs on a GPU that CUDA does not know");
  return describe(ordinal);
}

}  // namespace dim3viz
