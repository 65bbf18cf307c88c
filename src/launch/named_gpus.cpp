#include "launch/named_gpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/text.h"

namespace dim3viz {
namespace {

struct NamedGpu {
  std::string_view name;
  unsigned sms = 0;
  int capability = 0;
  MemorySystem memory;
  Roof roof;
  std::string_view also;  ///< Further words that the driver has in the name of this very variant.
};

// The first of each architecture is its typical GPU.
constexpr auto gpu_table = std::to_array<NamedGpu>({
    {"H100", 132, 90, {80, 5120, 50}, {"H100 SXM", 3350, 67, 34, 134, 989}, "80GB HBM3"},
    {"H100 PCIe", 114, 90, {80, 5120, 50}, {"H100 PCIe", 2000, 51, 26, 102, 756}},
    {"H200", 132, 90, {141, 6016, 60}, {"H200 SXM", 4800, 67, 34, 134, 989}},
    {"B200", 148, 100, {180, 8192, 126}, {"B200", 7700, 75, 37, 150, 2250}},
    {"A100", 108, 80, {40, 5120, 40}, {"A100 40 GB", 1555, 19.5, 9.7, 78, 312}, "SXM4 PCIE 40GB"},
    {"V100", 80, 70, {16, 4096, 6}, {"V100 SXM2", 900, 15.7, 7.8, 31.4, 125}, "SXM2 16GB 32GB"},
    {"P100", 56, 60, {16, 4096, 4}, {"P100 SXM2", 732, 10.6, 5.3, 21.2, 0}, "SXM2 16GB"},
    {"T4", 40, 75, {16, 256, 4}, {"T4", 320, 8.1, 0.254, 16.2, 65}},
    {"K80", 13, 37, {12, 384, 1.5}, {"K80 (one of its two GPUs)", 240.6, 4.11, 1.37, 0, 0}},
    {"RTX 5090", 170, 120, {32, 512, 96}, {"RTX 5090", 1792, 104.8, 1.64, 104.8, 209.5}},
    {"RTX 5070", 48, 120, {12, 192, 48}, {"RTX 5070", 672, 30.87, 0.48, 30.87, 61.7}},
    {"RTX 5070 Laptop", 36, 120, {8, 128, 32}, {"RTX 5070 Laptop", 384, 13.13, 0.21, 13.13, 26.3}},
    {"RTX 5060", 30, 120, {8, 128, 32}, {"RTX 5060", 448, 19.18, 0.3, 19.18, 38.4}},
    {"RTX 5060 Laptop", 26, 120, {8, 128, 32}, {"RTX 5060 Laptop", 384, 9.68, 0.15, 9.68, 19.4}},
    {"RTX 4090", 128, 89, {24, 384, 72}, {"RTX 4090", 1008, 82.6, 1.29, 82.6, 165.2}},
    {"RTX 4070", 46, 89, {12, 192, 36}, {"RTX 4070", 504.2, 29.15, 0.46, 29.15, 58.3}},
    {"RTX 4070 Laptop", 36, 89, {8, 128, 32}, {"RTX 4070 Laptop", 256, 15.62, 0.24, 15.62, 31.2}},
    {"RTX 4060", 24, 89, {8, 128, 24}, {"RTX 4060", 272, 15.11, 0.24, 15.11, 30.2}},
    {"RTX 4060 Laptop", 24, 89, {8, 128, 32}, {"RTX 4060 Laptop", 256, 11.61, 0.18, 11.61, 23.2}},
    {"RTX 4050 Laptop", 20, 89, {6, 96, 24}, {"RTX 4050 Laptop", 192, 8.99, 0.14, 8.99, 18}},
    {"L40S", 142, 89, {48, 384, 96}, {"L40S", 864, 91.61, 1.43, 91.61, 362}},
    {"L4", 58, 89, {24, 192, 48}, {"L4", 300, 30.29, 0.47, 30.29, 121}},
    {"RTX 3090", 82, 86, {24, 384, 6}, {"RTX 3090", 936, 35.6, 0.556, 35.6, 71}},
    {"RTX 3060", 28, 86, {12, 192, 2.25}, {"RTX 3060 12 GB", 360, 12.74, 0.2, 12.74, 25.5}},
    {"RTX 3060 Laptop", 30, 86, {6, 192, 3}, {"RTX 3060 Laptop", 336, 10.94, 0.17, 10.94, 21.9}},
    {"RTX 3050", 20, 86, {8, 128, 2}, {"RTX 3050 8 GB", 224, 9.1, 0.14, 9.1, 18.2}},
    {"RTX 3050 Laptop", 16, 86, {4, 128, 1.5}, {"RTX 3050 Laptop 4 GB", 192, 5.5, 0.086, 5.5, 11}},
    {"A10G", 80, 86, {24, 384, 6}, {"A10G", 600, 35, 0.547, 35, 70}},
    {"RTX 2080 Ti", 68, 75, {11, 352, 5.5}, {"RTX 2080 Ti", 616, 13.4, 0.42, 26.9, 53.8}},
    {"GTX 1650", 14, 75, {4, 128, 1}, {"GTX 1650 GDDR5", 128.1, 2.98, 0.093, 5.97, 0}},
    {"GTX 1080", 20, 61, {8, 256, 2}, {"GTX 1080", 320, 8.87, 0.277, 0.139, 0}},
    {"Jetson Orin Nano", 8, 87, {8, 128, 2}, {"Jetson Orin Nano 8 GB", 68.2, 1.28, 0.02, 2.56, 10}},
    {"Jetson Nano", 1, 53, {4, 64, 0.25}, {"Jetson Nano", 25.6, 0.236, 0.0074, 0.47, 0}},
});

bool holds_words(std::string_view text, std::string_view part) {
  return fmt::format(" {} ", text).find(fmt::format(" {} ", part)) != std::string::npos;
}

std::string without_hyphens(std::string name) {
  std::ranges::replace(name, '-', ' ');
  return name;
}

/// Matches whole words, since an RTX A1000 is no A100. The longest match wins: "H100 PCIe".
const NamedGpu* model_in(const std::string& name) {
  const NamedGpu* best = nullptr;
  for (const NamedGpu& gpu : gpu_table) {
    if (holds_words(without_hyphens(name), gpu.name) &&
        (best == nullptr || gpu.name.size() > best->name.size()))
      best = &gpu;
  }
  return best;
}

/// A word that is left over, such as "Ti" or "Laptop", makes it another GPU.
std::optional<Roof> roof_named(const std::string& name) {
  const NamedGpu* best = model_in(name);
  if (best == nullptr) return std::nullopt;
  const std::string own = fmt::format("NVIDIA GeForce Tesla GPU {} {}", best->name, best->also);
  Roof roof = best->roof;
  roof.borrowed = !std::ranges::all_of(words(without_hyphens(name)),
                                       [&](const auto& word) { return holds_words(own, word); });
  return roof;
}

std::size_t row_like(const GpuModel& gpu) {
  const NamedGpu* model = model_in(gpu.name);
  if (model == nullptr) model = model_in(typical_gpu(gpu.arch).name);
  return model == nullptr ? 0 : model - gpu_table.data();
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
  Roof roof = roof_named(typical_gpu(gpu.arch).name).value_or(gpu_table.front().roof);
  roof.borrowed = true;
  return roof;
}

MemorySystem memory_system_of(const GpuModel& gpu) { return gpu_table[row_like(gpu)].memory; }

const GpuModel& named_gpu_like(const GpuModel& gpu) { return named_gpus()[row_like(gpu)]; }

std::uint64_t memory_of(const GpuModel& gpu) {
  return std::uint64_t{memory_system_of(gpu).gibibytes} << 30U;
}

}  // namespace dim3viz
