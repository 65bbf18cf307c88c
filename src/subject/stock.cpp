#include "subject/stock.h"

#include "launch/pitch.h"
#include "subject/buffer_volume.h"
#include "subject/chronicles.h"
#include "subject/comparison.h"
#include "subject/explanation.h"
#include "subject/frame_times.h"
#include "subject/kernel_run.h"
#include "subject/program.h"
#include "subject/replay.h"

namespace dim3viz {
namespace {

struct Fetcher {
  const Hardware* hardware;
  Progress* progress;

  Supply operator()(const Source& source) const { return load_volume(source, *progress); }

  Supply operator()(const std::filesystem::path& picture) const {
    return std::make_shared<const Photo>(read_photo(picture));
  }

  Supply operator()(const Census::Question& question) const {
    return std::make_shared<const Census>(question, [&](double done) { progress->report(done); });
  }

  // A scene made on a machine with a GPU must open on one without.
  Supply operator()(const Launch& launch) const {
    try {
      return std::make_shared<const Timeline>(hardware->measure(launch));
    } catch (const std::runtime_error& error) {
      return std::make_shared<const Timeline>(Timeline{.failure = error.what()});
    }
  }

  Supply operator()(const PitchQuestion& question) const {
    try {
      return std::make_shared<const AllocatedPitch>(hardware->allocate(question.row_bytes));
    } catch (const std::runtime_error&) {
      return std::make_shared<const AllocatedPitch>(
          AllocatedPitch{modelled_pitch(question.row_bytes)});
    }
  }

  Supply operator()(const FrameQuestion& /*question*/) const {
    try {
      return hardware->time_frames();
    } catch (const std::runtime_error& error) {
      return std::make_shared<const FrameTimes>(FrameTimes{.failure = error.what()});
    }
  }

  Supply operator()(const CodeQuestion& question) const { return load_code(question, *progress); }

  Supply operator()(const StartQuestion& question) const {
    return std::make_shared<const KernelStart>(find_start(question, *progress));
  }

  Supply operator()(const ResourcesQuestion& question) const {
    return std::make_shared<const Resources>(find_resources(question));
  }

  Supply operator()(const RunQuestion& question) const { return run_kernels(question, *progress); }

  Supply operator()(const ComparisonQuestion& question) const {
    return compare_runs(question, *progress);
  }

  Supply operator()(const TimingQuestion& question) const {
    try {
      return hardware->time_kernel(question, *progress);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::runtime_error& error) {
      return std::make_shared<const KernelTiming>(KernelTiming{.failure = error.what()});
    }
  }

  Supply operator()(const BufferQuestion& question) const {
    return load_buffer_volume(question, *progress);
  }

  Supply operator()(const ProgramSource& source) const { return load_program(source, *progress); }

  Supply operator()(const ChronicleQuestion& question) const {
    return std::make_shared<const Chronicles>(question.recording);
  }

  Supply operator()(const ReplayQuestion& question) const {
    return load_replay(question, *progress);
  }

  Supply operator()(const FeedQuestion& question) const { return load_feed(question, *progress); }

  Supply operator()(const BindingQuestion& question) const {
    return find_binding(question, *progress);
  }

  Supply operator()(const IterationQuestion& question) const {
    return make_iterated(question, *progress);
  }

  Supply operator()(const ResultQuestion& question) const {
    return make_result(question, *progress);
  }

  Supply operator()(const ExplanationQuestion& question) const {
    return explain(question, *progress);
  }

  Supply operator()(const ShapeQuestion& question) const {
    return check_shape(question, *progress);
  }
};

}  // namespace

Supply fetch(const Need& need, const Hardware& hardware, Progress& progress) {
  return std::visit(Fetcher{&hardware, &progress}, need);
}

bool is_quick(const Need& need) {
  constexpr Count few = 1U << 18U;
  if (const auto* census = std::get_if<Census::Question>(&need))
    return census->launch.threads() <= few && product(census->size) <= 4 * few;
  return std::holds_alternative<PitchQuestion>(need);
}

bool is_often_quick(const Need& need) {
  return std::holds_alternative<RunQuestion>(need) || std::holds_alternative<StartQuestion>(need) ||
         std::holds_alternative<ResourcesQuestion>(need) ||
         std::holds_alternative<ComparisonQuestion>(need);
}

}  // namespace dim3viz
