#include "app/window/gpu_panel.h"

#include <fmt/format.h>
#include <imgui.h>
#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "launch/named_gpus.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

void gpu_combo(Scene& scene) {
  static const std::optional<GpuModel> present = present_gpu();
  const auto label = [](const Arch& arch) {
    return fmt::format("{} ({})", arch.name(), arch.family);
  };
  const auto offer = [&](const std::string& name, const Arch& arch,
                         const std::optional<GpuModel>& gpu) {
    if (!ImGui::Selectable(name.c_str(), scene.gpu == gpu && scene.arch == arch)) return;
    scene.arch = arch;
    scene.gpu = gpu;
  };
  labelled("GPU");
  if (!begin_list("##gpu", scene.gpu ? scene.gpu->name : label(scene.arch))) return;
  if (present) offer("This computer's GPU", present->arch, present);
  const GpuModel invented =
      parse_gpu("sms=4, threads=1536, blocks=8, regs=65536, shared=49152", arch_for(90));
  offer("An invented GPU…", invented.arch, invented);
  for (const GpuModel& gpu : named_gpus()) offer(gpu.name, gpu.arch, gpu);
  ImGui::Separator();
  for (const Arch& arch : architectures()) offer(label(arch), arch, std::nullopt);
  ImGui::EndCombo();
}

void limit_entries(Scene& scene, Status& status) {
  const Arch arch = scene.arch;
  for (const auto& [label, key, value] :
       {std::tuple{"SMs", "sms", scene.gpu->sms},
        {"Threads per SM", "threads", arch.threads_per_sm},
        {"Blocks per SM", "blocks", arch.invented->blocks_per_sm},
        {"Registers per SM", "regs", arch.regs_per_sm},
        {"Shared bytes per SM", "shared", arch.shared_per_sm},
        {"Threads per block", "block", arch.threads_per_block()}}) {
    labelled(label);
    const auto typed = text_entry(fmt::format("##{}", label).c_str(), std::to_string(value));
    // The later of two values for a limit counts.
    if (typed)
      status.attempt([&] {
        assign(scene, field_named("gpu"),
               fmt::format("{}, {}={}", print_gpu(*scene.gpu), key, *typed));
      });
  }
}

}  // namespace

void resource_sliders(Scene& scene, const std::function<void()>& before_each) {
  before_each();
  whole_slider("Registers", scene.launch.regs, 0, 255);
  before_each();
  whole_slider("Shared bytes", scene.launch.shared, 0,
               std::max(1U, scene.arch.shared_with_opt_in()), 256);
}

void gpu_controls(Scene& scene, Status& status) {
  gpu_combo(scene);
  if (scene.gpu && scene.arch.invented) limit_entries(scene, status);
  if (!traits_of(scene).resource_sliders) {
    section_widgets(Section::limits, scene, status);
    return;
  }
  resource_sliders(scene);
  field_widget(field_named("opt-in"), scene, status);
}

}  // namespace dim3viz
