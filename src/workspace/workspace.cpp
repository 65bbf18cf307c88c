#include "workspace/workspace.h"

#include <utility>

#include "volume/open.h"

namespace dim3viz {

Workspace::Workspace(Subject first, std::function<void()> wake)
    : scene_(first.scene),
      subject_(std::move(first)),
      history_(scene_),
      wake_(std::move(wake)),
      volume_(subject_.volume) {
  if (volume_) loaded_source_ = scene_.source;
  adopt_grid();
  history_ = History(scene_);
}

void Workspace::open(const Scene& scene) {
  scene_ = scene;
  jumped_ = true;
  if (scene_.view == View::volume) start_loading();
}

void Workspace::open_volume(const Source& source) {
  show_volume(scene_, source);
  open(scene_);
}

void Workspace::checkpoint() {
  if (!loading_source_) history_.record(subject_.scene);
}

void Workspace::undo() {
  checkpoint();
  scene_ = history_.undo();
}

void Workspace::redo() {
  checkpoint();
  scene_ = history_.redo();
}

void Workspace::start_loading() {
  abandon_loading();
  loading_source_ = scene_.source;
  jobs_.emplace_back(
      [source = scene_.source](Progress& progress) { return load_volume(source, progress); },
      wake_);
}

void Workspace::abandon_loading() {
  if (loading_source_) jobs_.back().cancel();
  loading_source_.reset();
}

void Workspace::collect() {
  if (loading_source_ && jobs_.back().ready()) {
    const Source source = *loading_source_;
    loading_source_.reset();
    try {
      volume_ = jobs_.back().take();
      loaded_source_ = source;
    } catch (const std::exception& error) {
      failure_ = {source, error.what(), dynamic_cast<const UnknownFormat*>(&error) != nullptr};
      scene_ = subject_.scene;
    }
    jobs_.pop_back();
  }
  if (!loading_source_) jobs_.remove_if([](const Job<Loaded>& job) { return job.ready(); });
}

bool Workspace::update() {
  if (scene_.view != View::volume || loading_source_ != scene_.source) abandon_loading();
  collect();
  if (scene_.view == View::volume && loaded_source_ != scene_.source && !loading_source_)
    start_loading();
  if (loading_source_ || (scene_ == subject_.scene && volume_ == subject_.volume)) return false;

  // A launch that suited the last file or view says nothing about this one.
  const bool same_data = !std::exchange(jumped_, false) && volume_ == subject_.volume &&
                         scene_.view == subject_.scene.view;
  const bool was_legal = subject_.drawn != Subject::Drawn::corrected;
  subject_ = examine(scene_, volume_,
                     same_data && was_legal ? std::optional(subject_.launch) : std::nullopt);
  adopt_grid();
  return true;
}

// The sliders show an automatic grid, and start from it when it is turned off.
void Workspace::adopt_grid() {
  scene_.launch.grid = subject_.scene.launch.grid = subject_.requested.grid;
}

std::optional<double> Workspace::loading() const {
  return loading_source_ ? std::optional(jobs_.back().fraction()) : std::nullopt;
}

void Workspace::cancel_loading() {
  if (!loading_source_) return;
  abandon_loading();
  scene_ = subject_.scene;
}

std::optional<Workspace::LoadFailure> Workspace::take_failure() {
  return std::exchange(failure_, std::nullopt);
}

}  // namespace dim3viz
