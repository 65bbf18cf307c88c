// Our ray marcher on the CPU, against VTK's.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "base/child.h"
#include "bench/bare.h"
#include "bench/benchmarks.h"
#include "raster/bands.h"
#include "raster/painter.h"
#include "views/views.h"

namespace dim3viz {
namespace {

using nlohmann::json;

constexpr glm::ivec2 figure_size{960, 692};
constexpr int views_in_orbit = 24;

json triple(glm::vec3 v) { return {v.x, v.y, v.z}; }

const RayCaster& caster_of(const Frame& frame) {
  return std::get<QuickVolumeShader>(frame.passes.at(0).shader);
}

/// VTK's coordinates are lengths, and start at the first voxel's centre.
json camera_of(const Rays& rays, glm::vec3 spacing) {
  const glm::vec3 centre = (rays.origin(glm::vec2(figure_size) / 2.0F) - 0.5F) * spacing;
  return {{"position", triple(centre - 4000.0F * rays.direction * spacing)},
          {"target", triple(centre)},
          {"up", triple(-rays.down * spacing)},
          {"half_height", length(rays.down * spacing) * figure_size.y / 2}};
}

/// With the same voxels, cameras, step and transfer function.
double time_vtk(const LoadedVolume& volume, const std::vector<Frame>& frames) {
  const Voxels& voxels = *volume.voxels;
  if (voxels.type != Texel::unorm8) throw std::invalid_argument("Give a volume of bytes.");
  const glm::vec3 spacing(volume.spacing);
  const Transfer& transfer = caster_of(frames[0]).transfer;
  json job{{"size", {voxels.size.x, voxels.size.y, voxels.size.z}},
           {"spacing", triple(spacing)},
           {"pixels", {figure_size.x, figure_size.y}},
           {"step", length(caster_of(frames[0]).rays.direction * spacing)}};
  for (int texel = 0; texel < 256; ++texel) {
    const float place = transfer.place(static_cast<float>(texel) * voxels.scale + voxels.offset);
    const glm::vec4 material = transfer.material(place, frames[0].tables.bytes().data());
    job["materials"].push_back({material.x, material.y, material.z, place > 0 ? material.w : 0});
  }
  for (const Frame& frame : frames)
    job["views"].push_back(camera_of(caster_of(frame).rays, spacing));

  const TemporaryFolder folder;
  const std::string text = job.dump();
  write_whole_file(folder.path() / "job.json", std::as_bytes(std::span(text)));
  write_whole_file(folder.path() / "voxels.raw", voxels.bytes);
  Progress progress;
  const ChildResult result = run_child({"/usr/bin/python3", DIM3VIZ_VTK_SCRIPT, folder.path()},
                                       folder, std::chrono::minutes(5), progress);
  if (result.status != 0)
    throw std::runtime_error("This needs a display and python3-vtk9.\n" + result.output);
  const std::vector<double> times =
      json::parse(read_whole_file(folder.path() / "times.json", 1U << 20U));
  return std::reduce(times.begin(), times.end()) / views_in_orbit;
}

double time_ours(const std::vector<Frame>& frames, int lanes) {
  CpuPainter painter(lanes);
  const auto start = Clock::now();
  for (const Frame& frame : frames) {
    painter.load(frame);
    painter.paint(frame.whole());
  }
  return Milliseconds(Clock::now() - start).count() / views_in_orbit;
}

}  // namespace

void benchmark_cpu_rays(const std::string& file) {
  Scene scene;
  show_volume(scene, {.file = file});
  Progress progress;
  Subject subject = examine(scene, load_volume(scene.source, progress));
  std::vector<Frame> alone, moving, resting;
  for (int view = 0; view < views_in_orbit; ++view) {
    subject.scene.camera.yaw = Camera{}.yaw + 360.0 * view / views_in_orbit;
    const Figure figure = draw(subject, figure_size);
    alone.push_back(prepare_frame(bare(figure), figure_size, {}));
    moving.push_back(prepare_frame(figure, figure_size, {}));
    resting.push_back(prepare_frame(figure, figure_size, best_sampling));
  }
  const double vtk = time_vtk(*subject.volume, alone);
  fmt::print(
      "| Ray marcher | Volume alone, ms | Speed-up | Whole figure, ms | At rest, ms |\n| --- | --: "
      "| --: | --: | --: |\n");
  fmt::print("| VTK | {:.0f} | | | |\n", vtk);
  for (int lanes = 1; lanes <= widest_packet(); lanes *= lanes == 1 ? 4 : 2) {
    const double ours = time_ours(alone, lanes);
    fmt::print("| Ours, {} at a time | {:.1f} | {:.1f} | {:.1f} | {:.0f} |\n", lanes, ours,
               vtk / ours, time_ours(moving, lanes), time_ours(resting, lanes));
  }
}

}  // namespace dim3viz
