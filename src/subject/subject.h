#pragma once

#include "launch/finding.h"
#include "scene/scene.h"
#include "subject/stock.h"

namespace dim3viz {

/// A scene, what was loaded for it, and what follows from the two: all that a view draws from.
struct Subject {
  enum class Drawn : std::uint8_t { as_asked, last_legal, corrected };

  Scene scene;
  Stock stock;  ///< All that was used, for this figure and the one beside it.

  // Each is there if the scene needs it.
  std::shared_ptr<const LoadedVolume> volume;
  std::shared_ptr<const Photo> photo;
  std::shared_ptr<const Timeline> timeline;
  std::shared_ptr<const AllocatedPitch> pitch;
  std::shared_ptr<const FrameTimes> frame_times;
  std::shared_ptr<const Recording> recording;  ///< Also if the code is a program's.
  std::shared_ptr<const Chronicles> chronicles;
  std::shared_ptr<const LoadedCode> code;
  std::shared_ptr<const KernelRun> run;
  std::shared_ptr<const KernelTiming> timing;
  std::shared_ptr<const Comparison> comparison;  ///< With the reference, or the unedited source.

  // For a kernel that is repeated, or is run on a volume or a photo.
  std::shared_ptr<const Binding> binding;
  std::shared_ptr<const Iterated> iterated;
  std::shared_ptr<const KernelResult> result;  ///< What the volume view shows.
  std::shared_ptr<const Explanation> explanation;
  std::shared_ptr<const ShapeCheck> checked;  ///< If the steps are left to a GPU.
  std::shared_ptr<const LiveReadings> live;   ///< What that GPU has measured.
  bool has_just_started = false;              ///< The scene has just taken its launch.

  std::vector<std::string> from_file;  ///< Arguments that the scene has just taken from the source.
  bool launch_is_guess = false;        ///< Neither the user nor the source has stated it.

  /// The whole run, while this figure or the one beside it shows a sample for a first look.
  std::optional<Need> unfinished;

  std::optional<Data> data;
  Launch requested;
  std::vector<Finding> findings;  ///< About `requested`, and the kernel if it ran.

  /// Always legal: a picture never shows a launch that no GPU would run.
  Launch launch;
  Drawn drawn = Drawn::as_asked;
  std::optional<Thread> selected;  ///< The scene's, or the nearest thread that `launch` has.

  std::shared_ptr<const Subject> beside;
};

/// Whether a large launch is first run as a sample, which leaves the subject `unfinished`. With
/// `live`, a kernel's steps on a volume are also left to the caller, who runs them on a GPU.
enum class Pace : std::uint8_t { thorough, first_look, live };

/// It does nothing slow. It gives the subject, or the next thing that it needs and `stock` lacks.
/// In place of an illegal launch, takes `last_legal` if that is still legal, else the corrected
/// one.
std::variant<Subject, Need> try_examine(const Scene& scene, const Stock& stock,
                                        const std::optional<Launch>& last_legal = std::nullopt,
                                        Pace pace = Pace::thorough);

/// Fetches whatever `stock` lacks, and waits for it.
Subject examine_with(const Scene& scene, Stock stock, const Hardware& hardware, Progress& progress,
                     const std::optional<Launch>& last_legal = std::nullopt);

/// The same with no GPU. `volume`, if given, stands in for the scene's source.
Subject examine(const Scene& scene, std::shared_ptr<const LoadedVolume> volume = nullptr,
                const std::optional<Launch>& last_legal = std::nullopt);

/// Only what decides how the scene's kernel is launched, whatever its view: for a report that has
/// no figure. It waits for whatever `stock` lacks.
Subject examine_launch(const Scene& scene, Stock stock, Progress& progress);

/// What the scene asks of its kernel with this launch.
RunQuestion run_question(const Subject& subject, const Launch& launch);

/// Throws std::invalid_argument, naming the valid ranges, unless the launch has this thread.
void require_thread(const Launch& launch, const Thread& thread);

}  // namespace dim3viz
