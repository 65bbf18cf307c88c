#include "app/window/raw_preview.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>

#include "app/window/gui.h"

namespace dim3viz {
namespace {

constexpr unsigned most_samples = 256;

/// Grey, stretched over all but the outliers. What is past the file's end, or no number, is orange.
std::vector<Pixel> shade(const RawSlice& slice) {
  std::vector<double> sorted;
  std::ranges::copy_if(slice.values, back_inserter(sorted),
                       [](double v) { return std::isfinite(v); });
  std::ranges::sort(sorted);
  std::vector<Pixel> pixels(static_cast<std::size_t>(slice.size.x) * slice.size.y,
                            pack({0.9F, 0.5F, 0.1F, 1}));
  if (sorted.empty()) return pixels;
  std::size_t outliers = sorted.size() / 200;
  if (sorted[outliers] == sorted[sorted.size() - 1 - outliers]) outliers = 0;
  // Halves, since a wrong type can span the whole range of doubles.
  const double low = sorted[outliers] / 2, high = sorted[sorted.size() - 1 - outliers] / 2;
  for (std::size_t i = 0; i < slice.values.size(); ++i) {
    if (!std::isfinite(slice.values[i])) continue;
    const double level =
        high > low ? std::clamp((slice.values[i] / 2 - low) / (high - low), 0.0, 1.0) : 0;
    pixels[i] = pack({glm::vec3(static_cast<float>(level)), 1});
  }
  return pixels;
}

}  // namespace

void RawPreview::collect() {
  if (!job_ || !job_->ready()) return;
  texture_.reset();
  try {
    const RawSlice slice = job_->take();
    problem_ = slice.problem;
    shape_ = request_->format.size;
    texture_ = std::make_unique<Texture>(slice.size);
    texture_->write({.max = slice.size}, shade(slice));
  } catch (const std::exception& error) {
    problem_ = std::string("No preview: ") + error.what();
  }
  job_.reset();
}

void RawPreview::draw(const Request& request, float side) {
  collect();
  if (request_ != request) {
    request_ = request;
    job_ = std::make_unique<Job<RawSlice>>(
        [request](Progress& progress) {
          return sample_raw_slice(request.file, request.format, request.slice, most_samples,
                                  progress);
        },
        glfwPostEmptyEvent);
  }
  const glm::vec2 corner = to_glm(ImGui::GetCursorScreenPos());
  ImGui::Dummy({side, side});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(corner), to_imgui(corner + side),
                     ImGui::GetColorU32(ImGuiCol_FrameBg));
  if (!texture_) return;
  const glm::vec2 size = max(shape_ * side / std::max(shape_.x, shape_.y), 2.0F);
  const glm::vec2 start = round(corner + (side - size) / 2.0F);
  list.AddImage(ImTextureID{texture_->name()}, to_imgui(start), to_imgui(start + size));
}

}  // namespace dim3viz
