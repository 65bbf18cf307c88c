#include "subject/subject.h"

#include <fmt/format.h>
#include <algorithm>
#include "launch/check.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "scene/beside.h"
#include "subject/kernel_run.h"

namespace dim3viz {
namespace {

class Examiner {
 public:
  Examiner(const Scene& scene, const Stock& stock) : stock_(&stock), subject_{.scene = scene} {}

  std::variant<Subject, Need> run(const std::optional<Launch>& last_legal) && {
    const Scene& scene = subject_.scene;
    if (uses_code(scene)) {
      if (!take(code_question(scene), subject_.code)) return lacking_;
      settle_kernel(subject_.scene, *subject_.code);
    }
    if (scene.view == View::volume && !runs_kernel(scene) && !take(scene.source, subject_.volume))
      return lacking_;
    if (shows_picture(scene) && !take(scene.picture, subject_.photo)) return lacking_;
    if (scene.view == View::interop && !take(FrameQuestion{}, subject_.frame_times))
      return lacking_;
    choose_data();
    choose_launch(last_legal);
    if (!take_answers() || (runs_kernel(scene) && !take_run())) return lacking_;
    // The memory view's data is an allocation, which the launch is not meant to cover.
    subject_.findings = check(subject_.requested, scene.arch,
                              scene.view == View::memory ? std::nullopt : subject_.data);
    if (subject_.volume && runs_kernel(scene))
      subject_.data = {.size = subject_.volume->voxels->size};
    return std::move(subject_);
  }

 private:
  template <class T>
  bool take(Need need, std::shared_ptr<const T>& into) {
    const auto found = std::ranges::find(*stock_, need, &Stock::value_type::first);
    if (found == stock_->end()) {
      lacking_ = std::move(need);
      return false;
    }
    into = std::get<std::shared_ptr<const T>>(found->second);
    subject_.stock.push_back(*found);
    return true;
  }

  void choose_data() {
    const Scene& scene = subject_.scene;
    std::optional<Size3> size = scene.data;
    if (!size && (scene.view == View::mapping || shows_pitch(scene))) size = sample_data;
    if (subject_.volume) size = subject_.volume->voxels->size;
    if (subject_.photo) size = subject_.photo->size();
    if (size) subject_.data = {.size = *size, .mapping = scene.mapping, .tiling = scene.tiling};
  }

  void choose_launch(const std::optional<Launch>& last_legal) {
    const Scene& scene = subject_.scene;
    subject_.requested = requested_launch(scene, subject_.data);
    // Sliders and sweeps show an automatic grid, and start from it when it is turned off.
    subject_.scene.launch.grid = subject_.requested.grid;
    if (subject_.code && scene.view == View::schedule)
      subject_.requested = with_resources(subject_.requested, scene, *subject_.code);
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
    if (data && data->mapping == Mapping::typed && scene.view != View::memory &&
        !take(Census::Question{scene.index, {launch.grid, launch.block}, data->size}, data->census))
      return false;
    if (shows_pitch(scene) && product(data->size) <= most_pitched_elements)
      return take(PitchQuestion{data->size.x * scene.memory.element().size}, subject_.pitch);
    const bool measured =
        scene.view == View::schedule && scene.schedule == ScheduleTopic::waves && scene.measure;
    return !measured || take(launch, subject_.timeline);
  }

  bool take_run() {
    const Scene& scene = subject_.scene;
    const KernelSettings& kernel = scene.kernel;
    if (!take(run_question(scene, subject_.code, subject_.launch), subject_.run)) return false;
    if (scene.view == View::volume)
      return take(BufferQuestion{subject_.run, kernel.buffer}, subject_.volume);
    // A name that is wrong is refused here, since a view cannot.
    if (!subject_.run->records.empty() && (scene.element || !kernel.buffer.empty()))
      subject_.run->find_array(kernel.buffer);
    const bool sweeps = kernel.figure == KernelFigure::sweep;
    if (!kernel.on_gpu && !sweeps) return true;
    require_trust_for_gpu(kernel);
    return take(TimingQuestion{subject_.run, sweeps}, subject_.timing);
  }

  const Stock* stock_;
  Subject subject_;
  Need lacking_;
};

}  // namespace

std::variant<Subject, Need> try_examine(const Scene& scene, const Stock& stock,
                                        const std::optional<Launch>& last_legal) {
  auto first = Examiner(scene, stock).run(last_legal);
  auto* subject = std::get_if<Subject>(&first);
  if (subject == nullptr || scene.beside.empty()) return first;

  auto second = Examiner(beside_scene(subject->scene), stock).run(std::nullopt);
  auto* other = std::get_if<Subject>(&second);
  if (other == nullptr) return second;
  subject->stock.insert(subject->stock.end(), other->stock.begin(), other->stock.end());
  subject->beside = std::make_shared<const Subject>(std::move(*other));
  return first;
}

Subject examine_with(const Scene& scene, Stock stock, const Hardware& hardware, Progress& progress,
                     const std::optional<Launch>& last_legal) {
  for (;;) {
    auto outcome = try_examine(scene, stock, last_legal);
    const auto* need = std::get_if<Need>(&outcome);
    if (need == nullptr) return std::get<Subject>(std::move(outcome));
    stock.emplace_back(*need, fetch(*need, hardware, progress));
  }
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
