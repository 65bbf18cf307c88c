#include "tests/support/activities.h"

#include <fmt/format.h>

#include "timing/scheduler.h"

namespace dim3viz::test {

Activity random_activity(Random& random, unsigned calls, unsigned streams) {
  using timed::Span;
  Scheduler scheduler({.gpu = "H100"});
  const auto kernel = [&] {
    const bool fills = random.chance();
    return timed::Work{.name = fmt::format("kernel {}", random.between(1, 9)),
                       .duration = random.real(1, 200),
                       .fill = fills ? 1 : 0.01,
                       .shape = timed::Shape{
                           {.grid = {fills ? 5000 : 4, 1, 1}, .block = {256, 1, 1}, .regs = 32}}};
  };
  for (unsigned call = 0; call < calls; ++call) {
    const unsigned number = random.between(0, 7) == 0 ? 0 : random.between(1, streams);
    const timed::Stream stream{number,
                               number == 0 ? timed::Stream::legacy : timed::Stream::blocking};
    const unsigned kind = call == 0 ? 0 : random.between(0, 19);
    if (kind < 8) {
      scheduler.submit("cudaLaunchKernel", stream, kernel());
    } else if (kind < 14) {
      scheduler.submit(number == 0 ? "cudaMemcpy" : "cudaMemcpyAsync", stream,
                       {.kind = Span::copy,
                        .name = "copy",
                        .duration = random.real(20, 200),
                        .bytes = 1U << 20U,
                        .direction = static_cast<timed::Direction>(random.between(0, 1)),
                        .pageable = random.between(0, 4) == 0});
    } else if (kind < 16) {
      scheduler.record(stream, random.between(1, 3));
    } else if (kind < 18) {
      scheduler.await_event(stream, random.between(1, 3));
    } else if (kind == 18) {
      scheduler.synchronise(random.chance() ? "cudaFree" : "cudaDeviceSynchronize");
    } else {
      std::vector<Scheduler::Node> nodes(random.between(1, 6));
      for (unsigned i = 0; i < nodes.size(); ++i) {
        nodes[i].work = kernel();
        for (unsigned earlier = 0; earlier < i; ++earlier) {
          if (random.chance()) nodes[i].after.push_back(earlier);
        }
      }
      scheduler.launch_graph(stream, nodes);
    }
  }
  scheduler.synchronise();
  return std::move(scheduler).finish();
}

Activity as_measured(const Activity& modelled) {
  Activity measured = modelled;
  measured.origin = Activity::Origin::cupti;
  measured.waits.clear();
  measured.races.clear();
  measured.spans.clear();
  std::vector<std::uint32_t> places;
  for (const timed::Span& span : modelled.spans) {
    places.push_back(static_cast<std::uint32_t>(measured.spans.size()));
    if (span.kind != timed::Span::event) measured.spans.push_back(span);
  }
  for (timed::Span& span : measured.spans) {
    if (span.parent != timed::none) span.parent = places[span.parent];
  }
  for (timed::GraphLaunch& graph : measured.graphs) graph = {places[graph.call], false};
  return measured;
}

}  // namespace dim3viz::test
