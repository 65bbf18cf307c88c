#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/benchmarks.h"

int main(int argc, char** argv) try {
  std::string volume, renderer = "cpu";
  CLI::App app("Measures dim3viz. It needs a display.");
  app.require_subcommand(1);
  app.fallthrough();
  app.add_option("--volume", volume, "The volume to time (default: the built-in orbital)");
  const CLI::App& frames = *app.add_subcommand("frames", "4K frames on the GPU");
  app.add_subcommand("window", "The whole window, during a drag and at rest")
      ->add_option("--renderer", renderer, "Default: cpu");
  CLI11_PARSE(app, argc, argv);
  if (frames) {
    dim3viz::benchmark_frames(volume);
  } else {
    dim3viz::benchmark_window(dim3viz::parse_render_path(renderer), volume);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
