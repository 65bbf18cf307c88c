#include "subject/subject.h"

#include <fmt/format.h>
#include <algorithm>
#include "compile/written_launch.h"
#include "launch/check.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "scene/animation.h"
#include "scene/beside.h"
#include "scene/feeding.h"
#include "subject/comparison.h"
#include "subject/kernel_result.h"
#include "subject/program.h"
#include "subject/reference.h"
#include "subject/replay.h"
#include "subject/taker.h"
#include "subject/verdict.h"

namespace dim3viz {
namespace {

class Examiner {
 public:
  Examiner(const Scene& scene, const Needs& needs, const Stock& stock, Pace pace = Pace::thorough)
      : needs_(needs), taker_{&stock, {.scene = scene}, pace} {}

  std::variant<Subject, Need> run(const std::optional<Launch>& last_legal) && {
    if (!take_inputs()) return taker_.lacking;
    choose_data();
    choose_launch(last_legal);
    if (!take_answers() || (needs_.run && !take_run())) return taker_.lacking;
    subject_.findings = check(subject_.requested, subject_.scene.arch,
                              needs_.allocation ? std::nullopt : subject_.data);
    if (needs_.run) add_kernel_findings();
    if (needs_.volume && needs_.run)
      subject_.data = {.size = subject_.result ? subject_.result->size
                                               : Size3(subject_.volume->voxels->size)};
    return std::move(subject_);
  }

 private:
  template <class T>
  bool take(Need need, std::shared_ptr<const T>& into) {
    return taker_.take(std::move(need), into);
  }

  /// What the launch and the data depend on.
  bool take_inputs() {
    const Scene& scene = subject_.scene;
    const bool of_program =
        needs_.recording || needs_.chronicles || (needs_.code && has_program(scene));
    return (!of_program || take_recording()) && (!needs_.code || take_code()) &&
           (!needs_.volume || needs_.run || take(scene.source, subject_.volume)) &&
           (!needs_.photo || take(scene.picture, subject_.photo)) &&
           (!needs_.frame_times || take(FrameQuestion{}, subject_.frame_times));
  }

  bool take_recording() {
    if (!take(subject_.scene.program.source, subject_.recording)) return false;
    take_recorded_gpu(subject_.scene, *subject_.recording);
    if (choose_view_of(*subject_.recording, subject_.scene)) needs_ = needs_of(subject_.scene);
    return !needs_.chronicles || take(ChronicleQuestion{subject_.recording}, subject_.chronicles);
  }

  bool take_code() {
    const bool replays = subject_.recording && subject_.recording->has_run;
    if (!(replays ? take_replay() : take_source())) return false;
    return !needs_.resources ||
           take(ResourcesQuestion{subject_.code, subject_.scene.kernel.call.name}, resources_);
  }

  bool take_replay() {
    Scene& scene = subject_.scene;
    require_no_comparison(scene);
    if (scene.program.launch == 0) {
      // What was read from a program's file before it ran is no longer wanted.
      if (!scene.program.source.files.empty()) dim3viz::choose_launch(scene, 0);
      scene.program.launch = first_replayable(*subject_.recording, scene.kernel.call.name);
    }
    if (!take(ReplayQuestion{subject_.recording, scene.program.launch}, subject_.code))
      return false;
    take_recorded_launch(scene, *subject_.code);
    return true;
  }

  /// Also settles what the scene leaves to the source: which kernel, and its launch.
  bool take_source() {
    Scene& scene = subject_.scene;
    if (scene.program.launch > 0) {
      throw std::invalid_argument(
          "A launch can be replayed only after its program has run, and a scene never runs one. "
          "Run it in the program view, or record it with `dim3viz run --record`.");
    }
    if (!take(code_question(scene), subject_.code)) return false;
    scene.kernel.source.kept.texts = subject_.code->compiled.unedited;
    std::string& name = scene.kernel.call.name;
    const ptx::Kernel& kernel = subject_.code->kernel(name);
    if (name.empty()) name = subject_.code->unique_name(kernel);
    if (!take_binding_of(taker_)) return false;
    if (subject_.binding) return !needs_.run || take_other_code();
    const WrittenLaunch* written = launch_of(subject_.code->compiled, kernel);
    const Reference& reference = scene.kernel.reference;
    const bool borrows =
        scene.kernel.own_launch && !reference.empty() && (written == nullptr || !written->whole);
    if ((needs_.run || borrows) && !take_other_code()) return false;
    if (const auto start =
            borrows ? borrowed_start(kernel, *other_code_, reference.kernel) : std::nullopt) {
      subject_.from_file = take_start(scene, *start);
      return true;
    }
    // Once the scene has taken its start, the stock keeps it, to tell where the launch came from.
    std::shared_ptr<const KernelStart> start;
    if (!take(StartQuestion{subject_.code, name}, start) && scene.kernel.own_launch) return false;
    if (scene.kernel.own_launch) subject_.from_file = take_start(scene, *start);
    subject_.launch_is_guess = start && (written == nullptr || !written->whole) && !scene.data &&
                               start->launch.grid == scene.launch.grid &&
                               start->launch.block == scene.launch.block;
    return true;
  }

  bool take_other_code() {
    auto question = other_code_question(subject_.scene);
    if (!question) return true;
    if (!take(*question, other_code_)) {
      // An edit may be what mends the file.
      question->may_fail = subject_.scene.kernel.reference.empty();
      if (!take(*question, other_code_)) return false;
      if (question->may_fail && other_code_->compiled.kernels.empty()) other_code_.reset();
    }
    if (CompileOptions& source = subject_.scene.kernel.reference.source; !source.file.empty())
      source.kept.texts = other_code_->compiled.unedited;
    return true;
  }

  void choose_data() {
    const Scene& scene = subject_.scene;
    std::optional<Size3> size = scene.data;
    if (!size && needs_.data) size = sample_data;
    if (subject_.volume) size = subject_.volume->voxels->size;
    if (subject_.photo) size = subject_.photo->size();
    if (subject_.binding) size = subject_.binding->data->size;
    if (size) subject_.data = {.size = *size, .mapping = scene.mapping, .tiling = scene.tiling};
  }

  void choose_launch(const std::optional<Launch>& last_legal) {
    const Scene& scene = subject_.scene;
    subject_.requested = requested_launch(scene, subject_.data);
    if (subject_.binding && scene.auto_grid)
      subject_.requested.grid = subject_.binding->launch.grid;
    // Sliders and sweeps show an automatic grid, and start from it when it is turned off.
    subject_.scene.launch.grid = subject_.requested.grid;
    if (subject_.code)
      subject_.requested = as_compiled(subject_.requested, *subject_.code, scene.kernel.call);
    if (resources_) subject_.requested = with_resources(subject_.requested, *resources_);
    subject_.launch = subject_.requested;
    if (!is_legal(subject_.requested, scene.arch)) {
      const bool keep = last_legal && is_legal(*last_legal, scene.arch);
      subject_.launch =
          keep ? *last_legal : corrected(subject_.requested, scene.arch, subject_.data);
      subject_.drawn = keep ? Subject::Drawn::last_legal : Subject::Drawn::corrected;
    }
    if (scene.selected) {
      subject_.selected = Thread{.block = min(scene.selected->block, subject_.launch.grid - 1U),
                                 .thread = min(scene.selected->thread, subject_.launch.block - 1U)};
    }
  }

  /// What depends on the launch and the data.
  bool take_answers() {
    const Scene& scene = subject_.scene;
    const Launch& launch = subject_.launch;
    auto& data = subject_.data;
    if (data && data->mapping == Mapping::typed && !needs_.allocation &&
        !take(Census::Question{scene.index, {launch.grid, launch.block}, data->size}, data->census))
      return false;
    if (needs_.pitched_element > 0 && product(data->size) <= most_pitched_elements)
      return take(PitchQuestion{data->size.x * needs_.pitched_element}, subject_.pitch);
    return !needs_.timeline || take(launch, subject_.timeline);
  }

  RunQuestion question_for_figures() const {
    const Scene& scene = subject_.scene;
    RunQuestion question = run_question(subject_, subject_.launch);
    // Only the block matters, so choosing another of its threads runs nothing again.
    question.selected = Thread{subject_.selected.value_or(Thread{}).block};
    question.for_figures = true;
    if (needs_.element && scene.element) {
      question.buffer = scene.kernel.buffer;
      question.element = scene.element;
    }
    question.follows_values = needs_.values;
    question.counts_arithmetic = needs_.arithmetic;
    question.follows_instructions = needs_.instructions;
    if (needs_.modelled) question.modelled_on = gpu_of(scene);
    if (needs_.arithmetic || needs_.modelled) question.rivals = scene.kernel.rivals;
    question.iterated = subject_.iterated;
    if (plays_steps(scene))
      question.turn = std::max(Track{scene.kernel.call.steps()}.position(scene), 1U);
    return question;
  }

  Need need_for(const RunQuestion& question) const {
    if (!other_code_) return question;
    return ComparisonQuestion{question, other_code_, subject_.scene.kernel.reference};
  }

  bool take_run_of(const RunQuestion& question) {
    if (!other_code_) return take(question, subject_.run);
    if (!take(need_for(question), subject_.comparison)) return false;
    subject_.run = subject_.comparison->own;
    return true;
  }

  /// Only a launch that has been checked whole may go on to the GPU.
  bool take_whole_or_sample() {
    const RunQuestion whole = question_for_figures();
    if (take_run_of(whole)) return true;
    if (taker_.pace == Pace::thorough || subject_.scene.kernel.on_gpu || needs_.sweep) return false;
    RunQuestion sample = whole;
    sample.hurry = true;
    if (!take_run_of(sample)) return false;
    if (subject_.run->is_hurried() || (other_code_ && subject_.comparison->other->is_hurried()))
      subject_.unfinished = need_for(whole);
    return true;
  }

  /// They replace those of the launch alone, unless another launch had to stand in for it.
  void add_kernel_findings() {
    std::vector<Finding>& findings = subject_.findings;
    std::erase_if(findings, [&](const Finding& finding) {
      return subject_.drawn == Subject::Drawn::as_asked || finding.code == Code::uncovered ||
             finding.code == Code::swapped_axes || finding.severity == Severity::note;
    });
    std::span<const Finding> of_gpu;
    if (subject_.timing) of_gpu = subject_.timing->findings;
    std::ranges::move(
        subject_.result ? findings_of_steps(subject_) : findings_of(*subject_.run, of_gpu),
        std::back_inserter(findings));
    if (subject_.comparison)
      std::ranges::copy(subject_.comparison->findings, std::back_inserter(findings));
    std::ranges::stable_sort(findings, {}, &Finding::severity);
  }

  bool take_run() {
    const Scene& scene = subject_.scene;
    const KernelSettings& kernel = scene.kernel;
    const bool has_steps = kernel.call.steps() > 1 || (needs_.volume && subject_.binding);
    if (has_steps && !take_steps(taker_)) return false;
    if (has_steps && needs_.volume) {
      return (kernel.reference.empty() || take_run_of(run_question(subject_, subject_.launch))) &&
             take_result(taker_);
    }
    if (!take_whole_or_sample()) return false;
    if (needs_.volume) return take(BufferQuestion{subject_.run, kernel.buffer}, subject_.volume);
    // A name that is wrong is refused here, since a view cannot refuse.
    if (!subject_.run->records.empty() && (scene.element || !kernel.buffer.empty()))
      subject_.run->find_array(kernel.buffer);
    if (!kernel.on_gpu && !needs_.sweep) return true;
    require_trust_for_gpu(scene);
    return take(TimingQuestion{subject_.run, needs_.sweep}, subject_.timing);
  }

  Needs needs_;
  Taker taker_;
  Subject& subject_ = taker_.subject;
  std::shared_ptr<const Resources> resources_;
  std::shared_ptr<const LoadedCode> other_code_;  ///< What the kernel is compared with.
};

template <class Attempt>
Subject fetch_until_done(Stock stock, const Hardware& hardware, Progress& progress,
                         const Attempt& attempt) {
  for (;;) {
    auto outcome = attempt(stock);
    const auto* need = std::get_if<Need>(&outcome);
    if (need == nullptr) return std::get<Subject>(std::move(outcome));
    stock.emplace_back(*need, fetch(*need, hardware, progress));
  }
}

}  // namespace

std::variant<Subject, Need> try_examine(const Scene& scene, const Stock& stock,
                                        const std::optional<Launch>& last_legal, Pace pace) {
  auto first = Examiner(scene, needs_of(scene), stock, pace).run(last_legal);
  auto* subject = std::get_if<Subject>(&first);
  if (subject == nullptr || scene.beside.empty()) return first;

  const Scene beside = beside_scene(subject->scene);
  auto second =
      Examiner(beside, needs_of(beside), stock, std::min(pace, Pace::first_look)).run(std::nullopt);
  auto* other = std::get_if<Subject>(&second);
  if (other == nullptr) return second;
  subject->stock.insert(subject->stock.end(), other->stock.begin(), other->stock.end());
  if (!subject->unfinished) subject->unfinished = other->unfinished;
  subject->beside = std::make_shared<const Subject>(std::move(*other));
  return first;
}

Subject examine_with(const Scene& scene, Stock stock, const Hardware& hardware, Progress& progress,
                     const std::optional<Launch>& last_legal) {
  return fetch_until_done(std::move(stock), hardware, progress, [&](const Stock& fetched) {
    return try_examine(scene, fetched, last_legal);
  });
}

Subject examine_launch(const Scene& scene, Stock stock, Progress& progress) {
  return fetch_until_done(std::move(stock), {}, progress, [&](const Stock& fetched) {
    return Examiner(scene, {.code = true}, fetched).run(std::nullopt);
  });
}

RunQuestion run_question(const Subject& subject, const Launch& launch) {
  const Scene& scene = subject.scene;
  return {.code = subject.code,
          .call = scene.kernel.call,
          .launch = launch,
          .arch = scene.arch,
          .sms = scene.gpu ? scene.gpu->sms : 0,
          .data = subject.binding ? std::nullopt : subject.data,
          .selected = scene.selected,
          .launch_is_guess = subject.launch_is_guess,
          .binding = subject.binding,
          .follows_variables = scene.selected || !scene.kernel.variable.empty()};
}

Subject examine(const Scene& scene, std::shared_ptr<const LoadedVolume> volume,
                const std::optional<Launch>& last_legal) {
  Stock stock;
  if (volume) stock.emplace_back(scene.source, std::move(volume));
  Progress progress;
  return examine_with(scene, std::move(stock), {}, progress, last_legal);
}

void require_thread(const Launch& launch, const Thread& thread) {
  if (contains(launch, thread)) return;
  throw std::invalid_argument(
      fmt::format("This launch has no thread {} in block {}. Blocks run from (0, 0, 0) to {}, and "
                  "threads to {}.",
                  tuple(thread.thread), tuple(thread.block), tuple(launch.grid - 1U),
                  tuple(launch.block - 1U)));
}

}  // namespace dim3viz
