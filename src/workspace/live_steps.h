#pragma once

#include "kernels/empty_space.h"
#include "on_gpu/live_run.h"
#include "subject/kernel_result.h"

namespace dim3viz {

/// One buffer of a scene's steps on a GPU. Its functions are slow, and throw as `LiveRun`'s do.
class LiveSteps {
 public:
  LiveSteps(const Device& device, const std::filesystem::path& program,
            std::shared_ptr<const Iterated> iterated, const std::string& buffer,
            Progress& progress);

  unsigned step() const { return run_.steps(); }
  int process_id() const { return run_.process_id(); }
  void rewind() { run_.rewind(); }

  /// Goes on towards this step, until it is there or `patience` is up. Returns each step's time.
  std::vector<double> run_to(unsigned wanted, const ShapeCheck& shape,
                             std::chrono::milliseconds patience, Progress& progress);

  /// The buffer that is shown, where it is.
  DeviceVoxels voxels() const;

  /// A copy of it on the host, for what needs more than a picture.
  std::shared_ptr<const KernelResult> snapshot(const ShapeCheck& shape, Progress& progress) const;

  /// What a step of this shape moves, if it reads and writes each of the data's voxels once.
  double bytes_of_step(const ShapeCheck& shape) const;

 private:
  unsigned array_on_show() const { return step() == 0 ? iterated_->source_of(output_) : output_; }

  std::shared_ptr<const Iterated> iterated_;
  unsigned output_;
  LiveRun run_;
};

}  // namespace dim3viz
