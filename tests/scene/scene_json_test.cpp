#include "scene/scene_json.h"

#include <doctest/doctest.h>

#include <cmath>
#include <stdexcept>

#include "scene/beside.h"
#include "tests/support/own_settings.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

using doctest::Contains;

TEST_CASE("any scene comes back from its JSON") {
  Random random(20);
  for (int round = 0; round < 300; ++round) {
    Scene scene;
    for (const Field& field : fields()) {
      if (const auto* toggle = std::get_if<Toggle>(&field.kind))
        toggle->value(scene) = random.chance();
      if (const auto* range = std::get_if<Range>(&field.kind))
        range->value(scene) = random.real(range->min, range->max);
      if (const auto* whole = std::get_if<Whole>(&field.kind))
        whole->value(scene) = random.between(whole->min, whole->max);
      if (const auto* choice = std::get_if<Choice>(&field.kind))
        choice->set(scene, random.between(0, static_cast<unsigned>(choice->options.size()) - 1));
    }
    scene.launch = random.launch(largest_grid);
    scene.auto_grid = false;
    scene.arch = arch_for(static_cast<int>(random.between(10, 130)));
    scene.camera.zoom = std::exp2(random.real(-3, 45));
    scene.camera.centre = {random.real(), random.real(-1e9, 1e9), random.real()};
    scene.camera.cut = {random.real(), random.real(), 1};
    if (random.chance()) scene.selected = random.thread(scene.launch);
    if (random.chance()) scene.volume.threshold = random.real();
    if (random.chance()) scene.data = random.size(largest_grid);
    if (random.chance())
      assign(scene, field_named("gpu"), random.chance() ? "T4" : "sms=3, regs=999");
    if (random.chance()) scene.element = random.index(largest_grid);
    if (scene.view == view_named("mapping") && random.chance()) scene.picture = "/talk/a b.jpg";
    scene.tiling.per_thread = random.size(Dim3(64));
    scene.index = "x = 1; // \"--grid\" \\ 'é'\ny = 2";
    scene.words = {"a \"b\"", "c\\", {{Size3(1, 2, 3), "d = e"}}};
    scene.kernel.own_launch = false;
    scene.kernel.source.mode = random.chance() ? Mode::optimised : Mode::written;
    scene.program.open = {};
    if (has_program(scene)) {
      scene.program.step = random.between(0, 99);
    } else if (random.chance()) {
      scene.kernel.source.file = "/talk/a b.cu";
      scene.kernel.source.include_folders = {"/talk/x", "/talk/y"};
      scene.kernel.call.arguments = {"n=1", "in=@/talk/v.nii", "m.w=[1, 2]"};
      scene.kernel.call.then = {"k<2, 3><<<1, 2>>>(in)", "k"};
      scene.kernel.step = random.between(0, 99);
    }
    if (random.chance()) toggle_beside(scene);
    if (scene.view != view_named("volume")) {
      scene.source = {};
    } else if (random.chance()) {
      scene.source = {.file = "/talk/\"été\" \\ 1.raw",
                      .raw = RawFormat{random.size(Dim3(99)), VoxelType::int16}};
    }
    const std::string json = scene_to_json(scene, "/talk");
    CAPTURE(json);
    CHECK(scene_from_json(json, "/talk") == scene);
  }
}

// This text is what version 1 writes. It must open, unchanged, in every later release.
TEST_CASE("a scene of version 1 opens whole") {
  const Scene scene = scene_from_json(
      R"({"dim3viz": 1, "file": "data/a.raw", "view": "volume", "raw": "4,5,6:int16",
      "grid": "3,2,1", "block": "7,5,3", "arch": "sm_75", "data": "76,62", "mapping": "grid-stride", "shared": "128",
      "regs": "40", "opt-in": true, "3d": true, "colour": "threadIdx.y", "labels": "global-id", "unused-lanes": false,
      "explode": 0.75, "colour-map": "grey", "threshold": "0.25", "opacity": 0.5, "tint": 0.125, "boundaries": false,
      "select": "2,1,0:6,4,2", "zoom": "3.5", "centre": "0.25,0.5,0.75", "focus": "block", "yaw": -40.0, "pitch": 10.0,
      "cut": "0,0.5,0", "theme": "dark", "formulas": false})",
      "/talk");
  const Scene expected{
      .view = view_named("volume"),
      .theme = Theme::dark,
      .launch = {{3, 2, 1}, {7, 5, 3}, 128, 40, true},
      .arch = arch_for(75),
      .data = Size3(76, 62, 1),
      .mapping = Mapping::grid_stride,
      .selected = Thread{{2, 1, 0}, {6, 4, 2}},
      .formulas = false,
      .camera = {Focus::block, 3.5, {0.25, 0.5, 0.75}, -40, 10, {0, 0.5, 0}},
      .solid = true,
      .colour = Quantity::thread_y,
      .labels = Labels::id,
      .unused_lanes = false,
      .explode = 0.75,
      .source = {.file = "/talk/data/a.raw", .raw = RawFormat{{4, 5, 6}, VoxelType::int16}},
      .volume = {.colour_map = ColourMap::grey,
                 .threshold = 0.25,
                 .opacity = 0.5,
                 .tint = 0.125,
                 .boundaries = false}};
  CHECK(scene == expected);
}

// Likewise for the keys that version 2 added.
TEST_CASE("a scene of version 2 opens whole") {
  const Scene scene = scene_from_json(
      R"({"dim3viz": 2, "picture": "a.jpg", "view": "mapping", "grid": "3,2,1", "block": "8,4,1", "arch": "sm_75",
      "time": 0.25, "title": "T", "caption": "C", "callout": "thread 1,0,0:2,0,0 = a\nelement 3,4,0 = b",
      "beside": "--3d=true --index \"x = 1\"", "index": "x = 2", "mapping": "tiles", "per-thread": "4,2,1", "halo": 3,
      "lanes-across": "4", "warps-across": 5, "shade": "thread", "element": "7,8,9", "memory": "banks", "type": "float3",
      "stride": 33, "offset": 6, "fields": 7, "fields-read": 2, "padding": 1, "pitch-error": "as-elements",
      "gpu": "Quiz: sm_75, sms=4, threads=512, blocks=3, regs=8192, shared=1000, block=256", "schedule": "occupancy",
      "measure": true})",
      "/talk");
  const Arch quiz{75, "Turing", 512, 255, 8192, 8192, 1000, Arch::Invented{3, 256}};
  const Scene expected{
      .view = view_named("mapping"),
      .launch = {{3, 2, 1}, {8, 4, 1}},
      .arch = quiz,
      .gpu = GpuModel{"Quiz", 4, quiz},
      .mapping = Mapping::tiles,
      .tiling = {{4, 2, 1}, 3, 4, 5},
      .index = "x = 2",
      .picture = "/talk/a.jpg",
      .shade = Shading::thread,
      .element = Size3(7, 8, 9),
      .own = own_settings(
          MemorySettings{
              MemoryTopic::banks, 8, 33, 6, {}, {}, true, 7, 2, 1, PitchMistake::as_elements},
          ScheduleSettings{ScheduleTopic::occupancy, true}),
      .words = {"T", "C", {{Thread{{1, 0, 0}, {2, 0, 0}}, "a"}, {Size3(3, 4, 0), "b"}}},
      .beside = {{"3d", "true"}, {"index", "x = 1"}},
      .time = 0.25};
  CHECK(scene == expected);
}

// Likewise for the keys that version 3 added.
TEST_CASE("a scene of version 3 opens whole") {
  const Scene scene = scene_from_json(
      R"json({"dim3viz": 3, "source": "k.cu", "view": "kernel", "grid": "3,1,1", "block": "8,1,1", "kernel": "f<8>",
      "mode": "optimised", "include": ["inc"], "define": ["A=1", "B"], "arg": ["n=5", "in=@v.nii"],
      "then": ["g<<<1, 2>>>(in)"], "trace": "roofline", "tone": "count", "by": "warp", "step": "7", "buffer": "in",
      "from-kernel": true, "rival": ["h"], "all-blocks": true, "budget": "1000", "on-gpu": true, "memory": "spaces",
      "lanes": "4,-,2", "origin": "O", "pairs": false})json",
      "/talk");
  const Scene expected{
      .view = view_named("kernel"),
      .launch = {{3, 1, 1}, {8, 1, 1}},
      .source = {.from_kernel = true},
      .own = own_settings(MemorySettings{.topic = MemoryTopic::spaces,
                                         .lanes = LaneIndices{4, std::nullopt, 2},
                                         .origin = "O",
                                         .pairs = false}),
      .kernel = {
          .source = {.file = "/talk/k.cu",
                     .mode = Mode::optimised,
                     .include_folders = {"/talk/inc"},
                     .definitions = {"A=1", "B"}},
          .call = {"f<8>", {"n=5", "in=@/talk/v.nii"}, {"g<<<1, 2>>>(in)"}, 0, {}, true, 1000},
          .on_gpu = true,
          .figure = KernelFigure::roofline,
          .tone = Tone::count,
          .grouping = Grouping::warp,
          .step = 7,
          .buffer = "in",
          .rivals = {"h"}}};
  CHECK(scene == expected);
  CHECK(scene_from_json(R"({"dim3viz": 3, "example": "scan"})", "").kernel.source.example ==
        "scan");
  CHECK(scene_from_json(R"({"dim3viz": 3, "view": "interop"})", "").view == view_named("interop"));
}

TEST_CASE("a scene reads the same however it was typed or saved") {
  const Scene expected{.launch = {.grid = {4, 2, 1}, .block = {64, 1, 1}}};
  for (const char* text : {R"({"dim3viz": "1", "grid": "4x2", "block": 64.0, "stride": 1.0})",
                           R"({"block": [64], "grid": [4, 2, 1], "dim3viz": 1.0})",
                           "\xef\xbb\xbf{\r\n\"dim3viz\": 1, // a remark\r\n\"grid\": \"(4, "
                           "2)\",\r\n\"block\": \"64\"\r\n}\r\n"}) {
    CHECK(scene_from_json(text, "") == expected);
  }
}

TEST_CASE("a broken or newer scene is refused with its cause") {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "not valid JSON"},
           {"{\n\"dim3viz\": 1,\n}", "line 3"},
           {"[1]", "not a scene"},
           {R"({"grid": 4})", "not a scene"},
           {R"({"dim3viz": 99, "future": true})", "Update dim3viz"},
           {R"({"dim3viz": 1, "gird": 4})", "\"gird\" is not a setting"},
           {R"({"dim3viz": 1, "grid": -4})", "grid: \"-4\" has a negative"},
           {R"({"dim3viz": 1, "yaw": 1e999})", "not valid JSON"},
           {R"({"dim3viz": 1, "grid": )" + std::string(200000, '[') + std::string(200000, ']') +
                "}",
            "must be text"}}) {
    CHECK_THROWS_WITH_AS(scene_from_json(text, ""), Contains(cause), std::invalid_argument);
  }
}

}  // namespace
}  // namespace dim3viz::test
