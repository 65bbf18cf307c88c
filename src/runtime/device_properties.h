#pragma once

// What a program learns when it asks about the GPU that is modelled.

#include <cuda_runtime_api.h>

#include <map>

#include "launch/gpu_model.h"

namespace dim3viz::runtime {

/// Features that dim3viz lacks are described as unsupported.
struct DeviceProperties {
  explicit DeviceProperties(const GpuModel& gpu);

  cudaDeviceProp fields{};
  std::map<cudaDeviceAttr, int> attributes;  ///< It leaves out some of those that are 0.

 private:
  template <class Field, class Value>
  void set(cudaDeviceAttr attribute, Field& field, Value value) {
    field = static_cast<Field>(value);
    attributes[attribute] = static_cast<int>(value);
  }

  void describe_limits(const GpuModel& gpu);
  void describe_speeds(const GpuModel& gpu);
  void describe_images();
  void describe_features(const Arch& arch);
};

}  // namespace dim3viz::runtime
