#include "gpu/measure.h"
#include <doctest/doctest.h>
#include "gpu/render_path.h"
#include "launch/notation.h"
#include "launch/occupancy.h"
#include "launch/pitch.h"
#include "tests/support/mosaic_subjects.h"
#include "tests/support/needs.h"
#include "tests/support/own_settings.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/views.h"
#include "workspace/present_gpu.h"

namespace dim3viz::test {
namespace {

/// The most blocks that any SM had at one time.
unsigned most_resident(const Timeline& timeline) {
  std::map<unsigned, std::map<std::uint64_t, int>> changes;
  for (const BlockRun& run : timeline.runs) {
    ++changes[run.sm][run.start];
    --changes[run.sm][run.end];
  }
  int most = 0;
  for (const auto& [sm, steps] : changes) {
    int resident = 0;
    for (const auto& [time, change] : steps) most = std::max(most, resident += change);
  }
  return static_cast<unsigned>(most);
}

TEST_SUITE("gpu") {
  TEST_CASE("CUDA and the CPU agree at the centres of a mosaic's cells") {
    NEEDS(has_gpu());
    const auto painter = make_painter(choose_host_path(RenderPath::copy));
    for (const Subject& subject : mosaic_subjects()) {
      const Figure figure = draw(subject, {3840, 2160});
      const Frame frame = prepare_frame(figure, {3840, 2160});
      painter->load(frame);
      const auto pixels = painter->paint(frame.whole());
      const Image cuda{frame.size, {pixels.begin(), pixels.end()}}, cpu = paint_on_cpu(frame);
      CHECK(largest_difference(cuda, cpu, mosaic_centres(figure, 3)) < 1.5);
      CHECK(psnr(cuda, cpu) > 55);
    }
  }

  TEST_CASE("a measured SM holds as many blocks as the model says") {
    NEEDS(has_gpu());
    const Device device = list_devices().front();
    const GpuModel gpu = model_of(device);
    Random random(38);
    for (int round = 0; round < 60; ++round) {
      Launch launch{.block = random.launch(Dim3(1)).block,
                    .shared = random.chance() ? 0 : random.between(0, 49152),
                    .regs = random.between(0, 64)};
      const unsigned expected = occupancy(launch, gpu.arch)->blocks_per_sm;
      launch.grid = {gpu.sms, expected + 1, 2};
      INFO("block ", shape(launch.block), ", shared ", launch.shared, ", regs ", launch.regs);
      const Timeline timeline = measure_launch(device, launch);
      CHECK(most_resident(timeline) == expected);
      CHECK(std::ranges::all_of(timeline.runs, [&](const BlockRun& run) {
        return run.end - run.start >= timeline.work;
      }));
    }
    CHECK_THROWS_WITH(measure_launch(device, {.grid = {50001, 1, 1}}),
                      doctest::Contains("50,000 blocks"));
  }

  TEST_CASE("with a GPU the figures are labelled as its own") {
    NEEDS(has_gpu());
    Progress progress;
    const auto words = [&](const Scene& scene) {
      return words_of(draw(examine_with(scene, {}, present_hardware(), progress), {1280, 720}));
    };
    CHECK(mentions(words({.view = view_named("schedule"),
                          .own = own_settings(ScheduleSettings{.measure = true})}),
                   "Measured: "));
    CHECK(mentions(words({.view = view_named("memory"),
                          .own = own_settings(MemorySettings{.topic = MemoryTopic::pitch})}),
                   "allocator of this " + list_devices().front().name));
    for (std::uint64_t bytes = 1; bytes < 1U << 22U; bytes = 3 * bytes + 1)
      CHECK(allocated_pitch(list_devices().front(), bytes) == modelled_pitch(bytes));
  }
}

}  // namespace

}  // namespace dim3viz::test
