#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/benchmarks.h"
#include "on_gpu/live_child.h"

int main(int argc, char** argv) try {
  std::string volume, renderer = "cpu";
  CLI::App app(
      "Measures dim3viz. `cpu-rays`, `frames`, `live`, `timeline` and `window` need a display.");
  app.require_subcommand(1);
  app.fallthrough();
  app.add_option("--volume", volume, "The volume to time (default: the built-in orbital)");
  const CLI::App& frames = *app.add_subcommand("frames", "4K frames on the GPU");
  app.add_subcommand("window", "The whole window, during a drag and at rest")
      ->add_option("--renderer", renderer, "Default: cpu");
  CLI::App& timeline = *app.add_subcommand("timeline", "The timeline view, with a million events");
  timeline.add_option("--renderer", renderer, "Default: cpu");
  const CLI::App& cpu_rays = *app.add_subcommand("cpu-rays", "The CPU's ray marcher against VTK's");
  const CLI::App& load = *app.add_subcommand("load", "The time and memory of loading a volume");
  const CLI::App& traces = *app.add_subcommand("traces", "The same for a PyTorch trace");
  dim3viz::RayOptions options;
  CLI::App& rays = *app.add_subcommand("rays", "Our ray marcher against the usual one, on the GPU");
  rays.add_option("FILE", options.files, "Volumes to time beside the generated ones");
  rays.add_option("--generated", options.generated, "The generated volume's side (default: 1024)");
  rays.add_option("--views", options.views, "In an orbit (default: 24)")
      ->check(CLI::PositiveNumber);
  rays.add_option("--repeats", options.repeats, "Of each view (default: 9)")
      ->check(CLI::PositiveNumber);
  rays.add_flag("--blocks", options.blocks, "Also time each shape of block");
  unsigned side = 512;
  CLI::App& live = *app.add_subcommand("live", "The window while a kernel runs for every frame");
  live.add_option("--side", side, "Of the volume (default: 512)")->check(CLI::Range(8, 768));
  CLI::App& maps =
      *app.add_subcommand("maps", "The map of empty space, on the host and on the GPU");
  maps.add_option("FILE", options.files, "Volumes to time beside the generated ones");
  std::string job;
  CLI::App& child = *app.add_subcommand(dim3viz::live_child_command)->group("");
  child.add_option("FOLDER", job)->required();
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  CLI11_PARSE(app, argc, argv);
  if (child) {
    dim3viz::serve_live_run(job);
  } else if (live) {
    dim3viz::benchmark_live(side);
  } else if (maps) {
    dim3viz::benchmark_maps(options.files);
  } else if (frames) {
    dim3viz::benchmark_frames(volume);
  } else if (rays) {
    dim3viz::benchmark_rays(options);
  } else if (cpu_rays) {
    dim3viz::benchmark_cpu_rays(volume);
  } else if (timeline) {
    dim3viz::benchmark_timeline(dim3viz::parse_render_path(renderer));
  } else if (load) {
    dim3viz::benchmark_load();
  } else if (traces) {
    dim3viz::benchmark_traces();
  } else {
    dim3viz::benchmark_window(dim3viz::parse_render_path(renderer), volume);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
