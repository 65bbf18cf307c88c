#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/frame_timer.h"
#include "app/commands/report.h"
#include "display/gl_window.h"
#include "display/window_path.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

Json json_device(const Device& d) {
  return {{"name", d.name},
          {"arch", fmt::format("sm_{}", d.capability)},
          {"sms", d.multiprocessors},
          {"memory", d.memory},
          {"max_grid", json_triple(d.max_grid)},
          {"max_block", json_triple(d.max_block)},
          {"threads_per_block", d.threads_per_block},
          {"regs_per_block", d.regs_per_block},
          {"shared_per_block", d.shared_per_block},
          {"shared_with_opt_in", d.shared_with_opt_in}};
}

void print_device(const Device& d) {
  print_row(fmt::format("GPU {}", d.ordinal),
            fmt::format("{}, sm_{}, {} SMs, {} MiB", d.name, d.capability, d.multiprocessors,
                        d.memory >> 20U));
  print_row("", fmt::format("grid up to {}, block up to {} and {} threads", tuple(d.max_grid),
                            tuple(d.max_block), d.threads_per_block));
  print_row("",
            fmt::format("per block: {} registers, {} bytes of shared memory ({} with the opt-in)",
                        d.regs_per_block, d.shared_per_block, d.shared_with_opt_in));
}

}  // namespace

int run_doctor(RenderPath renderer, bool json) {
  std::vector<Device> devices;
  std::string no_devices;
  try {
    devices = list_devices();
  } catch (const DeviceFailure& failure) {
    no_devices = failure.what();
  }
  std::optional<GlWindow> window;
  const std::string no_window = open_hidden_window(window, renderer);
  const PathChoice choice = window ? choose_window_path(renderer) : choose_host_path(renderer);

  if (json) {
    Json gpus = Json::array();
    for (const Device& device : devices) gpus.push_back(json_device(device));
    print_json({{"gpus", gpus},
                {"opengl", window ? Json(gl_renderer()) : Json()},
                {"renderer", name_of(choice.path)},
                {"reason", choice.reason}});
    return 0;
  }
  if (devices.empty()) print_row("GPU", "none: " + no_devices);
  for (const Device& device : devices) print_device(device);
  print_row("OpenGL", window ? gl_renderer() : "none. " + no_window);
  print_row("Renderer", fmt::format("{}: {}", name_of(choice.path), choice.reason));
  return 0;
}

int run_frame_timer(const std::string& answer) {
  OutputFile file(answer);
  file.write(to_json(time_frames()));
  file.commit();
  return 0;
}

}  // namespace dim3viz
