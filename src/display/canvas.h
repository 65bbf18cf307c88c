#pragma once

#include "display/texture.h"
#include "gpu/interop.h"
#include "gpu/render_path.h"

namespace dim3viz {

/// The texture that the window shows, filled by any of the three paths. If the GPU fails, it
/// carries on with the CPU.
class Canvas {
 public:
  explicit Canvas(PathChoice choice) : Canvas(std::move(choice), nullptr) {}

  /// Uses `painter` in place of the one that the choice implies.
  Canvas(PathChoice choice, std::unique_ptr<Painter> painter);

  const PathChoice& choice() const { return choice_; }

  const Texture& texture() const { return *texture_; }

  /// The texture takes the frame's size. If that is unchanged, it keeps its pixels.
  void load(Frame frame);

  /// Returns false if the GPU failed. That loses the picture: paint all of it again.
  bool paint(const Region& rows);

  /// What the volumes' kernels took in the last `paint`; empty on the CPU.
  std::optional<double> volume_milliseconds() const { return volume_milliseconds_; }

  /// What the user should know about the last `paint`, if anything.
  const std::string& notice() const { return notice_; }

  /// Null if the CPU paints.
  Renderer* gpu();

 private:
  void replace_texture(glm::ivec2 size);
  void take_notes();
  void fall_back(const DeviceFailure& failure);

  PathChoice choice_;
  Frame frame_;
  std::unique_ptr<Painter> painter_;  ///< The copy and CPU paths.
  std::optional<Renderer> renderer_;  ///< The interop path.
  std::unique_ptr<Texture> texture_ = std::make_unique<Texture>(glm::ivec2(1));
  std::optional<SharedTexture> shared_;  ///< After `texture_`, so that it is unregistered first.
  bool loaded_ = false;
  std::optional<double> volume_milliseconds_;
  std::string notice_;
};

}  // namespace dim3viz
