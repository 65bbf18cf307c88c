#pragma once

// One of a kernel's buffers after some steps, as a volume or a photo.

#include "subject/iterated.h"
#include "subject/photo.h"
#include "subject/writers.h"

namespace dim3viz {

struct KernelResult {
  std::shared_ptr<const Iterated> iterated;
  unsigned step = 0;     ///< Less than was asked for, if this one did not run to its end.
  bool stopped = false;  ///< That is so.
  unsigned array = 0;    ///< Before the first step, it is the input.
  Size3 size{1};

  // One of the two.
  std::shared_ptr<const LoadedVolume> volume;
  std::shared_ptr<const Photo> photo;

  Launch launch;  ///< The one that writes it.
  Division division;
  std::vector<Finding> findings;  ///< Of all the steps so far.

  /// If a GPU has run the steps, the memory as it left it.
  struct Snapshot {
    std::mutex mutex;
    sim::Device device;
  };
  std::shared_ptr<Snapshot> snapshot;

  const Iteration::Array& buffer() const { return iterated->iteration().arrays()[array]; }
};

/// Throws std::invalid_argument.
std::shared_ptr<const KernelResult> make_result(const ResultQuestion& question, Progress& progress);

/// The array with the spacing, the orientation and the window of the data that it comes from. If
/// nothing would show in that window, it gets one of its own.
std::shared_ptr<const LoadedVolume> result_volume(const Iterated& iterated, unsigned array,
                                                  const sim::Device& device, unsigned step);

/// What a sample of a launch's blocks did on the interpreter.
struct ShapeCheck {
  std::vector<Launch> launches;  ///< Of a step. A later one may take the shape of the first.
  std::vector<Finding> findings;
  std::string danger;  ///< Why it must not run on a GPU, in a few words; empty if it may.
  std::uint64_t blocks = 0;
  Division division;
};

std::shared_ptr<const ShapeCheck> check_shape(const ShapeQuestion& question, Progress& progress);

/// Whether a GPU can run these steps and hand the buffer to the ray marcher.
bool can_run_live(const Iterated& iterated, const std::string& buffer);

}  // namespace dim3viz
