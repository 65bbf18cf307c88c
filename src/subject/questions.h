#pragma once

// What a scene with a kernel needs. The answers are only named here, which keeps the tracer's
// headers out of the other views.

#include <memory>
#include "scene/scene.h"

namespace dim3viz {

struct LoadedCode;
struct KernelStart;
struct Resources;
struct KernelRun;
struct KernelTiming;
struct Recording;
struct Comparison;
struct FeedData;
struct Binding;
struct Iterated;
struct KernelResult;
struct Explanation;
struct ShapeCheck;
struct LiveReadings;
struct Chronicles;

struct CodeQuestion {
  CompileOptions options;
  bool trusted = false;
  std::filesystem::path scene_folder;  ///< Of the scene that names the file, unless it is trusted.
  bool may_fail = false;  ///< If it does not compile, the answer is code with no kernels.

  bool operator==(const CodeQuestion&) const = default;
};

/// The code and the memory of one of a program's launches.
struct ReplayQuestion {
  std::shared_ptr<const Recording> recording;
  unsigned launch = 1;

  bool operator==(const ReplayQuestion&) const = default;
};

/// What ran when in a recording, arranged for drawing.
struct ChronicleQuestion {
  std::shared_ptr<const Recording> recording;

  bool operator==(const ChronicleQuestion&) const = default;
};

/// The launch and the arguments that a kernel starts with.
struct StartQuestion {
  std::shared_ptr<const LoadedCode> code;
  std::string kernel;

  bool operator==(const StartQuestion&) const = default;
};

/// The registers and the static shared memory that a kernel takes.
struct ResourcesQuestion {
  std::shared_ptr<const LoadedCode> code;
  std::string kernel;

  bool operator==(const ResourcesQuestion&) const = default;
};

/// A volume or a photo that a kernel is run on.
struct FeedQuestion {
  Feed kind = Feed::none;
  Source source;
  std::filesystem::path picture;  ///< Empty for the built-in one.
  /// With `Feed::none`, its `arguments` name files, of which the largest is the data.
  KernelCall call;

  bool operator==(const FeedQuestion&) const = default;
};

/// Which of a kernel's parameters take that data and its sizes, and the grid that covers it.
struct BindingQuestion {
  std::shared_ptr<const LoadedCode> code;
  std::string kernel;
  std::shared_ptr<const FeedData> data;
  std::vector<std::string> arguments;
  std::optional<Dim3> block;  ///< If empty, one that suits the kernel is chosen.
  unsigned shared = 0;

  bool operator==(const BindingQuestion&) const = default;
};

struct RunQuestion {
  std::shared_ptr<const LoadedCode> code;
  KernelCall call;
  Launch launch;
  Arch arch;
  unsigned sms = 0;  ///< Of the chosen GPU, if there is one.
  std::optional<Data> data;
  std::optional<Thread> selected;
  bool launch_is_guess = false;
  std::vector<std::string> typed;  ///< Arguments that are the user's even if the file has them too.
  bool hurry = false;              ///< As in `Effort`.

  bool glance = false;  ///< Likewise.

  std::shared_ptr<const Binding> binding;
  std::optional<unsigned> colour;  ///< The one of a photo's three that a grey buffer gets.
  unsigned turn = 0;               ///< The step of a repeated call that is traced; 0 for the last.
  std::shared_ptr<const Iterated> iterated;  ///< If there is one, the steps before come from it.

  bool follows_variables = false;  ///< Those of the selected block's threads.

  bool for_figures = false;  ///< Makes `KernelRun::records`, and allows what follows.
  std::string buffer;
  std::optional<Size3> element;  ///< Of `buffer`. All that touches it is listed.
  bool follows_values = false;   ///< For the figures of data flow.
  bool counts_arithmetic = false;
  bool follows_instructions = false;  ///< Those of the selected block's warps.
  std::vector<std::string> rivals;

  std::optional<GpuModel> modelled_on;  ///< Makes `KernelRun::modelled`.

  bool operator==(const RunQuestion&) const = default;
};

/// The same launches with the same inputs, by other code.
struct ComparisonQuestion {
  RunQuestion own;
  std::shared_ptr<const LoadedCode> other;
  Reference reference;  ///< If it is empty, `other` is the same source without its edits.

  bool operator==(const ComparisonQuestion&) const = default;
};

/// The same launches on the GPU that is present.
struct TimingQuestion {
  std::shared_ptr<const KernelRun> run;
  bool sweep = false;

  bool operator==(const TimingQuestion&) const = default;
};

/// One of a run's buffers as a volume.
struct BufferQuestion {
  std::shared_ptr<const KernelRun> run;
  std::string name;

  bool operator==(const BufferQuestion&) const = default;
};

/// A run's launches, made ready to be repeated.
struct IterationQuestion {
  std::shared_ptr<const KernelRun> first;
  std::vector<std::string> swaps;
  bool remembers = false;  ///< Some states are kept, so that going back is quick.

  bool operator==(const IterationQuestion&) const = default;
};

/// A buffer after so many steps, as a volume or a photo.
struct ResultQuestion {
  std::shared_ptr<const Iterated> iterated;
  unsigned step = 0;
  std::string buffer;  ///< Empty for the output.

  bool operator==(const ResultQuestion&) const = default;
};

/// Who wrote an element of that result, and from what. With no element, it is the thread's first.
struct ExplanationQuestion {
  std::shared_ptr<const KernelResult> result;
  std::optional<Size3> element;
  std::optional<Thread> thread;

  bool operator==(const ExplanationQuestion&) const = default;
};

/// Whether a sample of the blocks of this launch runs without a fault, so that a GPU may run all.
struct ShapeQuestion {
  std::shared_ptr<const Iterated> iterated;
  Launch launch;
  std::string buffer;

  bool operator==(const ShapeQuestion&) const = default;
};

}  // namespace dim3viz
