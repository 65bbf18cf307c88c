#include "app/window/thumbnails.h"

#include <GLFW/glfw3.h>

#include "app/window/gui.h"
#include "lesson/thumbnail.h"

namespace dim3viz {

void Thumbnails::collect() {
  if (!painting_ || !painting_->ready()) return;
  try {
    const std::vector<Pixel> pixels = painting_->take();
    painted_.texture = std::make_unique<Texture>(painted_.size);
    painted_.texture->write({.max = painted_.size}, pixels);
  } catch (const Cancelled&) {
    painted_.size = {0, 0};  // It is still to do.
  } catch (const std::exception&) {
    painted_.texture.reset();  // Opening the scene tells why.
  }
  pictures_[painted_slot_] = std::move(painted_);
  painting_.reset();
}

void Thumbnails::draw(std::size_t slot, const Scene& scene, const Box& box, const Stock& stock) {
  const glm::ivec2 size =
      max(glm::ivec2(box.size() * to_glm(ImGui::GetIO().DisplayFramebufferScale)), 1);
  // A texture must not be replaced between its draw command and the frame's end.
  if (const int frame = ImGui::GetFrameCount(); std::exchange(frame_, frame) != frame) collect();
  Picture& kept = pictures_[slot];
  if ((kept.size != size || kept.scene != scene) && !painting_) {
    painted_slot_ = slot;
    painted_ = {scene, size};
    painting_ = std::make_unique<Job<std::vector<Pixel>>>(
        [=](Progress& progress) { return paint_thumbnail(scene, size, progress, stock); },
        glfwPostEmptyEvent);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(box.min), to_imgui(box.max), packed(style_of(scene.theme).surface));
  if (kept.texture)
    list.AddImage(ImTextureID{kept.texture->name()}, to_imgui(box.min), to_imgui(box.max));
}

void Thumbnails::pause() {
  if (painting_) painting_->cancel();
}

}  // namespace dim3viz
