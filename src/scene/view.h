#pragma once

// What the rest of the program knows about a view. Each view's folder defines one `View`.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dim3viz {

class Page;
struct Field;
struct Scene;
struct Subject;
struct Track;
struct Viewport;

/// The part of the panel that shows a field.
enum class Section : std::uint8_t {
  custom,  ///< It has controls of its own, or none.
  data,
  limits,
  view,  ///< Among the settings of the view that it belongs to.
  figure
};

/// What has to be loaded, run or measured before the view can draw a scene.
struct Needs {
  bool data = false;        ///< If the scene names no data, it gets `sample_data`.
  bool allocation = false;  ///< The data is only memory, which the launch is not meant to cover.
  bool photo = false;
  bool volume = false;  ///< From `Scene::source` or, with `run`, from one of the kernel's buffers.

  bool recording = false;   ///< If the scene names no program, it has no files and has not run.
  bool chronicles = false;  ///< What ran when in the scene's program, which it must name.

  bool code = false;       ///< The kernel's file, compiled. The next eight need this too.
  bool resources = false;  ///< The launch takes the kernel's registers and shared memory.
  bool run = false;
  bool element = false;       ///< All that touches `Scene::element`, which is in a kernel's array.
  bool values = false;        ///< Where each value came from.
  bool arithmetic = false;    ///< Counts of operations, for the rivals too.
  bool instructions = false;  ///< What each warp of the followed block issues.
  bool sweep = false;         ///< The GPU's times for other block sizes.
  bool modelled = false;      ///< The launches' modelled times, for the rivals too.

  bool timeline = false;         ///< Where and when the GPU ran each block.
  bool frame_times = false;      ///< What this program's own frame takes.
  unsigned pitched_element = 0;  ///< If not 0, the pitch of the data with elements of this size.
};

/// How the window and the exports treat a scene in this view.
struct Traits {
  enum class Mouse : std::uint8_t {
    threads,  ///< It moves the camera and picks threads or elements.
    blocks,   ///< The same, and a double click goes to a block.
    slices,   ///< It moves through a volume's slices.
    time,     ///< It follows the figure's links, and zooms and pans along the time.
    arrays    ///< It follows the figure's links, and zooms a kernel's arrays.
  };
  enum class Callouts : std::uint8_t { on_thread, on_element, on_typed_thread };

  bool launch = true;             ///< The view is about the launch, which then has sliders.
  bool launch_code = false;       ///< The panel also shows the launch as CUDA.
  bool data_controls = false;     ///< The data's controls are among the view's own.
  bool resource_sliders = false;  ///< Registers and shared memory have sliders.
  bool animated = false;          ///< The figure changes with `Scene::time`.
  bool orbits = false;
  Mouse mouse = Mouse::threads;
  Callouts callouts = Callouts::on_thread;
  Section strip = Section::custom;  ///< The fields that stay under the figure while presenting.
  int strip_rows = 0;               ///< The rows that the strip needs beyond its usual two.
};

/// A button that opens the view.
struct Tab {
  const char* label;
  void (*prepare)(Scene&) = nullptr;           ///< Called before the view is switched to.
  bool (*is_current)(const Scene&) = nullptr;  ///< For a view that has several tabs.
};

struct View {
  std::string_view name;  ///< As `--view` and scenes have it.
  std::string_view label;
  std::span<const Tab> tabs;
  std::span<const std::string_view> implied_by;  ///< Options that choose this view by themselves.

  std::vector<Field> (*fields)() = nullptr;
  Needs (*needs)(const Scene&);
  Traits (*traits)(const Scene&);
  Viewport (*draw)(Page&, const Subject&);

  // The rest may be null.
  void (*enter)(Scene&) = nullptr;          ///< Adjusts a scene that is still in another view.
  void (*sample_launch)(Scene&) = nullptr;  ///< Sets a launch that shows what the view is for.
  Track (*track)(const Subject&) = nullptr;
  /// What a saved picture is called before its launch, if not by the view's name.
  std::string (*file_stem)(const Scene&) = nullptr;
};

/// All of them, in the order of their tabs. The list is in views/views.cpp.
std::span<const View* const> views();

/// Throws std::logic_error if there is none.
const View* view_named(std::string_view name);

}  // namespace dim3viz
