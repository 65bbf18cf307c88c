#include <doctest/doctest.h>
#include "launch/named_gpus.h"
#include "launch/notation.h"
#include "raster/pick.h"
#include "scene/beside.h"
#include "scene/scene_json.h"
#include "tests/support/image.h"
#include "tests/support/legibility.h"
#include "tests/support/own_settings.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Scene random_scene_of(Random& random, const View* view) {
  Scene scene{.view = view,
              .launch = random.launch(random.between(0, 3) > 0 ? Dim3(12, 8, 3) : largest_grid),
              .auto_grid = view == view_named("mapping") && random.chance()};
  scene.data =
      random.size(random.between(0, 3) > 0 ? Dim3(200, 100, 12) : Dim3(2000000000, 100000, 3000));
  scene.mapping = static_cast<Mapping>(random.between(
      0,
      scene.launch.threads() < 9999 && !scene.auto_grid && product(*scene.data) < 99999 ? 6 : 5));
  scene.tiling = {random.size({8, 8, 2}), random.between(0, 3), 1U << random.between(0, 5),
                  random.between(1, 4)};
  scene.shade = static_cast<Shading>(random.between(0, 2));
  if (random.chance()) scene.element = random.index(*scene.data);
  if (random.chance()) scene.selected = random.thread(scene.launch);
  if (random.chance())
    scene.camera = {.focus = static_cast<Focus>(random.between(1, 3)),
                    .zoom = std::exp2(random.real(0, 12)),
                    .centre = {random.real(), random.real(), 0}};
  memory_of(scene) = {static_cast<MemoryTopic>(random.between(0, 3)),
                      random.between(0, element_types.size() - 1),
                      random.size(Dim3(4097)).x - 1,
                      random.size(Dim3(129)).x - 1,
                      {},
                      {},
                      true,
                      random.between(1, 8),
                      random.between(1, 8),
                      random.between(0, 2),
                      static_cast<PitchMistake>(random.between(0, 3))};
  schedule_of(scene).topic = static_cast<ScheduleTopic>(random.chance());
  scene.gpu = random.chance() ? named_gpus()[random.between(0, named_gpus().size() - 1)]
                              : parse_gpu("sms=3, blocks=2", scene.arch);
  scene.arch = scene.gpu->arch;
  scene.launch.regs = random.chance() ? 0 : random.between(16, 80);
  scene.time = random.chance() ? 1 : random.real();
  if (random.between(0, 3) == 0)
    scene.words = {
        "Why the last wave costs as much as a full one",
        "A caption of one line.",
        {{Thread{}, "The first thread"}, {Size3(0), "The first element of all of the data"}}};
  if (random.between(0, 3) == 0) toggle_beside(scene);
  return scene;
}

TEST_CASE("no text of a mapping or memory or schedule view is tiny or clipped or overlapping") {
  Random random(34);
  for (int round = 0; round < 1600; ++round) {
    const Scene scene =
        random_scene_of(random, std::array{view_named("mapping"), view_named("memory"),
                                           view_named("schedule"), view_named("layout")}
                                    .at(round % 4));
    INFO(scene_to_json(scene, ""));
    const bool narrow = random.chance(), large = scene.beside.empty() && random.chance();
    INFO("narrow ", narrow, ", large ", large);
    CHECK(first_fault(draw(examine(scene), narrow ? glm::ivec2(960, 720) : slide,
                           static_cast<TextSize>(large))) == "");
  }
}

TEST_CASE("the element under the mouse is the one drawn there and the figure explains it") {
  Random random(35);
  int found = 0;
  for (int round = 0; round < 300; ++round) {
    Scene scene{.view = view_named("mapping"),
                .launch = {.block = random.size({16, 8, 2})},
                .auto_grid = true,
                .data = random.size({60, 30, 4})};
    const Subject subject = examine(scene);
    const Figure figure = draw(subject, slide);
    const Mosaic& mosaic = first<Mosaic>(figure);
    const glm::uvec2 cell = random.index({mosaic.size, 1});
    const auto picked = pick(figure, mosaic.box.min + (glm::vec2(cell) + 0.5F) * mosaic.pitch());
    REQUIRE(picked.has_value() == (mosaic.cells.at(cell.y * mosaic.size.x + cell.x) != 0));
    if (!picked) continue;
    ++found;
    const Size3 element = *picked->element;
    const Figure hovered = draw(subject, slide, TextSize::normal, element);
    const std::string words = words_of(hovered);
    CHECK(hovered.viewport.area == figure.viewport.area);
    CHECK(mentions(words, "threadIdx " + tuple(element % Size3(scene.launch.block),
                                               subject.launch.dimensions())));
    CHECK(mentions(words, all(lessThan(element, *scene.data))
                              ? "= " + std::to_string(row_major(element, *scene.data)) + "\n"
                              : "Stopped by the guard"));
  }
  CHECK(found > 150);
}

TEST_CASE("the figures state the right numbers") {
  using Flags = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [flags, parts] : std::vector<std::pair<Flags, Words>>{
           {{{"view", "mapping"}, {"data", "76,62"}, {"block", "16,16"}, {"grid", "auto"}},
            {"408\nstopped", "31\nwarps split",
             "(76\u00a0+\u00a015)\u00a0/\u00a016\u00a0=\u00a05 and (62"}},
           {{{"view", "mapping"},
             {"data", "1000,1000,1000"},
             {"block", "32,4,4"},
             {"grid", "auto"}},
            {"1,000,000,000\nthreads", "24,000,000\nstopped", "1,000,000\nwarps"}},
           {{{"view", "mapping"},
             {"data", "16"},
             {"block", "16"},
             {"index", "x = threadIdx.x / 2"}},
            {"8\nelements hit twice", "8\nelements unreached"}},
           {{{"view", "mapping"},
             {"data", "99"},
             {"block", "8"},
             {"grid", "2"},
             {"mapping", "grid-stride"},
             {"element", "43"}},
            {"= 1 * 8 + 3 + 2 * 2 * 8 = 43"}},
           {{{"view", "memory"}, {"offset", "1"}}, {"80%", "128 / 160", "5\nsectors", "2\nlines"}},
           {{{"view", "memory"}, {"memory", "structs"}},
            {"Array of structs: 25% used", "Struct of arrays: 100% used"}},
           {{{"view", "memory"}, {"memory", "banks"}, {"stride", "32"}}, {"32-way bank conflict"}},
           {{{"view", "memory"}, {"memory", "banks"}, {"stride", "32"}, {"padding", "1"}},
            {"No conflict: 1 wavefront"}},
           {{{"view", "memory"},
             {"memory", "pitch"},
             {"data", "64,64,32"},
             {"element", "1,3,0"},
             {"pitch-error", "wrong-sizeof"}},
            {"32,768\nslice pitch", "= 1540", "at 772, in the padding of"}},
           {{{"view", "schedule"}, {"gpu", "A100"}, {"grid", "1000"}, {"block", "256"}},
            {"= 864 at a time", "2\nwaves", "136 of 864", "57.9%"}},
           {{{"view", "schedule"}, {"schedule", "occupancy"}, {"block", "256"}, {"regs", "64"}},
            {"50% occupancy, limited by registers"}},
           {{{"view", "schedule"}, {"measure", "true"}}, {"Not measured: there is no GPU"}},
           {{{"block", "8"},
             {"beside", "--block 16,2 --3d"},
             {"title", "Two\r\nblocks"},
             {"callout", "Thread 0:3 = a = b"}},
            {"block 8\n", "block 16 × 2\n", "Two blocks", "a = b\n"}}}) {
    const std::string words = words_of(draw(subject_of(flags), slide));
    for (const std::string& part : parts)
      CHECK_MESSAGE(mentions(words, part), part, " is not in ", words.substr(0, 900));
  }
}

}  // namespace

}  // namespace dim3viz::test
