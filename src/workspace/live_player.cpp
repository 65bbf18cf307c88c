#include "workspace/live_player.h"

#include <fmt/format.h>

#include "scene/animation.h"
#include "subject/explanation.h"

namespace dim3viz {
namespace {

using namespace std::chrono_literals;

/// A frame waits so long for its step, which then has the GPU to itself while it is timed.
constexpr auto step_patience = 8ms;
constexpr auto longest_job = 50ms, rest_before_copy = 250ms;

/// Fewer steps would flicker if each had only one frame.
constexpr std::chrono::duration<double> shortest_play = 1.5s;

constexpr std::size_t least_times = 5, most_times = 31, most_shapes = 64;

}  // namespace

LivePlayer::LivePlayer(Device device, Show show, std::function<void()> wake,
                       std::filesystem::path program)
    : device_(std::move(device)),
      show_(std::move(show)),
      wake_(std::move(wake)),
      program_(std::move(program)) {}

void LivePlayer::reset() {
  job_.reset();
  iterated_.reset();
  steps_.reset();
  shape_.reset();
  heading_for_.reset();
  result_.reset();
  asked_ = {};
  explanation_.reset();
  readings_ = {.device = device_.name};
  has_failed_ = false;
  process_id_ = 0;
}

bool LivePlayer::follow(Workspace& workspace, bool& playing) {
  const Subject& subject = workspace.subject();
  const std::string& buffer = subject.scene.kernel.buffer;
  if (iterated_ && (!subject.checked || subject.iterated != iterated_ || buffer != buffer_))
    reset();
  if (!subject.checked) return false;
  bool changed = !iterated_;
  if (!iterated_) {
    reset();
    iterated_ = subject.iterated;
    buffer_ = buffer;
    // A single launch runs again for every frame.
    const Scene& scene = subject.scene;
    playing |=
        scene.kernel.call.steps() == 1 && !scene.kernel.step && !scene.element && !scene.selected;
  }
  if (job_ && job_->ready()) changed |= collect(workspace.scene(), playing);
  if (!job_) {
    choose_job(subject, workspace.scene(), playing);
    if (job_ && heading_for_ && job_->ready(step_patience))
      changed |= collect(workspace.scene(), playing);
  }
  publish(workspace);
  return changed;
}

void LivePlayer::start_job(std::function<Outcome(Progress&)> work) {
  job_.emplace(std::move(work), wake_);
}

void LivePlayer::choose_job(const Subject& subject, const Scene& scene, bool& playing) {
  const bool is_new_shape = !shape_ || shape_->launches != subject.checked->launches;
  if (has_failed_ && !playing && !is_new_shape) return;
  has_failed_ = false;
  if (!subject.checked->danger.empty()) {
    readings_.problem =
        fmt::format("This launch is not run on the GPU, since {}.", subject.checked->danger);
    return;
  }
  readings_.problem.clear();
  if (is_new_shape) times_.clear();
  is_outdated_ |= is_new_shape;
  shape_ = subject.checked;

  const unsigned last = subject.scene.kernel.call.steps(), position = Track{last}.position(scene);
  if (!steps_) {
    return start_job([device = device_, program = program_, iterated = iterated_,
                      buffer = buffer_](Progress& progress) {
      return Outcome{std::make_shared<LiveSteps>(device, program, iterated, buffer, progress)};
    });
  }
  // The window of the values is that of a copy on the host, so a play starts with one of the
  // output.
  const bool has_window = result_ && (result_->step > 0 || steps_->step() == 0);
  const bool rests =
      !playing && Clock::now() - shown_at_ > rest_before_copy && position == steps_->step();
  if (!heading_for_ && !is_outdated_ && (!has_window || (rests && readings_.is_ahead))) {
    return start_job([steps = steps_, shape = shape_](Progress& progress) {
      return Outcome{.snapshot = steps->snapshot(*shape, progress)};
    });
  }

  const ExplanationQuestion question{result_, subject.scene.element, subject.scene.selected};
  if (question.element && question.element != asked_.element && asked_.result) playing = false;
  if (playing) {
    asked_ = question;
    explanation_.reset();
    if (last > 1 && !heading_for_ &&
        Clock::now() - shown_at_ < shortest_play / last - step_patience)
      return;
    played_from_ = position;
    const unsigned wanted = position % last + 1;
    return start_steps(wanted, wanted <= steps_->step(), true);
  }
  played_from_.reset();
  if (heading_for_ || is_outdated_ || position != steps_->step())
    return start_steps(position, is_outdated_ || position < steps_->step(), false);
  if (readings_.is_ahead || (asked_ == question && explanation_)) return;
  asked_ = question;
  explanation_.reset();
  if (question.element ? all(lessThan(*question.element, result_->size))
                       : question.thread.has_value())
    start_job([question](Progress& progress) {
      return Outcome{.explanation = explain(question, progress)};
    });
}

void LivePlayer::start_steps(unsigned wanted, bool rewinds, bool plays) {
  heading_for_ = wanted;
  is_outdated_ = false;
  // A shape that is only looked at still gets a time that can be trusted.
  const bool needs_times = !plays && rewinds && times_.size() + wanted < least_times;
  start_job([=, steps = steps_, shape = shape_](Progress& progress) {
    Outcome outcome;
    const auto run_to = [&](unsigned step) {
      std::ranges::copy(steps->run_to(step, *shape, longest_job, progress),
                        std::back_inserter(outcome.times));
    };
    for (const auto start = Clock::now();
         needs_times && outcome.times.size() < least_times && Clock::now() - start < longest_job;) {
      steps->rewind();
      run_to(1);
    }
    if (rewinds) steps->rewind();
    run_to(wanted);
    return outcome;
  });
}

void LivePlayer::take_times(const std::vector<double>& times) {
  if (times.empty()) return;
  times_.insert(times_.end(), times.begin(), times.end());
  while (times_.size() > most_times) times_.pop_front();
  std::vector<double> sorted(times_.begin(), times_.end());
  std::ranges::sort(sorted);
  const double median = sorted[(sorted.size() - 1) / 2];
  const Dim3 block = shape_->launches.front().block;
  auto& shapes = readings_.shapes;
  std::erase_if(shapes, [&](const LiveReadings::Shape& shape) { return shape.block == block; });
  if (shapes.size() == most_shapes) shapes.erase(shapes.begin());
  shapes.push_back({block, median, steps_->bytes_of_step(*shape_) / std::max(median, 1e-6) / 1e6});
}

bool LivePlayer::collect(Scene& scene, bool& playing) try {
  const Outcome outcome = job_->take();
  job_.reset();
  if (outcome.steps) {
    steps_ = outcome.steps;
    return false;
  }
  process_id_ = steps_->process_id();
  take_times(outcome.times);
  explanation_ = outcome.explanation;
  if (outcome.snapshot) {
    result_ = outcome.snapshot;
    readings_.step = result_->step;
    readings_.is_ahead = false;
  }
  if (heading_for_ != steps_->step()) return !heading_for_;
  heading_for_.reset();
  // The user may have moved the timeline meanwhile.
  if (played_from_ == Track{scene.kernel.call.steps()}.position(scene)) {
    scene.kernel.step = steps_->step();
    scene.time = 1;
  }
  shown_at_ = Clock::now();
  if (!result_ || (result_->step == 0 && steps_->step() > 0)) return false;
  show_(result_->volume->voxels, steps_->voxels());
  readings_.step = steps_->step();
  readings_.is_ahead = true;
  return true;
} catch (const std::exception& error) {
  job_.reset();
  readings_.problem =
      fmt::format("The kernel has stopped on the GPU: {}. Play starts it again.", error.what());
  heading_for_.reset();
  process_id_ = 0;
  has_failed_ = true;
  playing = false;
  return true;
}

void LivePlayer::publish(Workspace& workspace) const {
  auto readings = std::make_shared<LiveReadings>(readings_);
  if (readings->is_ahead) {
    readings->catch_up = [device = device_, program = program_, iterated = iterated_,
                          buffer = buffer_, shape = shape_,
                          step = readings_.step](Progress& progress) {
      LiveSteps steps(device, program, iterated, buffer, progress);
      while (steps.step() < step) steps.run_to(step, *shape, longest_job, progress);
      return steps.snapshot(*shape, progress);
    };
  }
  workspace.show_live(std::move(readings), result_, explanation_);
}

}  // namespace dim3viz
