#include "subject/buffer_volume.h"

#include <fmt/format.h>
#include <cfloat>
#include <cmath>
#include "subject/kernel_run.h"

namespace dim3viz {

std::shared_ptr<const LoadedVolume> load_buffer_volume(const BufferQuestion& question,
                                                       Progress& progress) {
  const KernelRun& run = *question.run;
  const ArrayRef ref = run.find_array(question.name);
  const TracedArray& array = run.array(ref);
  const Trace& trace = run.passes[ref.pass].trace;
  if (array.shared || rank(array.size) < 2) {
    throw std::invalid_argument(
        fmt::format("{0} is {1}, so it cannot be drawn as a volume. Choose a buffer with a shape, "
                    "such as --arg {0}=32x32x32.",
                    run.name(ref), array.shared ? "in shared memory" : "one row"));
  }
  const Size3 size = array.size - Size3(run.records[ref.pass].summaries[ref.array].padding, 0, 0);
  const auto count = static_cast<std::uint64_t>(product(size));
  Volume volume = plan_volume(size, VoxelType::float32);
  const std::span voxels = volume.grow(count * sizeof(float));
  const std::span bytes = run.final_bytes(ref);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (i % (1U << 16U) == 0) progress.report(i, count);
    const double value =
        array.value_in(bytes, 0, i / size.x * array.size.x + i % size.x).value_or(NAN);
    const float narrow = std::abs(value) <= FLT_MAX ? static_cast<float>(value) : NAN;
    std::memcpy(&voxels[i * sizeof narrow], &narrow, sizeof narrow);
  }
  return prepare_volume(std::move(volume),
                        run.name(ref) + (trace.complete ? "" : " (only some blocks ran)"));
}

}  // namespace dim3viz
