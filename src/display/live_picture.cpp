#include "display/live_picture.h"

#include <array>

namespace dim3viz {
namespace {

constexpr Milliseconds frame_budget{16};
constexpr Milliseconds rest{120};

constexpr auto ladder = std::to_array<Sampling>({best_sampling,
                                                 {},
                                                 {.coarse = 2},
                                                 {.coarse = 3},
                                                 {.coarse = 4},
                                                 {.coarse = 5},
                                                 {.coarse = 6},
                                                 {.coarse = 8}});

}  // namespace

// A volume costs a hundred times what a flat lattice does, so each is timed apart.
std::pair<RenderPath, std::size_t> LivePicture::kind() const {
  std::size_t heaviest = 0;
  for (const Figure::Item& item : figure_.items)
    heaviest = std::max(heaviest, item.primitive.index());
  return {canvas_->choice().path, heaviest};
}

// On the CPU, a sharp picture at 20 frames a second beats a blur at 40.
Milliseconds LivePicture::budget(Sampling sampling) const {
  if (shares_frames_ && sampling == best_sampling) return frame_budget / 4;
  return canvas_->choice().path == RenderPath::cpu && sampling != best_sampling ? Milliseconds(50)
                                                                                : frame_budget;
}

void LivePicture::show(Figure figure, glm::ivec2 pixels) {
  figure_ = std::move(figure);
  pixels_ = pixels;
  paint_quickly();
}

void LivePicture::paint_quickly() {
  bands_.reset();
  const Region whole{{0, 0}, pixels_};
  Clock::time_point start;
  do {
    if (const auto known = time_per_sample_.find(kind()); known != time_per_sample_.end()) {
      sampling_ = *std::find_if(ladder.begin(), ladder.end() - 1, [&](Sampling s) {
        return known->second * samples(s) <= budget(s);
      });
    } else {
      sampling_ = {.coarse = canvas_->choice().path == RenderPath::cpu ? 3 : 1};
    }
    start = Clock::now();
    canvas_->load(prepare_frame(figure_, pixels_, sampling_));
  } while (!canvas_->paint(whole));
  shown_at_ = Clock::now();
  paint_time_ = shown_at_ - start;
  first_sampling_ = sampling_;
  volume_milliseconds_ = canvas_->volume_milliseconds();
  time_per_sample_[kind()] = paint_time_ / samples(sampling_);
}

std::optional<Milliseconds> LivePicture::until_refining() const {
  if (sampling_ == best_sampling) return std::nullopt;
  return std::max(Milliseconds(0), rest - Milliseconds(Clock::now() - shown_at_));
}

void LivePicture::refine() {
  if (until_refining() != Milliseconds(0)) return;
  // What is slow enough to be coarse is slow to finish, so it is made sharp first.
  const Sampling next =
      sampling_.coarse > 1 && budget({}) > frame_budget ? Sampling{} : best_sampling;
  if (!bands_) {
    canvas_->load(prepare_frame(figure_, pixels_, next));
    bands_.emplace(pixels_);
  }
  bool intact = true;
  for (const auto start = Clock::now();
       intact && !bands_->done() && Clock::now() - start < 2 * frame_budget;) {
    bands_->next([&](const Region& rows) { intact = canvas_->paint(rows); });
  }
  if (!intact) {
    paint_quickly();
  } else if (bands_->done()) {
    sampling_ = next;
    bands_.reset();
  }
}

}  // namespace dim3viz
