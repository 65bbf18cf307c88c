#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include <cmath>

#include "bench/benchmarks.h"
#include "raster/bands.h"
#include "subject/loaded_volume.h"

namespace dim3viz {
namespace {

/// Ripples, written a row at a time so that this process stays small.
template <class T>
void write_cube(const std::filesystem::path& path, unsigned side) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      gzopen(path.c_str(), path.extension() == ".gz" ? "wb1" : "wbT"), gzclose);
  std::vector<T> ripples(2 * std::size_t{side});
  for (std::size_t i = 0; i < ripples.size(); ++i)
    ripples[i] = static_cast<T>(60 + 60 * std::sin(0.05 * static_cast<double>(i)));
  for (unsigned row = 0; row < side * side; ++row) {
    if (gzfwrite(&ripples[(row + row / side) % side], sizeof(T), side, file.get()) != side)
      throw std::runtime_error("Cannot write " + path.string());
  }
}

/// In a process of its own, so that the peak is this load's.
void time_load(const Source& source, std::string_view name, double stored_megabytes) {
  std::fflush(stdout);
  if (const pid_t child = fork(); child != 0) {
    int status = 1;
    waitpid(child, &status, 0);
    if (status != 0) throw std::runtime_error("The load failed.");
    return;
  }
  Progress progress;
  const auto start = Clock::now();
  const auto volume = load_volume(source, progress);
  const double time = Milliseconds(Clock::now() - start).count();
  fmt::print("| {} | {}³ | {:.0f} | {:.0f} | {:.1f} | {} |\n", name, volume->voxels->size.x,
             stored_megabytes, time,
             time * 1e6 / static_cast<double>(product(volume->voxels->size)), peak_megabytes());
  std::fflush(stdout);
  _exit(0);
}

template <class T>
void time_type(VoxelType type, std::string_view extension) {
  for (const unsigned side : {256U, 552U}) {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() /
        fmt::format("dim3viz{0}_{1}x{1}x{1}_{2}.{3}", getpid(), side, name_of(type), extension);
    write_cube<T>(path, side);
    time_load({.file = path}, fmt::format("{}, .{}", name_of(type), extension),
              std::pow(side, 3) * sizeof(T) / 1e6);
    remove(path);
  }
}

}  // namespace

long peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024 / 1000000;
}

void benchmark_load() {
  fmt::print(
      "| File | Voxels | Stored, MB | Load, ms | ns a voxel | Peak, MB |\n"
      "| --- | --- | --: | --: | --: | --: |\n");
  time_type<std::uint8_t>(VoxelType::uint8, "raw");
  time_type<std::int16_t>(VoxelType::int16, "raw");
  time_type<std::int16_t>(VoxelType::int16, "raw.gz");
  time_type<float>(VoxelType::float32, "raw");
  time_type<double>(VoxelType::float64, "raw");
}

}  // namespace dim3viz
