#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <set>

#include "raster/host_resources.h"
#include "raster/pick.h"
#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"
#include "tests/support/volumes.h"
#include "views/parts/style.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

constexpr glm::ivec2 size{960, 720};  // One pixel to a figure unit.

std::shared_ptr<const LoadedVolume> filled_with(float value) {
  return prepare_volume(volume_of({20, 12, 10}, VoxelType::float32, [&](Dim3) { return value; }),
                        "solid");
}

/// Seen square on from the front, where x runs right and z up.
Scene front_view(Dim3 grid) {
  return {.view = view_named("volume"),
          .launch = {.grid = grid, .block = Dim3(4)},
          .camera = {.yaw = 0, .pitch = 0},
          .volume = {.opacity = 1, .tint = 1, .boundaries = false}};
}

glm::vec2 point_of(const Figure& figure, Dim3 voxel) {
  return figure.viewport.projection.project(glm::dvec3(voxel) + 0.5);
}

TEST_CASE("each voxel is picked and tinted as the block that takes it") {
  for (const Mapping mapping : {Mapping::direct, Mapping::grid_stride}) {
    Scene scene = front_view({3, 3, 2});
    scene.mapping = mapping;
    const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
    const Image image = paint_on_cpu(prepare_frame(figure, size));
    const VolumeLook& look = first<VolumePicture>(figure).look;
    for (unsigned i = 0; i < 20 * 10; ++i) {
      const Dim3 voxel(i % 20, 0, i / 20);
      const glm::vec2 point = point_of(figure, voxel);
      const Pick found = pick(figure, point).value_or(Pick{});
      CHECK(found.voxel == voxel);
      CHECK(found.thread.has_value() ==
            (mapping == Mapping::grid_stride || (voxel.x < 12 && voxel.z < 8)));
      if (found.thread) {
        CHECK(found.thread->block == voxel / 4U % scene.launch.grid);
        CHECK(distance(normalize(image.colour(point)), normalize(look.tint.of(*found.thread))) <
              0.03F);
      } else {
        float nearest = 9;  // One period of the stripes holds their colour.
        for (int x = -6; x < 6; ++x)
          nearest = std::min(
              nearest, distance(image.colour(point + glm::vec2(x, 0)), look.unreached_colour));
        CHECK(nearest < 0.15F);
      }
    }
  }
}

TEST_CASE("every mapping colours the voxels by the block that takes them") {
  const std::map<Mapping, unsigned (*)(unsigned)> block_x_of{
      {Mapping::adjacent, [](unsigned x) { return x / 8; }},
      {Mapping::strided, [](unsigned x) { return x / 8; }},
      {Mapping::halo, [](unsigned x) { return x / 2; }},
      {Mapping::tiles, [](unsigned x) { return x / 32; }},
      {Mapping::typed, [](unsigned x) { return x % 10; }}};
  for (const auto& [mapping, block_x] : block_x_of) {
    Scene scene = front_view({10, 6, 5});
    scene.mapping = mapping;
    scene.index =
        "x = threadIdx.x * gridDim.x + blockIdx.x; y = blockIdx.y * 4 + threadIdx.y; z = "
        "blockIdx.z * 4 + threadIdx.z;";
    const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
    const Image image = paint_on_cpu(prepare_frame(figure, size, {}));
    for (unsigned x = 0; x < 20; ++x) {
      const glm::vec2 point = point_of(figure, {x, 0, 0});
      const Thread thread = pick(figure, point).value_or(Pick{}).thread.value_or(Thread{Dim3(99)});
      CHECK(thread.block == Dim3(block_x(x), 0, 0));
      CHECK(distance(normalize(image.colour(point)),
                     normalize(first<VolumePicture>(figure).look.tint.of(thread))) < 0.03F);
    }
  }
}

TEST_CASE("lines lie on the block boundaries and nowhere else") {
  for (const Mapping mapping : {Mapping::direct, Mapping::adjacent, Mapping::typed}) {
    Scene scene = front_view({5, 3, 3});
    scene.mapping = mapping;
    scene.volume.tint = 0;
    scene.volume.boundaries = true;
    const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
    const Image image = paint_on_cpu(prepare_frame(figure, size));
    const float plain = length(image.colour(point_of(figure, {1, 0, 1})));
    for (int x = 1; x < 20; ++x) {
      const glm::vec2 edge = figure.viewport.projection.project({x, 0, 1.5});
      CHECK((length(image.colour(edge)) < 0.85F * plain) ==
            (x % (mapping == Mapping::adjacent ? 8 : 4) == 0));
    }
  }
}

TEST_CASE("a selected block leaves a hole and appears beside the volume") {
  Scene scene = front_view({5, 3, 3});
  scene.selected = Thread{.block = {2, 0, 1}};
  const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
  CHECK(pick(figure, point_of(figure, {9, 0, 5})).value_or(Pick{}).voxel == Dim3(9, 4, 5));
  const glm::vec2 in_inset =
      std::get<VolumePicture>(figure.items.back().primitive).look.projection.project({9.5, 0, 5.5});
  CHECK(!figure.viewport.area.contains(in_inset));
  CHECK(pick(figure, in_inset).value_or(Pick{}).thread == Thread{{2, 0, 1}, {1, 0, 1}});
}

TEST_CASE("any volume under any launch can be painted and picked") {
  Random random(19);
  for (int round = 0; round < 150; ++round) {
    Volume volume = plan_volume(random.size(Dim3(24)), VoxelType::float64);
    for (int axis = 0; axis < 3; ++axis)
      volume.spacing[axis] = std::pow(10, random.real(-30, 30) * random.between(0, 1));
    for (std::size_t i = 0; i < volume.voxel_count() * sizeof(double); ++i)
      volume.bytes.push_back(static_cast<std::byte>(random.between(0, 255)));
    Scene scene{.view = view_named("volume"),
                .launch = random.launch(largest_grid),
                .volume = {.tint = random.real()}};
    if (random.chance()) scene.selected = random.thread(scene.launch);
    scene.mapping = static_cast<Mapping>(round % 6);
    volume.oriented = round % 2 == 0;
    scene.time = random.chance() ? 1 : random.real();
    scene.volume.rendering = static_cast<Rendering>(round % 5);
    scene.volume.preset = static_cast<Preset>(round % 7);
    scene.volume.stencil = random.between(0, widest_stencil);
    scene.volume.ray_block = random.size({32, 32, 1});
    scene.volume.clip_from = glm::dvec3(random.real() * random.between(0, 1));
    for (int axis = 0; axis < 3 && round % 2 == 0; ++axis)
      volume.directions[axis] = normalize(glm::dvec3(random.index(Dim3(3))) - 0.9);
    scene.camera = {.focus = Focus::free,
                    .zoom = random.real(0.5, 50),
                    .yaw = 45.0 * random.between(0, 8),
                    .pitch = 45.0 * random.between(0, 2),
                    .cut = glm::dvec3(random.real())};
    const Figure figure = draw(examine(scene, prepare_volume(volume, "noise")), {96, 72});
    const Image image =
        paint_on_cpu(prepare_frame(figure, {96, 72}, round % 3 == 0 ? Sampling{} : best_sampling));
    CHECK(std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel >> 24U == 255; }));
    CHECK(all(lessThan(
        pick(figure, figure.viewport.area.centre()).value_or(Pick{}).voxel.value_or(Dim3(0)),
        volume.size)));
  }
}

TEST_CASE("a volume of NaNs is clear") {
  const Figure figure = draw(examine(front_view({5, 3, 3}), filled_with(NAN)), size);
  CHECK(!pick(figure, figure.viewport.area.centre()));
}

TEST_CASE("leaping over clear bricks changes no pixel") {
  Random random(14);
  for (int round = 0; round < 40; ++round) {
    // Lone bright voxels are the easiest to leap over by mistake.
    Volume volume = plan_volume(random.size(Dim3(40)), VoxelType::uint8);
    for (std::size_t i = 0; i < volume.voxel_count(); ++i)
      volume.bytes.push_back(static_cast<std::byte>(
          random.between(0, i % 97 == 0 && random.between(0, 9) == 0 ? 255 : 9)));
    Scene scene = front_view({10, 10, 10});
    scene.camera = {.yaw = round % 4 == 0 ? 90.0 * round / 4 : random.real(-180, 180),
                    .pitch = round % 4 == 0 ? 0 : random.real(-90, 90)};
    scene.volume.threshold = random.real(0.05, 0.3);
    scene.volume.rendering = static_cast<Rendering>(round % 3);
    const Figure figure =
        without_marks(draw(examine(scene, prepare_volume(volume, "specks")), {160, 120}));
    Frame frame = prepare_frame(figure, {160, 120}, round % 2 == 0 ? Sampling{} : best_sampling);
    const Image leaping = paint_on_cpu(frame);
    frame.passes.at(0).sight->threshold = 0;  // No brick is below that.
    CHECK(leaping == paint_on_cpu(frame));
  }
}

/// Takes and lights every sample, as the benchmark's baseline does.
Shade plain_march(const RayCaster& caster, const HostResources& volume, glm::ivec2 pixel) {
  const glm::vec3 origin = caster.rays.origin(glm::vec2(pixel));
  const RaySpan<float> span =
      span_of(caster.rays, origin, caster.rays.cross(origin, caster.data), 0.5F);
  Shade sum(0);
  for (int step = 0; static_cast<float>(step) < span.length && sum.w < 0.98F; ++step) {
    const glm::vec3 position = span.start + caster.rays.direction * static_cast<float>(step);
    const float place = caster.transfer.place(volume.value(position));
    if (place <= 0) continue;
    const glm::vec4 material = caster.transfer.material(place, volume.tables);
    const Lighting<float> lit =
        caster.lamp.shine(step < 2 ? Lamp::cliff(span.face) : volume.differences(position, true));
    sum += paint(lit.on(glm::vec3(material)), material.w * (1 - sum.w));
  }
  return sum.w >= 0.98F ? sum / sum.w : sum;
}

/// Over the volume's own part of the picture.
double agreement_with_plain(const Subject& subject) {
  constexpr glm::ivec2 small{320, 240};
  Figure figure = without_marks(draw(subject, small));
  VolumeLook& look = std::get<VolumePicture>(figure.items.at(0).primitive).look;
  look.walls = false;
  look.ruled = Dim3(0);
  const Frame frame = prepare_frame(figure, small, {});
  const Pass& pass = frame.passes.at(0);
  const HostResources volume(frame.tables, pass.voxels.get(), std::nullopt);
  const Image whole = paint_on_cpu(frame);
  Image ours{pass.region.size()}, plain = ours;
  for (int y = pass.region.min.y; y < pass.region.max.y; ++y) {
    for (int x = pass.region.min.x; x < pass.region.max.x; ++x) {
      const Shade shade = plain_march(std::get<QuickVolumeShader>(pass.shader), volume, {x, y});
      plain.pixels.push_back(pack(over(shade, unpack(frame.background))));
      ours.pixels.push_back(whole.at({x, y}));
    }
  }
  return psnr(ours, plain);
}

TEST_CASE("the quick ray marcher draws what a plain one does") {
  CHECK(agreement_with_plain(subject_of({{"volume", "phantom"}})) > 45);
  CHECK(agreement_with_plain(subject_of({{"volume", "orbital"}, {"preset", "shells"}})) > 45);
  NEEDS(has_shared_data());
  Scene scene;
  show_volume(scene, {.file = shared() / "volumes/CT_AVM.nii.gz"});
  Progress progress;
  CHECK(agreement_with_plain(examine(scene, load_volume(scene.source, progress))) > 45);
}

TEST_CASE("packets of every width draw what single rays do") {
  constexpr glm::ivec2 small{150, 110};
  constexpr std::array types{VoxelType::uint8, VoxelType::int16, VoxelType::float16,
                             VoxelType::float32};
  Random random(23);
  for (int round = 0; round < 24; ++round) {
    const Dim3 voxels = random.size(Dim3(round % 5 == 0 ? 2 : 30));
    const Volume volume =
        volume_of(voxels, types[round % 4], [](Dim3 v) { return (v.x * v.y + 7 * v.z) % 100; });
    Scene scene = front_view({8, 8, 8});
    scene.camera = {.yaw = random.real(-180, 180), .pitch = random.real(-90, 90)};
    scene.volume = {.threshold = random.real(0.2, 0.8),
                    .rendering = static_cast<Rendering>(round % 3)};
    if (round % 7 == 0) scene.selected = Thread{};
    const Frame frame =
        prepare_frame(without_marks(draw(examine(scene, prepare_volume(volume, "waves")), small)),
                      small, round % 8 < 4 ? Sampling{} : best_sampling);
    const auto painted = [&](int lanes) {
      CpuPainter painter(lanes);
      painter.load(frame);
      const auto pixels = painter.paint(frame.whole());
      return Image{small, {pixels.begin(), pixels.end()}};
    };
    const Image single = painted(1);
    for (int lanes = 4; lanes <= widest_packet(); lanes *= 2)
      CHECK(psnr(painted(lanes), single) > 50);
  }
}

TEST_CASE("a gradient is the central difference of the filtered values, in every format") {
  Random random(21);
  for (const VoxelType type :
       {VoxelType::uint8, VoxelType::int16, VoxelType::float16, VoxelType::float32}) {
    const auto loaded = prepare_volume(
        volume_of({9, 7, 8}, type, [&](Dim3) { return random.between(0, 127); }), "noise");
    const Voxels& voxels = *loaded->voxels;
    const HostResources field(Tables(), &voxels, std::nullopt);
    for (int round = 0; round < 300; ++round) {
      const Dim3 voxel = random.index(voxels.size);
      CHECK(loaded->value_at(field.value(glm::vec3(voxel) + 0.5F)) ==
            doctest::Approx(std::stod(loaded->reading(voxel))).epsilon(0.01));
      const glm::vec3 p(random.real(0, 9), random.real(0, 7), random.real(0, 8));
      for (int a = 0; a < 3; ++a)
        CHECK(std::abs(field.differences(p, true)[a] - field.value(p + unit(as_floats(a))) +
                       field.value(p - unit(as_floats(a)))) < 1e-3F);
    }
  }
}

Figure front_of(Volume volume, const VolumeSettings& settings, double time = 1) {
  Scene scene = front_view({5, 3, 3});
  scene.auto_grid = true;
  scene.volume = settings;
  scene.volume.boundaries = false;
  scene.time = time;
  return without_marks(draw(examine(scene, prepare_volume(std::move(volume), "test")), size));
}

TEST_CASE("a projection shows the brightest voxel, however deep") {
  const Figure figure =
      front_of(volume_of({20, 12, 10}, VoxelType::uint8,
                         [](Dim3 v) { return v.y < 2 ? 100 : (v.y > 7 && v.x > 9 ? 200 : 0); }),
               {.colour_map = ColourMap::grey,
                .rendering = Rendering::mip,
                .window = ValueWindow{125, 250}});
  const Image image = paint_on_cpu(prepare_frame(figure, size));
  CHECK(image.colour(point_of(figure, {4, 0, 5})).x == doctest::Approx(0.4).epsilon(0.01));
  CHECK(image.colour(point_of(figure, {15, 0, 5})).x == doctest::Approx(0.8).epsilon(0.01));
}

TEST_CASE("an isosurface lies where the values pass the threshold") {
  for (const double threshold : {0.13, 0.5, 0.77}) {
    const Figure figure =
        front_of(volume_of({20, 11, 10}, VoxelType::uint8, [](Dim3 v) { return v.y; }),
                 {.threshold = threshold, .rendering = Rendering::isosurface});
    CHECK(pick(figure, point_of(figure, {7, 0, 5})).value_or(Pick{}).position.y ==
          doctest::Approx(10 * threshold + 0.5).epsilon(0.003));
  }
}

TEST_CASE("a slanting surface has no bands at rest") {
  // The ramp crosses the window in a step or two, and filtering rebuilds it exactly.
  const Figure figure =
      front_of(volume_of({20, 40, 10}, VoxelType::float32, [](Dim3 v) { return v.y - 0.37 * v.x; }),
               {.window = ValueWindow{15, 0.7}});
  const auto ripple = [&](Sampling sampling) {
    const Image image = paint_on_cpu(prepare_frame(figure, size, sampling));
    const glm::ivec2 from = point_of(figure, {4, 0, 5}), to = point_of(figure, {15, 0, 5});
    float most = 0;
    for (int x = from.x; x < to.x; ++x)
      most = std::max(most, distance(image.colour({x, from.y}), image.colour(from)));
    return most;
  };
  CHECK(ripple({}) > 0.03F);
  CHECK(ripple(best_sampling) < 0.01F);
}

TEST_CASE("shadows darken a hollow and leave an open face alone") {
  const Volume slotted = volume_of({40, 24, 20}, VoxelType::uint8,
                                   [](Dim3 v) { return v.x / 2 == 14 && v.y < 10 ? 0 : 9; });
  const auto light_at = [&](unsigned x, bool shadows) {
    const Figure figure = front_of(slotted, {.opacity = 1, .shadows = shadows});
    return length(paint_on_cpu(prepare_frame(figure, size)).colour(point_of(figure, {x, 0, 10})));
  };
  CHECK(light_at(28, true) < 0.8F * light_at(28, false));
  CHECK(light_at(8, true) == light_at(8, false));
}

TEST_CASE("the volume fills in the order of the blocks' ids") {
  for (const unsigned done : {0U, 3U, 17U, 44U}) {
    const Figure figure =
        front_of(volume_of({20, 12, 12}, VoxelType::uint8, [](Dim3) { return 7; }), {.opacity = 1},
                 (done + 0.5) / 45);
    for (unsigned i = 0; i < 5 * 3; ++i) {
      const Dim3 block(i % 5, 0, i / 5);
      const auto found = pick(figure, point_of(figure, block * 4U + 2U));
      CHECK(found.has_value() == (linear<unsigned>(block, {5, 3, 3}) < done));
      if (found) CHECK(found->thread.value_or(Thread{Dim3(9)}).block == block);
    }
  }
}

TEST_CASE("the heat map has one colour to a warp, in whatever bands it is painted") {
  const Subject subject =
      subject_of({{"volume", "orbital"}, {"render", "steps"}, {"ray-block", "10,7"}});
  const Frame frame = prepare_frame(without_marks(draw(subject, {320, 240})), {320, 240});
  const Image image = paint_on_cpu(frame);
  const Region region = frame.passes.at(0).region;
  std::map<std::array<int, 3>, Pixel> warps;
  std::set<Pixel> colours;
  CpuPainter painter;
  painter.load(frame);
  for (int y = region.min.y; y < region.max.y; y += 3) {
    const auto row = painter.paint(frame.rows(y, y + 1));
    for (int x = region.min.x; x < region.max.x; ++x) {
      const glm::ivec2 at = glm::ivec2(x, y) - region.min;
      const std::array warp{at.x / 10, at.y / 7, (at.y % 7 * 10 + at.x % 10) / 32};
      REQUIRE(warps.emplace(warp, image.at({x, y})).first->second == row[x]);
      colours.insert(row[x]);
    }
  }
  CHECK(colours.size() > 10);
}

}  // namespace
}  // namespace dim3viz::test
