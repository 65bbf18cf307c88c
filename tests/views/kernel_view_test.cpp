#include "views/kernel/kernel_view.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/kernel/playback.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

using doctest::Contains;

Figure figure_of(const Subject& subject) { return draw(subject, {1280, 720}); }

/// The first place, from the top left, whose link the test wants.
template <class Wanted>
std::optional<Link::Target> find_target(const Figure& figure, const Wanted& wanted) {
  for (const Link& link : figure.links) {
    const glm::ivec2 points(link.box.size() / 4.0F);
    for (int i = 0; i < points.x * points.y; ++i) {
      auto target =
          link.at(link.box.min + 4.0F * glm::vec2(glm::ivec2(i % points.x, i / points.x)) + 1.0F);
      if (target && wanted(*target)) return target;
    }
  }
  return std::nullopt;
}

Subject after_click(const Subject& subject, const std::optional<Link::Target>& target) {
  REQUIRE(target);
  Scene scene = subject.scene;
  assign_all(scene, target->changes, "");
  Progress progress;
  return examine_with(scene, subject.stock, {}, progress);
}

FieldValues random_settings(Random& random) {
  const auto one_of = [&](std::initializer_list<const char*> names) {
    return names.begin()[random.between(0, static_cast<unsigned>(names.size()) - 1)];
  };
  FieldValues values{{"trace", one_of({"buffers", "buffers", "buffers", "flow", "depends", "lanes",
                                       "roofline", "grids", "sweep", "time"})},
                     {"tone", one_of({"auto", "value", "writer", "reader", "count"})},
                     {"by", one_of({"auto", "block", "warp", "thread"})},
                     {"theme", one_of({"light", "dark"})},
                     {"budget", "200000"}};
  if (random.chance()) values["step"] = std::to_string(random.between(0, 40));
  if (random.chance()) values["select"] = "0:3";
  if (random.between(0, 3) == 0) values["element"] = "1";
  if (random.between(0, 3) == 0) values["beside"] = "--tone value";
  if (random.between(0, 3) == 0) values["zoom"] = "3";
  if (random.chance()) {
    const Dim3 grid = random.size({6, 3, 2}), block = random.size({40, 5, 3});
    values["grid"] = fmt::format("{},{},{}", grid.x, grid.y, grid.z);
    values["block"] = fmt::format("{},{},{}", block.x, block.y, block.z);
  }
  return values;
}

TEST_CASE("every figure of the examples' kernels is legible, whatever the launch and the page") {
  Random random(65);
  for (const char* example :
       {"saxpy", "reduction", "scan", "bitonic", "matmul", "transpose", "stencil", "histogram"}) {
    const Subject first = kernel_subject({{"example", example}});
    for (const ptx::Kernel& kernel : first.code->compiled.kernels) {
      for (int round = 0; round < 8; ++round) {
        FieldValues values = random_settings(random);
        values.insert({{"example", example}, {"kernel", kernel.name}});
        const glm::ivec2 size =
            std::array<glm::ivec2, 4>{{{1280, 720}, {960, 692}, {800, 800}, {1280, 600}}}.at(
                random.between(0, 3));
        std::string options = fmt::format("--size {}x{}", size.x, size.y);
        for (const auto& [name, value] : values) options += fmt::format(" --{} '{}'", name, value);
        CAPTURE(options);
        CHECK(first_fault(draw(kernel_subject(values, first.stock), size,
                               size.y == 600 ? TextSize::large : TextSize::normal)) == "");
      }
    }
  }
}

TEST_CASE("playing a block's timeline leaves what the launch leaves") {
  for (const auto& [example, kernel] : {std::pair{"scan", "scan_brent_kung"},
                                        {"bitonic", "odd_even_sort"},
                                        {"histogram", "histogram_shared"},
                                        {"histogram", "histogram_racy"},
                                        {"saxpy", "saxpy_grid_stride"}}) {
    for (const char* mode : {"written", "optimised"}) {
      CAPTURE(kernel);
      FieldValues values{{"example", example}, {"kernel", kernel}, {"mode", mode}};
      if (example == std::string("histogram"))
        values.insert({{"grid", "1"}, {"block", "96"}, {"arg", "values=96:random\nbins=8\nn=96"}});
      const Subject subject = kernel_subject(values);
      const KernelRun& run = *subject.run;
      const unsigned last = playback_track(run).last;
      const auto played = arrays_at(run, instant_at(run, last - 1)),
                 whole = arrays_at(run, instant_at(run, last));
      for (std::size_t i = 0; i < whole.size(); ++i) {
        for (std::uint64_t index = 0; index < run.array(whole[i].ref).count(); ++index) {
          CHECK(played[i].at(run, index).value == whole[i].at(run, index).value);
          CHECK(played[i].at(run, index).use.last_writer.bytes ==
                whole[i].at(run, index).use.last_writer.bytes);
        }
      }
    }
  }
}

TEST_CASE("a reduction's shared memory at each barrier holds the partial sums") {
  const Subject subject = kernel_subject(
      {{"example", "reduction"}, {"kernel", "sum_sequential"}, {"arg", "in=32:ones"}});
  const KernelRun& run = *subject.run;
  const Track track = playback_track(run);
  REQUIRE(track.marks.size() == 6);
  for (unsigned barrier = 0; barrier < 5; ++barrier) {
    const Instant instant = instant_at(run, track.marks[barrier]);
    CHECK(instant.moment(run)->threads() == 16);
    CHECK(arrays_at(run, instant).back().at(run, 0).value == 1U << barrier);
  }
}

TEST_CASE("each element knows its writer, however many cores share the blocks") {
  const Subject subject = kernel_subject(
      {{"example", "saxpy"}, {"grid", "90"}, {"block", "96"}, {"arg", "n=8600\ny=8640"}});
  const KernelRun& run = *subject.run;
  const ArrayRef y = run.find_array("y");
  Random random(66);
  for (int round = 0; round < 200; ++round) {
    const unsigned index = random.between(0, 8639);
    const Toucher writer = run.records[0].usage[y.array].elements.at(index).last_writer;
    CHECK(static_cast<bool>(writer) == (index < 8600));
    if (writer) CHECK(writer.block_x * 96 + writer.thread == index);
  }
}

TEST_CASE("clicks tell who touched an element, and what a thread touched") {
  const Subject subject = kernel_subject({{"example", "matmul"}});
  const Figure figure = figure_of(subject);
  const auto starts = [](const char* text) {
    return [=](const Link::Target& target) { return target.hint.starts_with(text); };
  };
  const std::string element =
      words_of(figure_of(after_click(subject, find_target(figure, starts("a[6][1] = 4")))));
  CHECK(mentions(element, "read by 8 threads, from thread (0, 2) of block (0, 1)"));
  const std::string thread = words_of(figure_of(
      after_click(subject, find_target(figure, starts("Click to see what thread (3, 1)")))));
  CHECK(mentions(thread, "writes c[1][3]"));
  CHECK(mentions(thread, "reads a[1][0], b[0][3], a[1][1]"));
  CHECK(after_click(subject, find_target(figure, starts("Step 7"))).scene.kernel.step == 7);
}

TEST_CASE("a line's cost opens in the memory view, which agrees with it") {
  const auto opened = [](const char* kernel, const char* topic, const char* verb) {
    const Subject subject = kernel_subject({{"example", "transpose"}, {"kernel", kernel}});
    const Figure figure = figure_of(subject);
    const auto target = find_target(figure, [&](const Link::Target& each) {
      return each.changes.contains("memory") && each.changes.at("memory") == topic &&
             mentions(each.changes.at("origin"), verb);
    });
    return std::pair{words_of(figure), words_of(figure_of(after_click(subject, target)))};
  };
  // Two rows of a 16 x 16 block write 16 columns, and read a column of the tile.
  const auto [naive, sectors] = opened("transpose_naive", "coalescing", "writes");
  CHECK(mentions(naive, "store: 16 sectors"));
  CHECK(mentions(sectors, "\n16\nsectors"));
  const auto [tiled, banks] = opened("transpose_tiled", "banks", "reads");
  CHECK(mentions(tiled, "shared load: 8 wavefronts"));
  CHECK(mentions(banks, "8-way bank conflict"));
}

TEST_CASE("faults, gaps and samples are named in the figure") {
  const auto words = [](const FieldValues& values) {
    return words_of(figure_of(kernel_subject(values)));
  };
  CHECK(mentions(words({{"example", "saxpy"}, {"arg", "n=101"}}), "out of bounds at [100]"));
  CHECK(mentions(words({{"example", "histogram"}, {"kernel", "histogram_racy"}}), "race at ["));
  CHECK(mentions(
      words({{"example", "matmul"}, {"grid", "2"}, {"block", "4,4"}, {"arg", "n=8\nc=8x8"}}),
      "32 never written"));
  CHECK(mentions(
      words({{"example", "matmul"}, {"grid", "2,2,2"}, {"block", "4,4"}, {"arg", "n=8\nc=8x8"}}),
      "64 written twice"));
  CHECK(mentions(words({{"example", "saxpy"}, {"grid", "100000"}, {"block", "256"}}),
                 "This is a sample of 5 of the 100,000 blocks"));
  CHECK(mentions(words({{"example", "reduction"}, {"shared", "49152"}}), "No GPU would start"));
  CHECK(mentions(words({{"example", "saxpy"}, {"trace", "sweep"}}), "there is no GPU"));
  CHECK_THROWS_WITH(words({{"example", "saxpy"}, {"buffer", "z"}}), Contains("one of x, y"));
}

TEST_CASE("the schedule view takes the kernel's registers and shared memory") {
  const Subject subject = kernel_subject({{"example", "transpose"},
                                          {"kernel", "transpose_padded"},
                                          {"view", "schedule"},
                                          {"shared", "100"}});
  CHECK(subject.launch.shared == 100 + 16 * 17 * 4);
  CHECK(subject.launch.regs ==
        subject.code->compiled.resources.at(subject.code->kernel("transpose_padded").symbol)
            .registers);
  CHECK(subject.launch.regs >= 8);
  CHECK(subject.scene.launch.shared == 100);
}

TEST_CASE("the figure warns of a constant that nobody has set") {
  const Scratch scratch;
  const std::string file = scratch.write(
      "scale.cu",
      "__constant__ float by;\n__global__ void scale(float* a) { a[threadIdx.x] *= by; }");
  CHECK(mentions(words_of(figure_of(kernel_subject({{"source", file}}))), "which is all zeros"));
}

TEST_CASE("reads of constant memory are drawn but are no global traffic") {
  const Scratch scratch;
  const std::string file = scratch.write("weigh.cu", R"(__constant__ float weights[4];
__global__ void weigh(float* a) { a[threadIdx.x] = weights[threadIdx.x % 2] + weights[2]; })");
  for (const char* mode : {"written", "optimised"}) {
    const Subject subject =
        kernel_subject({{"source", file}, {"mode", mode}, {"grid", "1"}, {"block", "8"}});
    const ArrayRef ref = subject.run->find_array("weights");
    std::vector<std::uint64_t> reads(4);
    subject.run->records[0].usage[ref.array].elements.for_each(
        [&](std::uint64_t i, const Use& use) {
          if (use.first_reader) reads.at(i) = use.accesses(subject.run->array(ref));
        });
    CHECK(reads == std::vector<std::uint64_t>{4, 4, 8, 0});
    const Traffic traffic = subject.run->passes[0].trace.total();
    CHECK(traffic.global_loads.count + traffic.shared_loads.count == 0);
  }
}

TEST_CASE("a kernel that launches kernels is a tree of as many grids as it made") {
  const Subject subject = kernel_subject({{"example", "quicksort"}, {"trace", "grids"}});
  CHECK(std::ranges::is_sorted(final_values(subject, "keys")));
  const std::size_t children = subject.run->passes[0].trace.children.size();
  CHECK(children > 8);
  // One for each grid, and one for the heading.
  CHECK(figure_of(subject).links.size() == children + 2);
  CHECK(first_fault(figure_of(subject)) == "");
}

TEST_CASE("a 3D buffer opens in the volume view") {
  const FieldValues values{{"example", "saxpy"},    {"view", "volume"},
                           {"from-kernel", "true"}, {"grid", "2"},
                           {"block", "60"},         {"arg", "n=120\na=2\nx=120:iota\ny=4x5x6"}};
  const Subject subject = kernel_subject(values);
  CHECK(subject.launch.block == Dim3(60, 1, 1));
  CHECK(subject.volume->reading({1, 2, 3}) == "138");
  CHECK(!mentions(words_of(figure_of(subject)), "no thread"));
  CHECK(first_fault(figure_of(subject)) == "");
}

}  // namespace
}  // namespace dim3viz::test
