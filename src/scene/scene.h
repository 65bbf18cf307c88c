#pragma once

#include <map>
#include <optional>
#include <string>

#include "launch/coverage.h"
#include "launch/gpu_model.h"
#include "launch/launch.h"
#include "launch/quantity.h"
#include "scene/kernel_settings.h"
#include "scene/program_settings.h"
#include "scene/view.h"
#include "scene/view_settings.h"
#include "scene/volume_settings.h"
#include "scene/words.h"

namespace dim3viz {

enum class Shading : std::uint8_t { automatic, role, thread };
enum class Theme : std::uint8_t { light, dark };
enum class Labels : std::uint8_t { automatic, thread, global, id, lane, none };

/// What the camera frames. It follows the launch and the selection until it is moved by hand.
enum class Focus : std::uint8_t { grid, block, thread, free };

/// Positions are fractions of the model's extent, so they hold at any picture size and while the
/// launch changes. No extent passes 2^43 threads, so a double still resolves 1/1000 of a thread.
struct Camera {
  Focus focus = Focus::grid;
  double zoom = 1;  ///< With `Focus::free`: 1 fits the whole model.
  glm::dvec3 centre{0.5};
  double yaw = 30;  ///< Degrees.
  double pitch = 22;
  glm::dvec3 cut{0};  ///< The part of each axis that is cut away, in 3D.

  bool operator==(const Camera&) const = default;
};

/// Texts by field name.
using FieldValues = std::map<std::string, std::string, std::less<>>;

/// The data of a view that needs some, when the scene names none.
inline constexpr Size3 sample_data{76, 62, 1};

/// Everything that decides the picture.
struct Scene {
  const View* view = views().front();
  Theme theme = Theme::light;

  Launch launch;
  bool auto_grid = false;  ///< The grid is whatever covers the data.
  Arch arch = arch_for(90);
  std::optional<GpuModel> gpu;  ///< Its architecture is `arch`. Empty for a typical one.
  std::optional<Size3> data;
  Mapping mapping = Mapping::direct;
  Tiling tiling;
  std::string index =
      "x = blockIdx.x * blockDim.x + threadIdx.x;\ny = blockIdx.y * blockDim.y + threadIdx.y;\nz = "
      "blockIdx.z * blockDim.z + threadIdx.z;";

  std::optional<Thread> selected;
  bool formulas = true;
  bool bare = false;  ///< The picture alone, without headings or controls.
  Camera camera;

  bool solid = false;  ///< The layout view in 3D.
  Quantity colour = Quantity::warp;
  Labels labels = Labels::automatic;
  bool unused_lanes = true;
  double explode = 0.3;

  Source source;
  VolumeSettings volume;

  std::filesystem::path picture;  ///< The mapping view's data, if it is not empty.
  Shading shade = Shading::automatic;
  std::optional<Size3> element;  ///< The one to explain, in place of the selected thread's.

  ViewSettings own;

  KernelSettings kernel;
  ProgramSettings program;

  Annotations words;
  FieldValues beside;  ///< How a second figure differs from this one; empty if there is none.

  std::vector<std::string> sliders;  ///< For a web page, such as `stride=1..8`.

  double time = 1;  ///< How far the view's animation has run, from 0 to 1.

  bool operator==(const Scene&) const = default;
};

inline Needs needs_of(const Scene& scene) { return scene.view->needs(scene); }
inline Traits traits_of(const Scene& scene) { return scene.view->traits(scene); }

/// The first screen: a launch with something to show in every part of the figure.
Scene welcome_scene();

/// Switches to the volume view of `source`, covered by its grid and seen afresh.
void show_volume(Scene& scene, const Source& source);

/// Changes the view, starting its camera afresh.
void switch_view(Scene& scene, const View* view);

/// Selects `thread` and frames it, or its block.
void go_to(Scene& scene, const Thread& thread, Focus focus);

/// The launch that the scene asks for, with an automatic grid worked out for `data`.
Launch requested_launch(const Scene& scene, const std::optional<Data>& data);

/// Switches to the mapping view of a PNG or JPEG, covered by its grid.
void show_picture(Scene& scene, const std::filesystem::path& file);

/// A launch that shows what the view is for, for when the user has given none.
void use_sample_launch(Scene& scene);

/// Switches to the kernel view of `source`, with nothing kept of another file's settings.
void show_kernel(Scene& scene, CompileOptions source);

/// Switches to the program view of `source`, unless that is empty. Until a program's files have
/// run, the views of a kernel show the first of them as they show any file.
void show_program(Scene& scene, ProgramSource source);

/// Sets the program's launch that the views of a kernel replay, with nothing kept of the last one's
/// settings. The view stays.
void choose_launch(Scene& scene, unsigned number);

inline bool has_program(const Scene& scene) { return !scene.program.source.empty(); }

/// Switches to the volume view of one of the kernel's buffers.
void show_buffer(Scene& scene, const std::string& name);

/// Whether the user has chosen a kernel, whose registers the schedule view then takes.
bool has_kernel(const Scene& scene);

bool shades_by_role(const Scene& scene);

/// Whether there is data for an automatic grid to cover.
bool has_data(const Scene& scene);

GpuModel gpu_of(const Scene& scene);

}  // namespace dim3viz
