#include <doctest/doctest.h>

#include <utility>

#include "raster/pick.h"
#include "tests/support/image.h"
#include "tests/support/random.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Scene close_up(Random& random, bool solid) {
  Scene scene{.launch = random.launch(random.chance() ? Dim3(5) : largest_grid),
              .solid = solid,
              .colour = static_cast<Quantity>(random.between(0, 9)),
              .explode = random.real()};
  go_to(scene, random.thread(scene.launch), Focus::thread);
  return scene;
}

TEST_CASE("the flat picture has the colour of the thread that is picked there") {
  Random random(10);
  for (int round = 0; round < 40; ++round) {
    const Figure figure = without_marks(draw(examine(close_up(random, false)), slide));
    const Image image = paint_on_cpu(prepare_frame(figure, slide));
    const auto& lattice = first<Lattice>(figure);
    const Box area = figure.viewport.area;
    int compared = 0;
    for (int look = 0; look < 400; ++look) {
      const glm::ivec2 pixel(
          mix(area.min + 2.0F, area.max - 2.0F, glm::vec2(random.real(), random.real())));
      const glm::vec2 point = glm::vec2(pixel) + 0.5F;
      const auto thread = pick(figure, point).value_or(Pick{}).thread;
      if (!thread || !lattice.box(*thread, thread_depth, area).grown(-2).contains(point)) continue;
      CHECK(distance(image.colour(pixel), lattice.colouring.of(*thread)) < 0.01F);
      ++compared;
    }
    CHECK(compared > 0);
  }
}

TEST_CASE("the 3D picture has the hue of the thread that is picked there") {
  Random random(11);
  for (int round = 0; round < 20; ++round) {
    Figure figure = without_marks(draw(examine(close_up(random, true)), slide));
    auto& solid = std::get<Solid>(figure.items.front().primitive);
    solid.has_mark = false;
    const Image image = paint_on_cpu(prepare_frame(figure, slide, {}));
    int compared = 0;
    for (int look = 0; look < 400; ++look) {
      const glm::ivec2 pixel(random.between(30, 1250), random.between(160, 500));
      if (const auto thread = pick(figure, glm::vec2(pixel) + 0.5F).value_or(Pick{}).thread) {
        CHECK(distance(normalize(image.colour(pixel)), normalize(solid.colouring.of(*thread))) <
              0.03F);
        ++compared;
      }
    }
    CHECK(compared > 0);
  }
}

TEST_CASE("a flat layout shows every thread once and exactly the unused lanes") {
  Random random(12);
  for (int round = 0; round < 150; ++round) {
    const Launch launch = random.launch({40, 6, 5});
    const Lattice lattice = first<Lattice>(draw(examine({.launch = launch}), slide));
    const auto addresses = [](const Ruler& ruler) {
      std::vector<Address> all{Address{}};
      for (std::size_t depth = 0; depth < 4; ++depth) {
        for (Address address : std::exchange(all, {})) {
          for (; address[depth] < ruler.levels[depth].count; ++address[depth])
            all.push_back(address);
        }
      }
      return all;
    };
    std::vector<int> times(static_cast<std::size_t>(launch.threads()));
    Count unused = 0;
    const auto columns = addresses(lattice.rulers[0]);
    for (const Address& y : addresses(lattice.rulers[1])) {
      for (const Address& x : columns) {
        const Lattice::Cell cell = lattice.cell(x, y);
        if (cell.kind == CellKind::thread)
          ++times.at(static_cast<std::size_t>(global_id(launch, cell.index)));
        if (cell.kind == CellKind::unused_lane) ++unused;
      }
    }
    CHECK(std::ranges::count(times, 1) == std::ssize(times));
    CHECK((unused == launch.blocks() * launch.unused_lanes()));
  }
}

/// How far along the ray it enters the box, and how long it stays.
std::pair<double, double> crossing(glm::dvec3 origin, glm::dvec3 direction, const Bounds& box) {
  const glm::dvec3 a = (box.low - origin) / direction, b = (box.high - origin) / direction;
  const glm::dvec3 in = min(a, b), out = max(a, b);
  const double enter = std::max({in.x, in.y, in.z});
  return {enter, std::min({out.x, out.y, out.z}) - enter};
}

TEST_CASE("a ray finds the cube that testing every cube finds") {
  Random random(13);
  int hits = 0;
  for (int round = 0; round < 150; ++round) {
    const Scene scene{.launch = {.grid = random.size(Dim3(3)), .block = random.size({5, 4, 3})},
                      .camera = {.yaw = round < 8 ? 90.0 * round : random.real(-180, 180),
                                 .pitch = round < 4 ? 0 : random.real(-90, 90)},
                      .solid = true,
                      .unused_lanes = random.chance(),
                      .explode = random.real()};
    const Solid solid = first<Solid>(draw(examine(scene), slide));
    for (int look = 0; look < 100; ++look) {
      const glm::vec2 point(random.real(400, 880), random.real(130, 560));
      std::pair<double, double> nearest{1e9, 0};
      std::optional<Thread> expected;
      for (unsigned i = 0; i < scene.launch.blocks() * solid.cells.lanes; ++i) {
        const auto index = [](unsigned id, Dim3 size) {
          return Dim3(id % size.x, id / size.x % size.y, id / size.x / size.y);
        };
        const Thread cube{index(i / solid.cells.lanes, scene.launch.grid),
                          index(i % solid.cells.lanes, solid.cells.size)};
        const auto found = crossing(solid.projection.unproject(point), solid.projection.forward,
                                    solid.bounds_of(cube.block, cube.thread, cube.thread));
        if (found.second > 0 && found < nearest) nearest = found, expected = cube;
      }
      if (expected && nearest.second < 0.1) continue;  // It only grazes an edge.
      const Solid::Hit hit = solid.cell_at(point);
      CAPTURE(round);
      CHECK((hit.kind == CellKind::absent ? std::nullopt : std::optional(hit.index)) == expected);
      hits += expected ? 1 : 0;
    }
  }
  CHECK(hits > 2000);
}

TEST_CASE("a grid too thin for a pixel is still drawn") {
  for (const char* solid : {"false", "true"}) {
    const Figure figure = without_marks(
        draw(subject_of({{"grid", "2147483647,1,2"}, {"block", "1024"}, {"3d", solid}}), slide));
    const Image image = paint_on_cpu(prepare_frame(figure, slide));
    CHECK(std::ranges::count_if(image.pixels, [](Pixel pixel) { return pixel != 0xffffffff; }) >
          2000);
  }
}

TEST_CASE("painting in bands gives the picture that painting at once does") {
  for (const Sampling sampling : {best_sampling, Sampling{.coarse = 3}}) {
    const Frame frame =
        prepare_frame(draw(examine(welcome_scene()), {333, 251}), {333, 251}, sampling);
    CpuPainter painter;
    painter.load(frame);
    std::vector<Pixel> pixels;
    for (int row = 0; row < 251; row += 7)
      std::ranges::copy(painter.paint(frame.rows(row, std::min(row + 7, 251))),
                        std::back_inserter(pixels));
    CHECK(pixels == paint_on_cpu(frame).pixels);
  }
}

}  // namespace
}  // namespace dim3viz::test
