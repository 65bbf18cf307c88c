#include "workspace/present_gpu.h"

#include "gpu/measure.h"
#include "raster/painter.h"
#include "workspace/frame_child.h"
#include "workspace/kernel_timing.h"

namespace dim3viz {

std::optional<GpuModel> present_gpu() {
  try {
    return model_of(list_devices().front());
  } catch (const DeviceFailure&) {
    return std::nullopt;
  }
}

Hardware present_hardware() {
  return {.measure =
              [](const Launch& launch) { return measure_launch(list_devices().front(), launch); },
          .allocate =
              [](std::uint64_t row_bytes) {
                const Device device = list_devices().front();
                return AllocatedPitch{allocated_pitch(device, row_bytes), device.name};
              },
          .time_frames = time_frames_in_child,
          .time_kernel = time_kernels};
}

}  // namespace dim3viz
