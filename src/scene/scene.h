#pragma once

#include <optional>

#include "launch/arch.h"
#include "launch/coverage.h"
#include "launch/launch.h"
#include "launch/quantity.h"
#include "scene/volume_settings.h"

namespace dim3viz {

enum class View : std::uint8_t { layout, volume };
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

/// Everything that decides the picture.
struct Scene {
  View view = View::layout;
  Theme theme = Theme::light;

  Launch launch;
  bool auto_grid = false;  ///< The grid is whatever covers the data.
  Arch arch = arch_for(90);
  std::optional<Size3> data;
  Mapping mapping = Mapping::direct;

  std::optional<Thread> selected;
  bool formulas = true;
  Camera camera;

  bool solid = false;  ///< The layout view in 3D.
  Quantity colour = Quantity::warp;
  Labels labels = Labels::automatic;
  bool unused_lanes = true;
  double explode = 0.3;

  Source source;
  VolumeSettings volume;

  double time = 1;  ///< How far the view's animation has run, from 0 to 1.

  bool operator==(const Scene&) const = default;
};

/// The first screen: a launch with something to show in every part of the figure.
Scene welcome_scene();

/// Switches to the volume view of `source`, covered by its grid and seen afresh.
void show_volume(Scene& scene, const Source& source);

/// Changes the view, starting its camera afresh.
void switch_view(Scene& scene, View view);

/// Selects `thread` and frames it, or its block.
void go_to(Scene& scene, const Thread& thread, Focus focus);

/// The launch that the scene asks for, with an automatic grid worked out for `data`.
Launch requested_launch(const Scene& scene, const std::optional<Data>& data);

/// The data named in the scene itself, as opposed to a volume's.
std::optional<Data> stated_data(const Scene& scene);

}  // namespace dim3viz
