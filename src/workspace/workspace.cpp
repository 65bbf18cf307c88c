#include "workspace/workspace.h"

#include <utility>
#include "volume/open.h"

namespace dim3viz {
namespace {

/// The sliders show an automatic grid, and start from it when it is turned off.
Subject with_grid_in_scene(Subject subject) {
  subject.scene.launch.grid = subject.requested.grid;
  return subject;
}

}  // namespace

Workspace::Workspace(Subject first, std::function<void()> wake, Hardware hardware)
    : subject_(with_grid_in_scene(std::move(first))),
      scene_(subject_.scene),
      history_(scene_),
      wake_(std::move(wake)),
      hardware_(std::move(hardware)),
      stock_(subject_.stock) {}

void Workspace::open(const Scene& scene) {
  scene_ = scene;
  jumped_ = true;
  abandon_fetching();
  stock_.clear();
}

void Workspace::open_volume(const Source& source) {
  show_volume(scene_, source);
  open(scene_);
}

void Workspace::checkpoint() {
  if (!fetching_) history_.record(subject_.scene);
}

void Workspace::undo() {
  checkpoint();
  scene_ = history_.undo();
}

void Workspace::redo() {
  checkpoint();
  scene_ = history_.redo();
}

void Workspace::start_fetching(const Need& need) {
  if (fetching_ == need) return;
  if (fetching_) jobs_.back().cancel();
  fetching_.emplace(need);
  jobs_.emplace_back(
      [need, hardware = hardware_](Progress& progress) { return fetch(need, hardware, progress); },
      wake_);
}

void Workspace::abandon_fetching() {
  if (fetching_) jobs_.back().cancel();
  fetching_.reset();
}

void Workspace::give_up(const Need& need, const std::exception& error) {
  const auto* source = std::get_if<Source>(&need);
  failure_ = {source != nullptr ? *source : Source{}, error.what(),
              dynamic_cast<const UnknownFormat*>(&error) != nullptr};
  cancel_loading();
}

void Workspace::collect() {
  if (fetching_ && jobs_.back().ready()) {
    const Need need = *std::exchange(fetching_, std::nullopt);
    try {
      stock_.emplace_back(need, jobs_.back().take());
    } catch (const std::exception& error) {
      // Trouble with what the user has since moved on from is no news.
      const auto outcome = try_examine(scene_, stock_);
      if (const auto* wanted = std::get_if<Need>(&outcome); wanted != nullptr && *wanted == need)
        give_up(need, error);
    }
    jobs_.pop_back();
  }
  const Job<Supply>* current = fetching_ ? &jobs_.back() : nullptr;
  jobs_.remove_if([&](const Job<Supply>& job) { return &job != current && job.ready(); });
}

bool Workspace::update() {
  collect();
  if (scene_ == subject_.scene && !jumped_) {
    abandon_fetching();
    return false;
  }
  // A launch that suited the last file or view says nothing about this one.
  const bool continues = !jumped_ && scene_.view == subject_.scene.view &&
                         scene_.source == subject_.scene.source &&
                         subject_.drawn != Subject::Drawn::corrected;
  for (;;) {
    auto outcome =
        try_examine(scene_, stock_, continues ? std::optional(subject_.launch) : std::nullopt);
    const auto* need = std::get_if<Need>(&outcome);
    if (need == nullptr) {
      adopt(std::get<Subject>(std::move(outcome)));
      return true;
    }
    if (!is_quick(*need)) {
      start_fetching(*need);
      return false;
    }
    try {
      Progress progress;
      stock_.emplace_back(*need, fetch(*need, hardware_, progress));
    } catch (const std::exception& error) {
      give_up(*need, error);
      return false;
    }
  }
}

void Workspace::adopt(Subject subject) {
  abandon_fetching();
  jumped_ = false;
  subject_ = with_grid_in_scene(std::move(subject));
  scene_ = subject_.scene;
  // The volume stays while another view is on show, so that coming back to it is instant.
  std::erase_if(stock_, [&](const auto& item) {
    return item.first != Need(scene_.source) &&
           std::ranges::count(subject_.stock, item.first, &Stock::value_type::first) == 0;
  });
}

std::optional<double> Workspace::loading() const {
  return fetching_ ? std::optional(jobs_.back().fraction()) : std::nullopt;
}

void Workspace::cancel_loading() {
  abandon_fetching();
  jumped_ = false;
  scene_ = subject_.scene;
  stock_ = subject_.stock;
}

std::optional<Workspace::LoadFailure> Workspace::take_failure() {
  return std::exchange(failure_, std::nullopt);
}

}  // namespace dim3viz
