#include "display/canvas.h"

#include "gpu/cuda_painter.h"

namespace dim3viz {

Canvas::Canvas(PathChoice choice, std::unique_ptr<Painter> painter)
    : choice_(std::move(choice)), painter_(std::move(painter)) {
  try {
    if (choice_.path == RenderPath::interop && choice_.device) {
      renderer_.emplace(*choice_.device);
    } else if (!painter_) {
      painter_ = make_painter(choice_);
    }
  } catch (const DeviceFailure& failure) {
    fall_back(failure);
  }
}

void Canvas::load(Frame frame) {
  frame_ = std::move(frame);
  loaded_ = false;
}

bool Canvas::paint(const Region& rows) {
  if (texture_->size() != frame_.size) replace_texture(frame_.size);
  try {
    if (renderer_) {
      if (!loaded_) renderer_->load(frame_);
      if (!shared_) shared_.emplace(texture_->name());
      shared_->paint(*renderer_, rows);
    } else {
      if (!loaded_) painter_->load(frame_);
      texture_->write(rows, painter_->paint(rows));
    }
    take_notes();
  } catch (const DeviceFailure& failure) {
    fall_back(failure);
    return false;
  }
  loaded_ = true;
  return true;
}

Renderer* Canvas::gpu() {
  if (auto* copying = dynamic_cast<CudaPainter*>(painter_.get())) return &copying->renderer();
  return renderer_ ? &*renderer_ : nullptr;
}

void Canvas::take_notes() {
  const Renderer* gpu = this->gpu();
  volume_milliseconds_ = gpu != nullptr ? std::optional(gpu->volume_milliseconds()) : std::nullopt;
  notice_ = gpu != nullptr ? gpu->notice() : "";
}

void Canvas::replace_texture(glm::ivec2 size) {
  shared_.reset();
  texture_ = std::make_unique<Texture>(size);
}

void Canvas::fall_back(const DeviceFailure& failure) {
  choice_ = {RenderPath::cpu, std::string("the GPU failed: ") + failure.what()};
  // The texture may be stuck in its mapped state, so it goes too.
  replace_texture(texture_->size());
  renderer_.reset();
  painter_ = std::make_unique<CpuPainter>();
  loaded_ = false;
}

}  // namespace dim3viz
