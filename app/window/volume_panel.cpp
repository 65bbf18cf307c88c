#include "app/window/volume_panel.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/transfer_editor.h"
#include "app/window/widgets.h"
#include "views/volume/slices.h"
#include "views/volume/transfer.h"

namespace dim3viz {
namespace {

/// Returns whether it moved.
bool count_slider(const std::string& label, unsigned& value, unsigned min, unsigned max) {
  const unsigned before = value;
  whole_slider(label, value, min, max);
  return value != before;
}

/// Dragged in the volume's own units, or typed after a double click.
bool value_drag(const char* label, double& value, double width) {
  labelled(label);
  return ImGui::DragScalar(fmt::format("##{}", label).c_str(), ImGuiDataType_Double, &value,
                           static_cast<float>(std::clamp(width / 200, 1e-30, 1e30)), nullptr,
                           nullptr, "%.5g", ImGuiSliderFlags_NoRoundToFormat);
}

void window_controls(VolumeSettings& settings, const LoadedVolume& volume) {
  const TransferFunction transfer = transfer_function(settings, volume);
  if (double low = transfer.low; real_slider("Threshold", low, 0, 1)) settings.threshold = low;
  double level = volume.value_at((transfer.low + transfer.high) / 2);
  double width = volume.value_at(transfer.high) - volume.value_at(transfer.low);
  const bool moved = value_drag("Level", level, width);
  if (value_drag("Window", width, width) || moved) {
    set_window(settings, volume, volume.fraction_of(level - width / 2),
               volume.fraction_of(level + width / 2));
  }
}

void slice_sliders(Scene& scene, const Subject& subject) {
  Dim3 voxel = slice_voxel(subject);
  for (int a = 0; a < 3; ++a) {
    if (count_slider(fmt::format("Slice {}", axis_name(a)), voxel[a], 0,
                     subject.volume->voxels->size[a] - 1))
      scene.volume.slice = voxel;
  }
}

void clip_controls(VolumeSettings& settings) {
  if (!section("Clip box", false)) return;
  for (int a = 0; a < 3; ++a) {
    auto from = static_cast<float>(settings.clip_from[a]),
         to = static_cast<float>(settings.clip_to[a]);
    labelled(fmt::format("Keep {}", axis_name(a)));
    if (ImGui::DragFloatRange2(fmt::format("##clip{}", a).c_str(), &from, &to, 0.005F, 0, 1, "%.2f",
                               nullptr, ImGuiSliderFlags_AlwaysClamp)) {
      settings.clip_from[a] = std::round(from * 100) / 100.0;
      settings.clip_to[a] = std::round(to * 100) / 100.0;
    }
  }
}

}  // namespace

void volume_controls(Scene& scene, const Subject& subject, Status& status) {
  if (!subject.volume) {
    for (const char* name : {"tint", "boundaries"}) {
      if (subject.result) field_widget(field_named(name), scene, status);
    }
    return;
  }
  const LoadedVolume& volume = *subject.volume;
  if (volume.frames > 1) {
    whole_slider("Frame", scene.source.frame, 0,
                 static_cast<unsigned>(std::min<std::uint64_t>(volume.frames - 1, 1U << 30U)));
  }
  field_widget(field_named("render"), scene, status);
  const bool slices = scene.volume.rendering == Rendering::slices;
  if (slices) slice_sliders(scene, subject);
  field_widget(field_named("preset"), scene, status);
  transfer_editor(scene, volume);
  window_controls(scene.volume, volume);
  section_widgets(Section::view, scene, status);
  if (slices) return;
  if (const Field& stencil = field_named("stencil"); stencil.applies(scene) && !subject.result)
    field_widget(stencil, scene, status);
  clip_controls(scene.volume);
}

void ray_marcher_controls(Scene& scene, const LivePicture& picture) {
  glm::uvec2& block = scene.volume.ray_block;
  for (int a = 0; a < 2; ++a) {
    // The other side gives way, so that the block stays legal.
    if (count_slider(fmt::format("Ray block {}", axis_name(a)), block[a], 1, most_ray_threads))
      block[1 - a] = std::min(block[1 - a], most_ray_threads / block[a]);
  }
  if (bool steps = scene.volume.rendering == Rendering::steps;
      ImGui::Checkbox("Colour by each warp's steps", &steps))
    scene.volume.rendering = steps ? Rendering::steps : Rendering::lit;

  if (const auto time = picture.volume_milliseconds()) {
    const bool one_ray = scene.volume.rendering == Rendering::steps;
    const double rays = picture.first_sampling().per_pixel();
    heading(fmt::format("Kernel: {:.3f} ms", *time).c_str());
    ImGui::TextDisabled("Rays to a pixel: %.2g", one_ray ? std::min(rays, 1.0) : rays);
  } else {
    ImGui::TextWrapped("The CPU is drawing, so there is no kernel to time.");
  }
}

}  // namespace dim3viz
