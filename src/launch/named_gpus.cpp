#include "launch/named_gpus.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace dim3viz {
namespace {

struct NamedGpu {
  std::string_view name;
  unsigned sms = 0;
  int capability = 0;
  std::optional<Roof> roof;
};

constexpr auto gpu_table = std::to_array<NamedGpu>({
    {"H100", 132, 90, Roof{"H100 SXM", 3350, 67, 34, 134, 989}},
    {"H100 PCIe", 114, 90, Roof{"H100 PCIe", 2000, 51, 26, 102, 756}},
    {"H200", 132, 90, Roof{"H200 SXM", 4800, 67, 34, 134, 989}},
    {"B200", 148, 100},
    {"A100", 108, 80, Roof{"A100 40 GB", 1555, 19.5, 9.7, 78, 312}},
    {"V100", 80, 70, Roof{"V100 SXM2", 900, 15.7, 7.8, 31.4, 125}},
    {"P100", 56, 60, Roof{"P100 SXM2", 732, 10.6, 5.3, 21.2, 0}},
    {"T4", 40, 75, Roof{"T4", 320, 8.1, 0.254, 16.2, 65}},
    {"K80", 13, 37},
    {"RTX 5090", 170, 120, Roof{"RTX 5090", 1792, 104.8, 1.64, 104.8, 209.5}},
    {"RTX 4090", 128, 89, Roof{"RTX 4090", 1008, 82.6, 1.29, 82.6, 165.2}},
    {"RTX 4060", 24, 89},
    {"L4", 58, 89},
    {"RTX 3090", 82, 86, Roof{"RTX 3090", 936, 35.6, 0.556, 35.6, 71}},
    {"RTX 3060", 28, 86},
    {"RTX 2080 Ti", 68, 75, Roof{"RTX 2080 Ti", 616, 13.4, 0.42, 26.9, 53.8}},
    {"GTX 1080", 20, 61, Roof{"GTX 1080", 320, 8.87, 0.277, 0.139, 0}},
    {"Jetson Nano", 1, 53},
});

/// Matches whole words, since an RTX A1000 is no A100. The longest match wins: "H100 PCIe".
std::optional<Roof> roof_named(std::string name) {
  std::ranges::replace(name, '-', ' ');
  const NamedGpu* best = nullptr;
  for (const NamedGpu& gpu : gpu_table) {
    if ((" " + name + " ").find(" " + std::string(gpu.name) + " ") != std::string::npos &&
        (best == nullptr || gpu.name.size() > best->name.size()))
      best = &gpu;
  }
  return best != nullptr ? best->roof : std::nullopt;
}

}  // namespace

std::span<const GpuModel> named_gpus() {
  static const std::vector<GpuModel> all = [] {
    std::vector<GpuModel> list;
    list.reserve(gpu_table.size());
    for (const NamedGpu& gpu : gpu_table)
      list.push_back({std::string(gpu.name), gpu.sms, arch_for(gpu.capability)});
    return list;
  }();
  return all;
}

GpuModel typical_gpu(const Arch& arch) {
  const auto found = std::ranges::find(named_gpus(), arch, &GpuModel::arch);
  return found != named_gpus().end() ? *found
                                     : GpuModel{"An assumed " + arch.name() + " GPU", 16, arch};
}

Roof roof_for(const GpuModel& gpu) {
  if (const auto own = roof_named(gpu.name)) return *own;
  return roof_named(typical_gpu(gpu.arch).name).value_or(*gpu_table.front().roof);
}

}  // namespace dim3viz
