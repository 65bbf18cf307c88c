#include <csignal>
#include <thread>

#include "gpu/cuda_painter.h"
#include "tests/steps/stepping.h"
#include "tests/support/desktop.h"
#include "tests/support/volumes.h"
#include "views/views.h"
#include "workspace/live_player.h"

namespace dim3viz::test {
namespace {

/// A workspace whose steps the GPU runs, with a painter in place of the window.
struct LiveRig {
  explicit LiveRig(const Scene& scene) : workspace(stepped(scene, Pace::live), [] {}) {
    workspace.leave_steps_to_gpu(true);
  }

  const LiveReadings& readings() const { return *workspace.subject().live; }

  bool runs_until(const std::function<bool()>& is_done) {
    using namespace std::chrono_literals;
    for (const auto end = std::chrono::steady_clock::now() + 20s;
         std::chrono::steady_clock::now() < end;) {
      workspace.update();
      player.follow(workspace, playing);
      if (is_done()) return true;
      std::this_thread::sleep_for(1ms);
    }
    MESSAGE(readings().problem);
    return false;
  }

  bool rests_at(unsigned step) {
    return runs_until([&] {
      return readings().step == step && !player.is_busy() && workspace.subject().result->snapshot;
    });
  }

  std::vector<Pixel> picture() {
    frame = prepare_frame(without_marks(draw(workspace.subject(), {640, 360})), {640, 360});
    painter.load(frame);
    const auto pixels = painter.paint(frame.whole());
    return {pixels.begin(), pixels.end()};
  }

  Workspace workspace;
  Frame frame;
  CudaPainter painter{list_devices().front()};
  bool playing = false;
  LivePlayer player{list_devices().front(),
                    [this](const auto& voxels, const DeviceVoxels& from) {
                      painter.renderer().refresh(voxels, from);
                    },
                    [] {}, program({}).front()};
};

TEST_CASE("shapes are checked and shown while the block is still being dragged") {
  const Scratch scratch;
  const NoiseFile file(scratch, {64, 64, 32});
  Workspace workspace(stepped(fed_scene("plain", file.path), Pace::live), [] {});
  workspace.leave_steps_to_gpu(true);
  std::set<unsigned> checked;
  unsigned width = 0;
  const auto checked_width = [&] { return workspace.subject().checked->launches[0].block.x; };
  // No shape comes twice.
  for (unsigned frame = 0; frame < 20'000 && checked.size() < 4; ++frame) {
    width = 1 + frame % 100;
    workspace.scene().launch.block = {width, 2, 2};
    workspace.scene().launch.shared = frame;
    workspace.update();
    CHECK(workspace.scene().launch.block.x == width);
    CHECK(workspace.subject().launch.block.x == checked_width());
    checked.insert(checked_width());
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  CHECK(checked.size() == 4);
  for (int frame = 0; frame < 20'000 && checked_width() != width; ++frame) {
    workspace.update();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  CHECK(checked_width() == width);
}

TEST_CASE("the GPU's map of empty space is the host's") {
  NEEDS(has_gpu());
  use_device(list_devices().front());
  Random random(11);
  for (const Dim3 size :
       {Dim3(1), Dim3(70, 33, 20), Dim3(700, 9, 5), Dim3(6, 600, 3), Dim3(5, 4, 640)}) {
    const auto volume = prepare_volume(
        volume_of(size, VoxelType::uint8,
                  [&](Dim3) { return random.between(0, 3000) == 0 ? random.between(1, 255) : 0; }),
        "");
    DeviceBricks bricks(volume->voxels->bricks, nullptr);
    for (unsigned i = 0; i < 16; ++i) {
      const Sight sight{i == 15 ? 1 : static_cast<float>(random.real()),
                        glm::bvec3(i & 1U, i & 2U, i & 4U)};
      const auto expected = volume->voxels->bricks.clearance(sight);
      const DeviceBricks::Map& map = bricks.clearance(sight, nullptr);
      std::vector<std::uint8_t> cubes(expected->cubes.size());
      check_cuda(cudaMemcpy(cubes.data(), map.cubes.get(), cubes.size(), cudaMemcpyDeviceToHost),
                 "cudaMemcpy");
      CHECK(bool(cubes == expected->cubes));
      CHECK((map.grid.low == expected->grid.low && map.grid.high == expected->grid.high));
    }
  }
}

TEST_CASE("live steps on a GPU give the interpreter's voxels, and are drawn with no copy") {
  NEEDS(has_gpu());
  const Scratch scratch;
  const NoiseFile file(scratch, {45, 30, 21});
  for (const char* kernel : {"plain", "reordered", "unnamed", "columns"}) {
    INFO(std::string(kernel));
    LiveRig rig(fed_scene(kernel, file.path, {{"repeat", "40"}, {"step", "9"}}));
    REQUIRE(rig.rests_at(9));
    CHECK(voxels_of(*rig.workspace.subject().volume) == shifted(file, 9));
    const std::vector<Pixel> at_nine = rig.picture();

    rig.workspace.scene().kernel.step = 4;
    REQUIRE(rig.runs_until([&] { return rig.readings().step == 4; }));
    CHECK(rig.readings().is_ahead);
    const std::vector<Pixel> from_the_gpu = rig.picture();
    Progress progress;
    CHECK(voxels_of(*rig.readings().catch_up(progress)->volume) == shifted(file, 4));
    REQUIRE(rig.rests_at(4));
    CHECK(bool(from_the_gpu == rig.picture()));
    CHECK(bool(from_the_gpu != at_nine));

    rig.workspace.scene().element = Size3(20, 5, 5);
    REQUIRE(rig.runs_until([&] { return rig.workspace.subject().explanation != nullptr; }));
    CHECK(rig.workspace.subject().explanation->sources.at(0).value ==
          fmt::to_string(shifted(file, 3)[(5 * 30 + 5) * 45 + 19]));
  }
}

TEST_CASE("a live kernel follows the block, outlasts its child, and is held back from a fault") {
  NEEDS(has_gpu());
  const Scratch scratch;
  const NoiseFile file(scratch, {64, 64, 32});
  LiveRig rig(fed_scene("unguarded", file.path, {{"repeat", "100000"}, {"step", "0"}}));
  rig.playing = true;
  REQUIRE(rig.runs_until([&] { return rig.readings().step > 5; }));
  rig.workspace.scene().launch.block = {32, 4, 2};
  REQUIRE(rig.runs_until([&] { return rig.readings().shapes.size() == 2; }));
  CHECK((rig.readings().shapes.back().block == Dim3(32, 4, 2) &&
         rig.readings().shapes.back().milliseconds > 0));

  const int first_child = rig.player.process_id();
  REQUIRE(first_child > 0);
  kill(first_child, SIGKILL);
  REQUIRE(rig.runs_until([&] { return !rig.playing; }));
  CHECK(mentions(rig.readings().problem, "its process has ended"));
  CHECK_FALSE(rig.picture().empty());
  const unsigned stopped_at = rig.readings().step;
  rig.playing = true;
  REQUIRE(rig.runs_until([&] { return rig.readings().step > stopped_at; }));
  CHECK((rig.player.process_id() != first_child && rig.readings().problem.empty()));

  // A child that gives no answer is like an endless kernel.
  kill(rig.player.process_id(), SIGSTOP);
  REQUIRE(rig.runs_until([&] { return !rig.playing; }));
  CHECK(mentions(rig.readings().problem, "had not ended"));

  rig.workspace.scene().launch.block = {4, 4, 5};
  rig.playing = true;
  REQUIRE(
      rig.runs_until([&] { return mentions(rig.readings().problem, "is not run on the GPU"); }));
}

}  // namespace
}  // namespace dim3viz::test
