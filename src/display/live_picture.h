#pragma once

#include <map>

#include "display/canvas.h"
#include "raster/bands.h"

namespace dim3viz {

/// Keeps a canvas up with a changing figure: as finely as a frame's time allows while it moves, and
/// then in full, a few bands at a time, once it rests.
class LivePicture {
 public:
  explicit LivePicture(Canvas& canvas) : canvas_(&canvas) {}

  void show(Figure figure, glm::ivec2 pixels);

  /// While a user's kernel runs for every frame, antialiasing gets only a small part of each.
  void share_frames(bool shares) { shares_frames_ = shares; }

  /// How long until `refine` has work to do; empty if the picture is as good as it gets.
  std::optional<Milliseconds> until_refining() const;

  /// Works for about a frame's time, if the figure has rested.
  void refine();

  const Figure& figure() const { return figure_; }
  glm::ivec2 pixels() const { return pixels_; }
  Sampling sampling() const { return sampling_; }

  /// What the last call of `show` took.
  Milliseconds paint_time() const { return paint_time_; }

  /// How that call sampled, and what the volumes' kernels took of its time; empty on the CPU.
  Sampling first_sampling() const { return first_sampling_; }
  std::optional<double> volume_milliseconds() const { return volume_milliseconds_; }

 private:
  void paint_quickly();
  double samples(Sampling sampling) const { return sampling.per_pixel() * pixels_.x * pixels_.y; }
  std::pair<RenderPath, std::size_t> kind() const;
  Milliseconds budget(Sampling sampling) const;

  Canvas* canvas_;
  bool shares_frames_ = false;
  Figure figure_;
  glm::ivec2 pixels_{0};
  Sampling sampling_ = best_sampling;
  Clock::time_point shown_at_;
  Milliseconds paint_time_{0};
  Sampling first_sampling_;
  std::optional<double> volume_milliseconds_;
  std::optional<Bands> bands_;
  std::map<std::pair<RenderPath, std::size_t>, Milliseconds> time_per_sample_;
};

}  // namespace dim3viz
