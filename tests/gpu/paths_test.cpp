#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "display/canvas.h"
#include "display/gl_window.h"
#include "display/window_path.h"
#include "gpu/cuda_painter.h"
#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"
#include "tests/support/volumes.h"
#include "views/views.h"
#include "volume/generators.h"

namespace dim3viz::test {
namespace {

std::vector<Subject> gallery() {
  const std::string largest = "2147483647,65535,65535", last = "2147483646,65534,65534:15,7,7";
  return {
      examine(welcome_scene()),
      subject_of({{"grid", "4096"}, {"block", "250"}, {"theme", "dark"}}),
      subject_of({{"grid", largest}, {"block", "16,8,8"}}),
      subject_of({{"grid", largest},
                  {"block", "16,8,8"},
                  {"select", last},
                  {"focus", "block"},
                  {"colour", "lane"}}),
      subject_of({{"grid", "3,2,2"},
                  {"block", "7,5,3"},
                  {"3d", "true"},
                  {"explode", "0.8"},
                  {"cut", "0.2,0,0.1"}}),
      subject_of({{"grid", largest},
                  {"block", "16,8,8"},
                  {"3d", "true"},
                  {"select", last},
                  {"focus", "thread"}}),
      subject_of({{"volume", "phantom"}, {"grid", "6,15,20"}}),
      subject_of({{"volume", "orbital"}, {"tint", "0.8"}, {"select", "3,4,13"}}),
      subject_of({{"volume", "orbital"}, {"render", "mip"}, {"ray-block", "1024"}}),
      subject_of({{"volume", "phantom"}, {"render", "isosurface"}, {"ray-block", "7,9"}}),
      subject_of({{"volume", "phantom"}, {"render", "slices"}}),
      subject_of({{"volume", "phantom"}, {"mapping", "tiles"}, {"block", "256"}, {"tint", "1"}}),
      subject_of({{"volume", "phantom"}, {"mapping", "typed"}, {"grid", "9,20,20"}, {"tint", "1"}}),
      subject_of({{"volume", "orbital"}, {"time", "0.52"}, {"preset", "glass"}})};
}

Image paint_through(Canvas& canvas, const Frame& frame, int bands = 1) {
  canvas.load(frame);
  for (int band = 0; band < bands; ++band) {
    REQUIRE_MESSAGE(
        canvas.paint(frame.rows(frame.size.y * band / bands, frame.size.y * (band + 1) / bands)),
        canvas.choice().reason);
  }
  return {frame.size, canvas.texture().read()};
}

Image paint_with(Painter& painter, const Frame& frame) {
  painter.load(frame);
  const auto pixels = painter.paint(frame.whole());
  return {frame.size, {pixels.begin(), pixels.end()}};
}

Frame frame_of(Volume volume) {
  const Scene scene{.view = view_named("volume"), .launch = {.block = Dim3(8)}, .auto_grid = true};
  return prepare_frame(draw(examine(scene, prepare_volume(std::move(volume), "test")), {640, 480}),
                       {640, 480});
}

std::int64_t resident_bytes() {
  std::int64_t total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * sysconf(_SC_PAGE_SIZE);
}

std::int64_t free_gpu_bytes() {
  std::size_t free = 0, total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return static_cast<std::int64_t>(free);
}

TEST_SUITE("gpu") {
  TEST_CASE("CUDA paints what the CPU paints") {
    NEEDS(has_gpu());
    const auto painter = make_painter(choose_host_path(RenderPath::copy));
    for (const Subject& subject : gallery()) {
      for (const Sampling sampling : {best_sampling, Sampling{.coarse = 3}}) {
        const Frame frame = prepare_frame(draw(subject, {1283, 719}), {1283, 719}, sampling,
                                          sampling != best_sampling);
        const double agreement = psnr(paint_with(*painter, frame), paint_on_cpu(frame));
        fmt::print("{:.1f} dB\n", agreement);
        // The GPU's texture filter keeps only 8 bits of a position's fraction.
        CHECK(agreement > (subject.scene.view == view_named("volume") ? 45 : 55));
      }
    }
  }

  TEST_CASE("a volume larger than one upload slab arrives whole") {
    NEEDS(has_gpu());
    Volume volume = plan_volume({301, 300, 500}, VoxelType::uint8);
    for (std::size_t i = 0; i < volume.voxel_count(); ++i)
      volume.bytes.push_back(
          static_cast<std::byte>(i % 301 / 4 + i / (std::size_t{301} * 300) / 3));
    const Frame frame = frame_of(std::move(volume));
    CHECK(psnr(paint_with(*make_painter(choose_host_path(RenderPath::copy)), frame),
               paint_on_cpu(frame)) > 45);
  }

  TEST_CASE("every format of texture shows what the CPU does") {
    NEEDS(has_gpu());
    CudaPainter painter(list_devices().front());
    for (const VoxelType type :
         {VoxelType::int8, VoxelType::int16, VoxelType::float16, VoxelType::float64}) {
      const Frame frame = frame_of(ball({40, 36, 33}, type));
      CHECK(psnr(paint_with(painter, frame), paint_on_cpu(frame)) > 45);
      CHECK(painter.notice().empty());
    }
  }

  TEST_CASE("a volume too large for the GPU is downsampled with a notice") {
    NEEDS(has_gpu());
    CudaPainter painter(list_devices().front(), 200000);
    const Frame frame = frame_of(hydrogen_orbital({112, 112, 144}));
    const double agreement = psnr(paint_with(painter, frame), paint_on_cpu(frame));
    CHECK((agreement > 30 && agreement < 60));
    CHECK(mentions(painter.notice(), "drawn as 38 × 38 × 48"));
  }

  TEST_CASE("the GPU's warps take the steps that the CPU counts for them") {
    NEEDS(has_gpu());
    CudaPainter painter(list_devices().front());
    for (const char* block : {"8,16", "10,10", "32,32", "1,3"}) {
      const Subject subject =
          subject_of({{"volume", "orbital"}, {"render", "steps"}, {"ray-block", block}});
      const Frame frame = prepare_frame(draw(subject, {640, 480}), {640, 480});
      CHECK(psnr(paint_with(painter, frame), paint_on_cpu(frame)) > 45);
      CHECK(painter.renderer().volume_milliseconds() > 0);
    }
  }

  TEST_CASE("interop and the copy put the same pixels in the texture") {
    NEEDS(has_gpu() && has_desktop());
    const Desktop desktop;
    const GlWindow window({64, 64}, false);
    NEEDS(has_interop());
    Canvas interop(choose_window_path(RenderPath::interop)),
        copy(choose_window_path(RenderPath::copy));
    for (const Subject& subject : gallery()) {
      const Frame frame = prepare_frame(draw(subject, {1283, 719}), {1283, 719});
      CHECK(paint_through(interop, frame, 5) == paint_through(copy, frame, 3));
    }
  }

  // Do not provoke this with a faulting kernel: that can stall OpenGL for every program on the
  // machine.
  TEST_CASE("the canvas carries on on the CPU when CUDA fails in the middle of a frame") {
    NEEDS(has_gpu() && has_desktop());
    const Desktop desktop;
    const GlWindow window({64, 64}, false);
    Figure figure = draw(subject_of({{"volume", "orbital"}}), {400, 300});
    const Frame good = prepare_frame(figure, {400, 300});
    constexpr Dim3 too_long(100000, 2, 2);  // For any GPU's 3D textures.
    for (Figure::Item& item : figure.items) {
      if (auto* picture = std::get_if<VolumePicture>(&item.primitive)) {
        picture->voxels = std::make_shared<Voxels>(Texels{
            .size = too_long, .scale = 1.0F / 255, .bytes = std::vector(400000, std::byte{255})});
      }
    }
    const Frame refused = prepare_frame(figure, {400, 300});
    for (const RenderPath path : {RenderPath::automatic, RenderPath::copy}) {
      Canvas canvas(choose_window_path(path));
      paint_through(canvas, good);
      canvas.load(refused);
      CHECK(!canvas.paint(refused.whole()));
      CHECK(mentions(canvas.choice().reason, "the GPU failed: cudaMalloc3DArray"));
      CHECK(paint_through(canvas, refused) == paint_on_cpu(refused));
    }
  }

  TEST_CASE("a thousand resizes leak nothing") {
    NEEDS(has_gpu() && has_desktop());
    const Desktop desktop;
    const GlWindow window({64, 64}, false);
    NEEDS(has_interop());
    const Subject subject = subject_of({{"volume", "orbital"}});
    for (const RenderPath path : {RenderPath::interop, RenderPath::copy}) {
      Canvas canvas(choose_window_path(path));
      const auto resize = [&](glm::ivec2 size) {
        paint_through(canvas, prepare_frame(draw(subject, size), size));
      };
      Random random(15);
      const auto resize_often = [&] {
        // The height sets the size of the text, so holding it keeps the glyph cache out of the
        // count.
        for (int i = 0; i < 1000; ++i) resize({random.between(640, 900), 480});
        resize({900, 480});
      };
      resize_often();  // Lets the drivers' own pools fill.
      const std::int64_t host = resident_bytes(), gpu = free_gpu_bytes();
      resize_often();
      const std::int64_t host_growth = resident_bytes() - host, gpu_growth = gpu - free_gpu_bytes();
      fmt::print("{}: host grew {} bytes, GPU {}\n", name_of(path), host_growth, gpu_growth);
      // A texture is over 1 MB, so leaking even one in a hundred would show.
      CHECK(host_growth < 8 << 20);
      CHECK(gpu_growth < 8 << 20);
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
