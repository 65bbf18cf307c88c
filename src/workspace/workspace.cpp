#include "workspace/workspace.h"

#include <utility>
#include "launch/gpu_model.h"
#include "scene/another_file.h"
#include "scene/feeding.h"
#include "subject/code.h"
#include "subject/following.h"
#include "subject/program.h"
#include "volume/open.h"
#include "workspace/scratch.h"

namespace dim3viz {
namespace {

/// A small kernel runs in less, and then keeps up with a slider.
constexpr std::chrono::milliseconds patience{30};

bool is_code(const Stock::value_type& item) {
  return std::holds_alternative<CodeQuestion>(item.first);
}

/// Null unless it is a volume, whether to be drawn or for a kernel.
const Source* source_in(const Need* need) {
  const auto* feed = std::get_if<FeedQuestion>(need);
  return feed != nullptr && feed->kind == Feed::volume ? &feed->source : std::get_if<Source>(need);
}

/// What a permission to compile covers: this source and its reference, in either mode, for any GPU
/// and with any lines switched off.
std::pair<CompileOptions, CompileOptions> as_allowed(const Scene& scene) {
  std::pair both{scene.kernel.source, scene.kernel.reference.source};
  for (CompileOptions* each : {&both.first, &both.second}) {
    std::error_code unreadable;
    if (!each->file.empty()) each->file = weakly_canonical(each->file, unreadable);
  }
  both.first.mode = Mode::written;
  both.first.off.clear();
  both.first.instances = code_question(scene).options.instances;
  both.second.instances = {scene.kernel.reference.kernel};
  return both;
}

}  // namespace

Workspace::Workspace(Subject first, std::function<void()> wake, Hardware hardware)
    : subject_(std::move(first)),
      scene_(subject_.scene),
      history_(scene_),
      wake_(std::move(wake)),
      hardware_(std::move(hardware)),
      stock_(subject_.stock) {
  for (const auto& item : stock_) {
    if (is_code(item))
      sources_.watch(std::get<std::shared_ptr<const LoadedCode>>(item.second)->compiled.read);
  }
  if (subject_.run) kernel_data_ = data_of(*subject_.run);
}

void Workspace::remember_permission() {
  if (!subject_.scene.kernel.trusted) return;
  auto source = as_allowed(subject_.scene);
  if (std::ranges::count(allowed_, source) == 0) allowed_.push_back(std::move(source));
}

void Workspace::open(const Scene& scene) {
  remember_permission();
  scene_ = scene;
  // A second figure may name other code, and would share the permission.
  if (scene.beside.empty() && std::ranges::count(allowed_, as_allowed(scene)) > 0)
    scene_.kernel.trusted = true;
  // There is no launch to replay until the user runs the program.
  if (const ProgramSource& program = scene.program.source;
      !program.files.empty() && scene.program.launch > 0 &&
      !(runs_ && runs_->recording_of(program))) {
    switch_view(scene_, view_named("program"));
    choose_launch(scene_, 0);
  }
  jumped_ = whole_ = true;
  retrying_ = false;
  obstacle_.reset();
  abandon_fetching();
  stock_.clear();
}

void Workspace::turn_to(const Scene& scene) {
  Stock kept = std::move(stock_);
  open(scene);
  stock_ = std::move(kept);
}

void Workspace::open_volume(const Source& source) {
  const Scene shown = scene_;
  show_volume(scene_, source);
  pair_with_shown(scene_, shown);
  forget_words(scene_);
  open(scene_);
}

void Workspace::reload_code() {
  std::erase_if(stock_, is_code);
  abandon_fetching();
  jumped_ = true;
}

void Workspace::checkpoint() {
  if (!fetching_) history_.record(subject_.scene);
}

void Workspace::undo() {
  checkpoint();
  scene_ = history_.undo();
  whole_ = true;
}

void Workspace::redo() {
  checkpoint();
  scene_ = history_.redo();
  whole_ = true;
}

void Workspace::start_fetching(const Need& need) {
  if (fetching_ == need) return;
  if (fetching_) jobs_.back().cancel();
  fetching_.emplace(need);
  // From now, so that a save during the compilation is not missed.
  if (const auto* code = std::get_if<CodeQuestion>(&need)) sources_.watch({code->options.file});
  jobs_.emplace_back(
      [need, hardware = hardware_](Progress& progress) { return fetch(need, hardware, progress); },
      wake_);
}

void Workspace::abandon_fetching() {
  if (fetching_) jobs_.back().cancel();
  fetching_.reset();
  passing_.reset();
}

void Workspace::give_up(const Need* need, const std::exception& error) {
  if (unpair(need, error)) return;
  const auto* refusal = dynamic_cast<const CompileError*>(&error);
  if (refusal != nullptr) sources_.watch(refusal->read);
  const bool of_new_code = jumped_ && needs_of(scene_).code && source_in(need) == nullptr;
  if (refusal != nullptr || of_new_code || dynamic_cast<const Untrusted*>(&error) != nullptr) {
    obstacle_ = {scene_, std::current_exception()};
  } else {
    const auto* source = source_in(need);
    failure_ = {source != nullptr ? *source : Source{}, error.what(),
                source != nullptr && dynamic_cast<const UnknownFormat*>(&error) != nullptr};
  }
  cancel_loading();
}

void Workspace::receive(const Need& need, Supply supply) {
  if (const auto* code = std::get_if<std::shared_ptr<const LoadedCode>>(&supply)) {
    if (!(*code)->replay) sources_.watch((*code)->compiled.read);
    obstacle_.reset();
    if (retrying_ && need == Need(code_question(scene_)))
      forget_what_is_gone(scene_.kernel.call, **code);
  }
  if (const auto* program = std::get_if<ProgramSource>(&need))
    sources_.watch({program->files.begin(), program->files.end()});
  stock_.emplace_back(need, std::move(supply));
}

void Workspace::collect() {
  if (!completion_.empty() && completion_.front().ready()) {
    try {
      receive(*attempted_, completion_.front().take());
      outdated_ = true;
    } catch (const std::exception& error) {
      failure_ = {{}, error.what()};
    }
    completion_.clear();
  }
  if (fetching_ && jobs_.back().ready()) {
    const Need need = *std::exchange(fetching_, std::nullopt);
    try {
      receive(need, jobs_.back().take());
    } catch (const std::exception& error) {
      passing_.reset();
      // Trouble with what the user has since moved on from is no news.
      if (scene_ == fetching_for_) give_up(&need, error);
    }
    jobs_.pop_back();
  }
  const Job<Supply>* current = fetching_ ? &jobs_.back() : nullptr;
  jobs_.remove_if([&](const Job<Supply>& job) { return &job != current && job.ready(); });
}

void Workspace::reload_if_saved() {
  const auto saved = sources_.take_changes();
  if (saved.empty()) return;
  const auto matters = [&](const std::vector<std::filesystem::path>& files) {
    return std::ranges::find_first_of(files, saved) != files.end();
  };
  // The text of a program that has not run is read again, and nothing more.
  outdated_ =
      std::erase_if(stock_,
                    [&](const auto& item) {
                      const auto* program = std::get_if<ProgramSource>(&item.first);
                      return program != nullptr &&
                             !std::get<std::shared_ptr<const Recording>>(item.second)->has_run &&
                             matters({program->files.begin(), program->files.end()});
                    }) > 0 ||
      outdated_;
  const std::size_t stale = std::erase_if(stock_, [&](const auto& item) {
    return is_code(item) &&
           matters(std::get<std::shared_ptr<const LoadedCode>>(item.second)->compiled.read);
  });
  const bool compiling = fetching_ && std::holds_alternative<CodeQuestion>(*fetching_);
  if (stale == 0 && (!obstacle_ || obstacle_->of_run) && !compiling) return;
  // With the same source on show, the user may have moved its sliders since.
  if (obstacle_ && obstacle_->scene.kernel.source != scene_.kernel.source)
    scene_ = obstacle_->scene;
  if (!needs_of(scene_).code) return;
  abandon_fetching();
  jumped_ = retrying_ = true;
  move_lines_off(scene_, subject_);
}

void Workspace::run(std::vector<std::string> arguments, std::vector<std::string> nvcc_flags) {
  const Scene& shown = subject_.scene;
  if (shown.program.source.files.empty()) return;
  ProgramRequest request{.files = shown.program.source.files,
                         .nvcc_flags = std::move(nvcc_flags),
                         .arguments = std::move(arguments),
                         .settings = {.keeps_launches = true}};
  if (shown.gpu && !shown.program.open.gpu) request.settings.gpu = print_gpu(*shown.gpu);
  obstacle_.reset();
  if (runs_ && runs_->request().files == request.files) return runs_->start(std::move(request));
  runs_.emplace(std::move(request), wake_);
}

void Workspace::stop_running() {
  if (runs_) runs_->stop();
}

void Workspace::follow_runs() {
  if (!runs_) return;
  const std::vector<std::string>& files = runs_->request().files;
  if (files != scene_.program.source.files) {
    // It is kept for as long as the other scene may still fail to load.
    if (files != subject_.scene.program.source.files) runs_.reset();
    return;
  }
  try {
    if (runs_->update()) show_run();
  } catch (const std::exception&) {
    obstacle_ = {scene_, std::current_exception(), true};
  }
}

void Workspace::show_run() {
  ProgramSettings& program = scene_.program;
  program.source.arguments = runs_->request().arguments;
  // The launch that was on show may be gone, and its sizes may have changed.
  const auto recording = runs_->recording_of(program.source);
  const std::vector<unsigned> launches = launch_events(*recording);
  const std::size_t open = std::max(program.launch, 1U);
  const bool stays = subject_.recording && subject_.recording->has_run && open <= launches.size() &&
                     !open_launch(*recording, launches[open - 1]).empty();
  if (!stays && needs_of(scene_).code) switch_view(scene_, view_named("program"));
  choose_launch(scene_, stays ? program.launch : 0);
  program.step.reset();
  scene_.time = 1;
  std::erase_if(stock_,
                [](const auto& item) { return std::holds_alternative<ProgramSource>(item.first); });
  obstacle_.reset();
  outdated_ = true;
}

bool Workspace::advance(const std::optional<Launch>& last_legal) {
  for (;;) {
    follow_new_code();
    auto outcome = try_examine(scene_, stock_, last_legal, pace_);
    const auto* need = std::get_if<Need>(&outcome);
    if (need == nullptr) {
      adopt(std::get<Subject>(std::move(outcome)));
      return true;
    }
    const auto* program = std::get_if<ProgramSource>(need);
    if (auto recording = program != nullptr && runs_ ? runs_->recording_of(*program) : nullptr) {
      stock_.emplace_back(*need, std::move(recording));
      continue;
    }
    if (is_quick(*need)) {
      Progress progress;
      receive(*need, fetch(*need, hardware_, progress));
      continue;
    }
    const bool fresh = fetching_ != *need;
    start_fetching(*need);
    fetching_for_ = scene_;
    if (!fresh || !is_often_quick(*need) || !jobs_.back().ready(patience)) return false;
    collect();
    if (scene_ == subject_.scene && !jumped_ && !outdated_) return false;  // It failed.
  }
}

void Workspace::stop_completing() {
  for (Job<Supply>& job : completion_) job.cancel();
  jobs_.splice(jobs_.begin(), completion_);
}

void Workspace::keep_completing() {
  // What the user asks for next needs the processor more.
  if (attempted_ != subject_.unfinished || (fetching_ && !completion_.empty())) {
    stop_completing();
    attempted_.reset();
  }
  if (attempted_ || !subject_.unfinished || fetching_) return;
  attempted_ = subject_.unfinished;
  completion_.emplace_back([need = *attempted_, hardware = hardware_](
                               Progress& progress) { return fetch(need, hardware, progress); },
                           wake_);
}

bool Workspace::update() {
  collect();
  reload_if_saved();
  follow_runs();
  const bool changed = catch_up();
  keep_completing();
  return changed;
}

bool Workspace::catch_up() {
  if (scene_ == subject_.scene && !jumped_ && !outdated_) {
    abandon_fetching();
    whole_ = false;
    return false;
  }
  if (!whole_) {
    take_along();
    follow_feed();
  }
  // A launch that suited the last file or view says nothing about this one.
  const bool continues = !jumped_ && scene_.view == subject_.scene.view &&
                         scene_.source == subject_.scene.source &&
                         scene_.kernel.source == subject_.scene.kernel.source &&
                         subject_.drawn != Subject::Drawn::corrected;
  try {
    if (continues && subject_.checked) return follow_drag();
    return advance(continues ? std::optional(subject_.launch) : std::nullopt);
  } catch (const std::exception& error) {
    give_up(nullptr, error);
    return false;
  }
}

void Workspace::adopt(Subject subject) {
  abandon_fetching();
  jumped_ = outdated_ = whole_ = retrying_ = false;
  if (shows_another_file(subject_.scene, subject.scene)) kernel_data_.reset();
  subject_ = std::move(subject);
  scene_ = subject_.scene;
  if (subject_.run) kernel_data_ = data_of(*subject_.run);
  // The volume, the program with its times, and the code stay while another view is on show, so
  // that coming back is instant.
  const auto program =
      std::ranges::find(stock_, Need(scene_.program.source), &Stock::value_type::first);
  const Need times = ChronicleQuestion{
      program == stock_.end() ? nullptr
                              : std::get<std::shared_ptr<const Recording>>(program->second)};
  std::erase_if(stock_, [&](const auto& item) {
    return item.first != times && item.first != Need(scene_.source) &&
           item.first != Need(scene_.program.source) && item.first != Need(code_question(scene_)) &&
           std::ranges::count(subject_.stock, item.first, &Stock::value_type::first) == 0;
  });
}

std::optional<double> Workspace::loading() const {
  if (fetching_) return jobs_.back().fraction();
  return completion_.empty() ? std::nullopt : std::optional(completion_.front().fraction());
}

void Workspace::cancel_loading() {
  abandon_fetching();
  stop_completing();
  jumped_ = retrying_ = outdated_ = whole_ = false;
  scene_ = subject_.scene;
  stock_ = subject_.stock;
}

std::optional<Workspace::LoadFailure> Workspace::take_failure() {
  return std::exchange(failure_, std::nullopt);
}

}  // namespace dim3viz
