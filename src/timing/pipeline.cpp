#include "timing/pipeline.h"

#include <fmt/format.h>

#include "timing/scheduler.h"

namespace dim3viz {

Activity schedule_pipeline(const Pipeline& pipeline) {
  using Mistake = Pipeline::Mistake;
  const double chunks = pipeline.chunks;
  Scheduler scheduler;
  for (unsigned chunk = 0; chunk < pipeline.chunks; ++chunk) {
    const timed::Stream stream{1 + chunk % pipeline.streams, timed::Stream::blocking};
    const auto copy = [&](const char* name, timed::Direction direction) {
      // It has no size, and so is never one of the small copies that the driver stages at once.
      return timed::Work{.kind = timed::Span::copy,
                         .name = fmt::format("{} {}", name, chunk + 1),
                         .duration = pipeline.copy_time / chunks,
                         .direction = direction,
                         .pageable = !pipeline.pinned};
    };
    scheduler.submit("cudaMemcpyAsync", stream, copy("in", timed::Direction::to_device));
    scheduler.launch(pipeline.mistake == Mistake::default_stream ? timed::Stream{} : stream,
                     fmt::format("kernel {}", chunk + 1), pipeline.kernel_time / chunks);
    const bool blocks = pipeline.mistake == Mistake::blocking_copy;
    scheduler.submit(blocks ? "cudaMemcpy" : "cudaMemcpyAsync", blocks ? timed::Stream{} : stream,
                     copy("out", timed::Direction::to_host));
    if (pipeline.mistake == Mistake::free) scheduler.synchronise("cudaFree");
  }
  scheduler.synchronise();
  return std::move(scheduler).finish();
}

}  // namespace dim3viz
