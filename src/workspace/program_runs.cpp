#include "workspace/program_runs.h"

namespace dim3viz {

ProgramRuns::ProgramRuns(ProgramRequest request, std::function<void()> wake)
    : wake_(std::move(wake)) {
  start(std::move(request));
}

void ProgramRuns::start(ProgramRequest request) {
  cancel();
  request_ = std::move(request);
  stage_ = std::make_shared<std::atomic<Stage>>(Stage::building);
  // It is asked only once the program has started.
  request_.interrupted = [stage = stage_] {
    Stage building = Stage::building;
    stage->compare_exchange_strong(building, Stage::running);
    return *stage == Stage::interrupted;
  };
  // From now, so that a save during the build is not missed.
  files_.watch({request_.files.begin(), request_.files.end()});
  jobs_.emplace_back(
      [request = request_](Progress& progress) { return run_program(request, progress); }, wake_);
  running_ = true;
}

void ProgramRuns::stop() {
  Stage running = Stage::running;
  if (!stage_->compare_exchange_strong(running, Stage::interrupted)) cancel();
}

void ProgramRuns::cancel() {
  if (std::exchange(running_, false)) jobs_.back().cancel();
}

std::optional<double> ProgramRuns::progress() const {
  return running_ ? std::optional(jobs_.back().fraction()) : std::nullopt;
}

bool ProgramRuns::update() {
  if (!files_.take_changes().empty()) start(request_);
  const Job<ProgramRun>* current = running_ ? &jobs_.back() : nullptr;
  jobs_.remove_if([&](const Job<ProgramRun>& job) { return &job != current && job.ready(); });
  if (current == nullptr || !current->ready()) return false;
  running_ = false;
  std::list<Job<ProgramRun>> ended;
  ended.splice(ended.end(), jobs_, std::prev(jobs_.end()));
  try {
    ProgramRun run = ended.front().take();
    files_.watch(run.read);
    recording_ = std::make_shared<const Recording>(std::move(run.recording));
    return true;
  } catch (const CompileError& error) {
    files_.watch(error.read);
    throw;
  }
}

std::shared_ptr<const Recording> ProgramRuns::recording_of(const ProgramSource& source) const {
  const bool same =
      recording_ && source.files == request_.files && source.arguments == recording_->arguments;
  return same ? recording_ : nullptr;
}

}  // namespace dim3viz
