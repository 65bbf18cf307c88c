#pragma once

// The part of a scene that is about a user's kernel.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compile/options.h"

namespace dim3viz {

/// What a scene's file has named for a kernel, until the user allows it.
struct Foreign {
  std::filesystem::path scene_folder;
  std::vector<std::string> arguments;  ///< Those with an `@FILE`, of either figure.

  bool operator==(const Foreign&) const = default;
};

/// What is run, beyond the launch.
struct KernelCall {
  std::string name;                    ///< Empty for the file's first kernel.
  std::vector<std::string> arguments;  ///< `NAME=VALUE`
  std::vector<std::string> then;       ///< Later launches, as `add<<<4, 64>>>(out, sums)`.
  unsigned repeat = 0;                 ///< How many steps there are; 0 if nobody has said.
  std::vector<std::string> swaps;      ///< `A,B,C`: buffers that rotate between two steps.
  bool all_blocks = false;
  std::uint64_t budget = 50'000'000;
  Foreign foreign;

  unsigned steps() const { return repeat > 0 ? repeat : 1; }
  bool operator==(const KernelCall&) const = default;
};

inline constexpr unsigned most_repeats = 1'000'000;

/// What a kernel is run on, if its arguments name no file: `Scene::source` or `Scene::picture`.
enum class Feed : std::uint8_t { none, volume, photo };

/// A kernel whose outputs the scene's should match: that of a file, or a puzzle's answer.
struct Reference {
  CompileOptions source;  ///< Only its file and its texts count. The rest is as for the scene's.
  std::string kernel;     ///< If empty, the one that has the same name or parameters.
  std::string puzzle;
  std::optional<double> tolerance;  ///< For floating point, as a fraction of each value.

  bool empty() const { return source.file.empty() && puzzle.empty(); }
  bool operator==(const Reference&) const = default;
};

enum class KernelFigure : std::uint8_t {
  buffers,
  flow,
  depends,
  lanes,
  roofline,
  grids,
  sweep,
  time
};

/// What an element's colour tells.
enum class Tone : std::uint8_t { automatic, value, writer, reader, count };

/// What tells one thread's colour from another's.
enum class Grouping : std::uint8_t { automatic, block, warp, thread };

struct KernelSettings {
  /// Its `capability` and `instances` follow from the rest of the scene: see `code_question`.
  CompileOptions source;
  bool trusted = false;  ///< The user has allowed compiling the source. No file can say so.
  Reference reference;
  bool carry = true;  ///< A saved scene includes the source files.
  KernelCall call;
  bool own_launch = false;  ///< The launch is yet to be taken from the source.
  bool on_gpu = false;
  Feed feed = Feed::none;
  bool live = true;  ///< A window that a GPU draws also runs a volume's steps on that GPU.

  KernelFigure figure = KernelFigure::buffers;
  Tone tone = Tone::automatic;
  Grouping grouping = Grouping::automatic;
  std::optional<unsigned> step;     ///< On the timeline; if empty, `Scene::time` tells.
  std::string buffer;               ///< The one that `Scene::element` is in; empty for the output.
  std::string variable;             ///< The one that is shown across the warp or the block.
  std::vector<std::string> rivals;  ///< Other launches for the roofline, written as `then` is.

  bool operator==(const KernelSettings&) const = default;
};

}  // namespace dim3viz
