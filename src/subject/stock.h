#pragma once

// What a scene needs that takes time, a file or a GPU to get.

#include <variant>
#include "launch/census.h"
#include "launch/schedule.h"
#include "subject/loaded_volume.h"
#include "subject/photo.h"
#include "subject/questions.h"

namespace dim3viz {

struct PitchQuestion {
  std::uint64_t row_bytes = 1;

  bool operator==(const PitchQuestion&) const = default;
};

struct AllocatedPitch {
  std::uint64_t bytes = 0;
  std::string gpu;  ///< Whose allocator gave it; "" if it is modelled.
};

/// How long this program's own frame takes, on each render path.
struct FrameQuestion {
  bool operator==(const FrameQuestion&) const = default;
};
struct FrameTimes;

/// The first four are a volume, a picture, a census, and a launch to measure.
using Need =
    std::variant<Source, std::filesystem::path, Census::Question, Launch, PitchQuestion,
                 FrameQuestion, CodeQuestion, StartQuestion, ResourcesQuestion, RunQuestion,
                 TimingQuestion, BufferQuestion, ProgramSource, ReplayQuestion, ComparisonQuestion,
                 ChronicleQuestion, FeedQuestion, BindingQuestion, IterationQuestion,
                 ResultQuestion, ExplanationQuestion, ShapeQuestion>;

template <class... Kinds>
using OneOf = std::variant<std::shared_ptr<const Kinds>...>;
using Supply =
    OneOf<LoadedVolume, Photo, Census, Timeline, AllocatedPitch, FrameTimes, LoadedCode,
          KernelStart, Resources, KernelRun, KernelTiming, Recording, Comparison, Chronicles,
          FeedData, Binding, Iterated, KernelResult, Explanation, ShapeCheck>;

using Stock = std::vector<std::pair<Need, Supply>>;

/// The GPU, for a layer that cannot link to it. Each throws std::runtime_error if it cannot answer.
struct Hardware {
  template <class Result>
  static constexpr auto absent =
      [](auto&&...) -> Result { throw std::runtime_error("there is no GPU"); };

  std::function<Timeline(const Launch&)> measure = absent<Timeline>;
  std::function<AllocatedPitch(std::uint64_t row_bytes)> allocate = absent<AllocatedPitch>;
  std::function<std::shared_ptr<const FrameTimes>()> time_frames =
      absent<std::shared_ptr<const FrameTimes>>;
  std::function<std::shared_ptr<const KernelTiming>(const TimingQuestion&, Progress&)> time_kernel =
      absent<std::shared_ptr<const KernelTiming>>;
};

Supply fetch(const Need& need, const Hardware& hardware, Progress& progress);

/// Whether fetching it fits in a frame.
bool is_quick(const Need& need);

/// Whether it often takes so little time that a frame should wait a moment for it.
bool is_often_quick(const Need& need);

}  // namespace dim3viz
