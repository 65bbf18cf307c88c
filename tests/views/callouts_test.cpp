#include <doctest/doctest.h>

#include "figure/crop.h"
#include "launch/notation.h"
#include "raster/pick.h"
#include "tests/support/image.h"
#include "tests/support/legibility.h"
#include "tests/support/own_settings.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/layout/layout_view.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

/// The centres of the callouts' rings, in their order.
std::vector<glm::vec2> rings_of(const Figure& figure) {
  std::vector<glm::vec2> rings;
  for (const Figure::Item& item : figure.items) {
    const auto* rect = std::get_if<Rect>(&item.primitive);
    if (rect != nullptr && rect->radius == 15 && rect->stroke == 2.5F)
      rings.push_back(rect->box.centre());
  }
  return rings;
}

std::optional<Thread> thread_under(const Figure& figure, glm::vec2 point) {
  const auto found = pick(figure, point);
  return found ? found->thread : std::nullopt;
}

TEST_CASE("a callout's ring is on its own thread in any 3D grid") {
  Random random(41);
  for (int round = 0; round < 120; ++round) {
    Scene scene{.own = own_settings(LayoutSettings{.enlarge = round % 4 == 3})};
    scene.launch = {.grid = random.index({8, 6, 6}) + 1U, .block = random.index({8, 5, 4}) + 1U};
    scene.solid = true;
    scene.explode = random.real();
    scene.camera = {.yaw = random.real(-180, 180), .pitch = random.real(-70, 70)};
    for (unsigned count = random.between(1, 2); count > 0; --count)
      scene.words.callouts.push_back({random.thread(scene.launch), "here"});
    INFO("round ", round, ": grid ", shape(scene.launch.grid), ", block ",
         shape(scene.launch.block));
    const Figure figure = draw(examine(scene), slide);
    const auto rings = rings_of(figure);
    REQUIRE(rings.size() == scene.words.callouts.size());
    for (std::size_t i = 0; i < rings.size(); ++i)
      CHECK(thread_under(figure, rings[i]) == std::get<Thread>(scene.words.callouts[i].target));
    CHECK(first_fault(figure) == "");
  }
}

TEST_CASE("a hidden selection is uncovered and a visible one changes nothing") {
  const auto solid_for = [](const char* thread) {
    return first<Solid>(draw(
        subject_of({{"grid", "4,3,2"}, {"block", "8,4,2"}, {"3d", "true"}, {"select", thread}}),
        slide));
  };
  CHECK(solid_for("1,1,0:3,2,0").ghost_count == 0);
  const Solid solid = solid_for("1,1,1:3,2,1");
  const Thread hidden{{1, 1, 1}, {3, 2, 1}};
  const glm::dvec3 centre = solid.bounds_of(hidden.block, hidden.thread, hidden.thread).centre();
  CHECK(solid.cell_at(solid.projection.project(centre)).index == hidden);
}

TEST_CASE("a callout's ring is on its own voxel inside a volume or in a part that is cut away") {
  for (const char* voxel : {"64,70,40", "30,80,60", "64,80,120"}) {
    const Figure figure =
        draw(subject_of({{"volume", "phantom"},
                         {"opacity", "1"},
                         {"callout", std::string("element ") + voxel + " = here"}}),
             slide);
    INFO(voxel);
    REQUIRE(rings_of(figure).size() == 1);
    const auto found = pick(figure, rings_of(figure).front());
    REQUIRE((found && found->voxel));
    CHECK(distance(glm::dvec3(*found->voxel), glm::dvec3(parse_index(voxel))) < 3);
  }
}

TEST_CASE("a callout's label covers nothing") {
  using Flags = std::vector<std::pair<std::string, std::string>>;
  for (Flags flags :
       {Flags{{"grid", "3,2"}, {"block", "8,4"}},
        Flags{{"grid", "40,40"}, {"block", "8,4"}, {"select", "0"}, {"focus", "block"}},
        Flags{{"view", "mapping"}, {"data", "200,60"}, {"block", "16,16"}},
        Flags{{"view", "memory"}, {"memory", "banks"}, {"stride", "32"}},
        Flags{{"view", "memory"}, {"stride", "8"}, {"beside", "--stride 4"}},
        Flags{{"view", "schedule"}, {"grid", "9000"}, {"block", "256"}}}) {
    INFO(flags.front().second, " ", flags.back().second);
    flags.emplace_back("callout", "thread 0:5 = The first of two labels\nthread 0:7 = Another");
    Figure figure = draw(subject_of(flags), slide);
    CHECK(figure.hidden_callouts == 0);
    REQUIRE(figure.words.size() >= 2);
    CHECK(first_fault(figure) == "");
    for (const WordsPlace& label : figure.words) {
      // Only leaders and the label's own parts may be there.
      CHECK(std::ranges::none_of(figure.items, [&](const Figure::Item& item) {
        return !std::holds_alternative<Path>(item.primitive) &&
               box_around(item).overlaps(label.box) && !label.box.contains(box_around(item));
      }));
    }
  }
}

TEST_CASE("a callout brings its wave into the picture") {
  const Figure figure = draw(subject_of({{"view", "schedule"},
                                         {"gpu", "sms=4, blocks=2"},
                                         {"grid", "800"},
                                         {"block", "256"},
                                         {"callout", "thread 403 = here"}}),
                             slide);
  CHECK(figure.hidden_callouts == 0);
  CHECK(mentions(words_of(figure), "Wave 51\n"));
}

TEST_CASE("an enlarged block is larger than its grid and has that block's threads") {
  for (const auto& [grid, block, select] : {std::tuple{"6", "16", "4:9"},
                                            {"100000", "256", "777:200"},
                                            {"3,2", "4,3", "1,1:2,1"},
                                            {"4,3,2", "4,2,2", "1,1,1:3,1,1"}}) {
    for (const char* solid : {"false", "true"}) {
      INFO(grid, " ", solid);
      const Subject subject =
          subject_of({{"grid", grid},
                      {"block", block},
                      {"3d", solid},
                      {"enlarge", "true"},
                      {"select", select},
                      {"callout", std::string("thread ") + select + " = here"}});
      const Figure figure = draw(subject, slide);
      CHECK(first_fault(figure) == "");
      REQUIRE(rings_of(figure).size() == 1);
      // In the grid, a step this long would reach other threads.
      const glm::vec2 step(0.5 * figure.viewport.projection.scale, 0);
      for (const float way : {-1.0F, 0.0F, 1.0F})
        CHECK(thread_under(figure, rings_of(figure).front() + way * step) == subject.selected);
    }
  }
}

template <class Primitive>
std::pair<Primitive, Primitive> right_and_left(const Figure& figure) {
  std::optional<Primitive> left;
  for (const Figure::Item& item : figure.items) {
    const auto* found = std::get_if<Primitive>(&item.primitive);
    if (found != nullptr && !left && box_around(item).max.x < figure.size.x / 2) left = *found;
  }
  return {first<Primitive>(figure), left.value()};
}

TEST_CASE("two figures side by side share their scale and their colours") {
  const auto [right, left] = right_and_left<Lattice>(
      draw(subject_of({{"block", "8,4"}, {"colour", "threadIdx.x"}, {"beside", "--block 20,9"}}),
           slide));
  CHECK(right.rulers[0].scale == doctest::Approx(left.rulers[0].scale));
  CHECK(right.colouring.of({Dim3(0), {7, 0, 0}}) == left.colouring.of({Dim3(0), {7, 0, 0}}));

  for (const Subject& subject :
       {subject_of(
            {{"view", "mapping"}, {"data", "300"}, {"block", "24"}, {"beside", "--block 128"}}),
        subject_of({{"view", "schedule"},
                    {"grid", "3000"},
                    {"block", "256"},
                    {"beside", "--block 1024 --gpu T4"}})}) {
    const auto [one, other] = right_and_left<Mosaic>(draw(subject, slide));
    CHECK(distance(one.pitch(), other.pitch()) < 0.01F);
  }
}

TEST_CASE("two figures that cannot share a scale say so") {
  CHECK(mentions(words_of(draw(subject_of({{"block", "8"}, {"beside", "--grid 900,900"}}), slide)),
                 "Not to one scale"));
}

TEST_CASE("half a page still counts the ways of a bank conflict") {
  const Figure figure = draw(subject_of({{"view", "memory"},
                                         {"memory", "banks"},
                                         {"stride", "32"},
                                         {"title", "Padding"},
                                         {"beside", "--padding 1"}}),
                             slide);
  CHECK(mentions(words_of(figure), "Ways\n0\n32\n"));
}

}  // namespace
}  // namespace dim3viz::test
