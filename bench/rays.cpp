#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>

#include "bench/bare.h"
#include "bench/benchmarks.h"
#include "bench/ray_timer.h"
#include "raster/bands.h"
#include "views/views.h"
#include "volume/generators.h"

namespace dim3viz {
namespace {

constexpr glm::ivec2 full_hd{1920, 1080}, ultra_hd{3840, 2160};

Subject subject_of(std::shared_ptr<const LoadedVolume> volume) {
  Scene scene;
  show_volume(scene, {});
  return examine(scene, std::move(volume));
}

/// Noise that is nowhere clear, and thin enough for rays to go a long way.
Subject fog() {
  Volume volume = plan_volume(Dim3(256), VoxelType::uint8);
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): every run must be alike.
  volume.bytes.resize(volume.voxel_count());
  for (std::byte& voxel : volume.bytes) voxel = static_cast<std::byte>(64 + random() % 128);
  volume.bytes[0] = {};
  Subject subject = subject_of(prepare_volume(std::move(volume), "Fog"));
  subject.scene.volume.preset = Preset::fog;
  subject.scene.volume.window = {128, 256};
  return subject;
}

/// Over the pixels of `region`, so that the page around the volume does not flatter it.
double psnr(const std::vector<Pixel>& a, const std::vector<Pixel>& b, const Region& region) {
  double sum = 0;
  for (int y = region.min.y; y < region.max.y; ++y) {
    for (int x = region.min.x; x < region.max.x; ++x) {
      const std::size_t i = static_cast<std::size_t>(y) * full_hd.x + x;
      const Colour apart = unpack(a[i]) - unpack(b[i]);
      sum += dot(apart, apart) / 3;
    }
  }
  return 10 * std::log10(region.size().x * region.size().y / sum);
}

class Bench {
 public:
  explicit Bench(const RayOptions& options) : options_(options) {}

  /// Returns the speed-up.
  double compare(const Subject& subject) {
    double agreement = std::numeric_limits<double>::infinity();
    const double baseline = orbit(subject, [&](const Subject& view) {
      const Frame frame = prepare_frame(bare(draw(view, full_hd)), full_hd, {});
      timer_.ours(frame);
      const std::vector<Pixel> ours = timer_.pixels();
      const double time = median([&] { return timer_.baseline(frame); });
      agreement = std::min(agreement, psnr(ours, timer_.pixels(), frame.passes[0].region));
      return time;
    });
    const double ours = time_bare(subject);
    const Dim3 size = subject.volume->voxels->size;
    fmt::print(
        "| {} | {} x {} x {} | {:.3f} | {:.3f} | {:.2f} | {:.1f} | {:.3f} | {:.2f} | {:.2f} | "
        "{:.1f} |\n",
        subject.volume->name, size.x, size.y, size.z, baseline, ours, baseline / ours, agreement,
        time_whole(subject, timer_, full_hd, {}),
        time_whole(subject, timer_, full_hd, best_sampling),
        time_whole(subject, large_timer_, ultra_hd, {}), time_edit(subject));
    return baseline / ours;
  }

  void try_blocks(Subject subject, std::span<const glm::uvec2> blocks) {
    fmt::print("| {} |", subject.volume->name);
    for (const glm::uvec2 block : blocks) {
      subject.scene.volume.ray_block = block;
      fmt::print(" {:.3f} |", time_bare(subject));
    }
    fmt::print("\n");
  }

  const Device device = list_devices().front();

 private:
  template <class Time>
  double median(const Time& time) const {
    std::vector<double> times(options_.repeats + 1);
    std::ranges::generate(times, time);
    std::sort(times.begin() + 1, times.end());  // The first warms up.
    return times[1 + options_.repeats / 2];
  }

  /// The mean of `time(subject)` over a turn.
  template <class Time>
  double orbit(Subject subject, const Time& time) const {
    double sum = 0;
    for (unsigned view = 0; view < options_.views; ++view) {
      subject.scene.camera.yaw = Camera{}.yaw + 360.0 * view / options_.views;
      sum += time(subject);
    }
    return sum / options_.views;
  }

  double time_bare(const Subject& subject) {
    return orbit(subject, [&](const Subject& view) {
      const Frame frame = prepare_frame(bare(draw(view, full_hd)), full_hd, {});
      return median([&] { return timer_.ours(frame); });
    });
  }

  double time_whole(const Subject& subject, RayTimer& timer, glm::ivec2 size, Sampling sampling) {
    return orbit(subject, [&](const Subject& view) {
      const Frame frame = prepare_frame(draw(view, size), size, sampling);
      return median([&] { return timer.ours(frame); });
    });
  }

  /// From a new threshold to its finished frame, by the host's clock.
  double time_edit(Subject subject) {
    double threshold = subject.volume->threshold;
    return median([&] {
      subject.scene.volume.threshold = threshold += 0.001;
      const auto start = Clock::now();
      timer_.ours(prepare_frame(draw(subject, full_hd), full_hd, {}));
      return Milliseconds(Clock::now() - start).count();
    });
  }

  RayOptions options_;
  RayTimer timer_{device, full_hd}, large_timer_{device, ultra_hd};
};

}  // namespace

void benchmark_rays(const RayOptions& options) {
  Bench bench(options);
  std::vector<Subject> subjects;
  subjects.reserve(options.files.size() + 1);
  Progress progress;
  for (const std::string& file : options.files)
    subjects.push_back(subject_of(load_volume({.file = file}, progress)));
  subjects.push_back(subject_of(
      prepare_volume(hydrogen_orbital(Dim3(options.generated), VoxelType::uint16), "Orbital")));

  fmt::print(
      "{}\n\n| Volume | Voxels | Baseline, ms | Ours, ms | Speed-up | Lowest PSNR, dB | With the "
      "launch, ms | At rest, ms | 4K, ms | New threshold, ms |\n"
      "| --- | --- | --: | --: | --: | --: | --: | --: | --: | --: |\n",
      bench.device.name);
  double logarithms = 0;
  for (const Subject& subject : subjects) logarithms += std::log(bench.compare(subject));
  const double mean = std::exp(logarithms / static_cast<double>(subjects.size()));
  subjects.push_back(fog());
  bench.compare(subjects.back());
  fmt::print("\nGeometric mean of the speed-ups, without the fog: {:.2f}\n", mean);
  if (!options.blocks) return;

  fmt::print("\n| Block |");
  constexpr auto blocks = std::to_array<glm::uvec2>(
      {{8, 4}, {8, 8}, {8, 16}, {4, 16}, {4, 32}, {16, 8}, {16, 16}, {32, 4}, {32, 32}, {128, 1}});
  for (const glm::uvec2 block : blocks) fmt::print(" {} x {} |", block.x, block.y);
  fmt::print("\n| --- |");
  for (std::size_t i = 0; i < blocks.size(); ++i) fmt::print(" --: |");
  fmt::print("\n");
  for (const Subject& subject : subjects) bench.try_blocks(subject, blocks);
}

}  // namespace dim3viz
