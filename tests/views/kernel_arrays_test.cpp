#include <doctest/doctest.h>
#include <fmt/format.h>
#include <glm/gtc/packing.hpp>

#include "subject/comparison.h"
#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/kernel/element_flow.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

constexpr const char* product_kernels = R"(#define T 4
__global__ void oblong(float* w, const float* v, const float* u, int m, int k, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m * n) return;
  w[i] = 0;
  for (int j = 0; j < k; ++j) w[i] += u[i / n * k + j] * v[j * n + i % n];
}
__global__ void coarse(const float* u, const float* v, float* w, int n) {
  __shared__ float both[2 * T * T];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * T + y, col = blockIdx.x * 2 * T + x;
  float sums[2] = {0, 0};
  for (int p = 0; p < n; p += T) {
    both[y * T + x] = u[row * n + p + x];
    for (int c = 0; c < 2; ++c) {
      both[(T + y) * T + x] = v[(p + y) * n + col + c * T];
      __syncthreads();
      for (int j = 0; j < T; ++j) sums[c] += both[y * T + j] * both[(T + j) * T + x];
      __syncthreads();
    }
  }
  for (int c = 0; c < 2; ++c) w[row * n + col + c * T] = sums[c];
}
__global__ void turned(const float* v, const float* u, float* w, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += u[threadIdx.y * n + j] * v[threadIdx.x * n + j];
  w[threadIdx.y * blockDim.x + threadIdx.x] = sum;
}
__global__ void divergence(const float* u, const float* v, float* w, int n) {
  int x = threadIdx.x, y = threadIdx.y, i = y * n + x;
  if (x < n - 1 && y < n - 1) w[i] = u[i + 1] - u[i] + v[i + n] - v[i];
}
__global__ void outer(const float* u, const float* v, float* w, int n) {
  w[threadIdx.y * n + threadIdx.x] = u[threadIdx.y] * v[threadIdx.x];
}
__global__ void smooth(const float* u, const float* v, float* w, int n) {
  int i = threadIdx.y * n + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < 4 && i + j < n * n; ++j) sum += u[i + j] * v[j];
  w[i] = sum;
})";

/// Where each element is drawn, by its name, from the figure's links.
std::map<std::string, Box> cells_of(const Figure& figure, float left = 0, float right = 1e6F) {
  std::map<std::string, Box> cells;
  for (const Link& link : figure.links) {
    const glm::ivec2 points(link.box.size());
    for (int i = 0; link.box.min.x >= left && link.box.min.x < right && i < points.x * points.y;
         i += 7) {
      const glm::vec2 at = link.box.min + glm::vec2(glm::ivec2(i % points.x, i / points.x)) + 0.5F;
      const auto target = link.at(at);
      if (!target || !target->changes.contains("buffer")) continue;
      Box& box =
          cells.try_emplace(target->hint.substr(0, target->hint.find_first_of(" \n")), Box{at, at})
              .first->second;
      box = {min(box.min, at), max(box.max, at)};
    }
  }
  return cells;
}

/// What the thick coloured outlines enclose.
std::set<std::string> in_tiles(const Figure& figure) {
  std::set<std::string> names;
  const auto cells = cells_of(figure);
  for (const Figure::Item& item : figure.items) {
    const auto* rect = std::get_if<Rect>(&item.primitive);
    if (rect == nullptr || rect->stroke != 3.5F || rect->radius != 1) continue;
    for (const auto& [name, box] : cells) {
      if (rect->box.contains(box.centre())) names.insert(name);
    }
  }
  return names;
}

std::string factors_of(const Subject& subject) {
  const auto& product = subject.run->records[0].product;
  std::string text;
  for (std::size_t i = 0; product && i < product->matrices.size(); ++i) {
    const MatrixProduct::Matrix& matrix = product->matrices.at(i);
    text += fmt::format("{} {}x{} ", subject.run->name({0, matrix.array}), matrix.size.y,
                        matrix.size.x);
  }
  return text;
}

TEST_CASE("products are told from their values, whatever their names and shapes") {
  const Scratch scratch;
  const std::string file = scratch.write("products.cu", product_kernels);
  Stock stock;
  const auto run = [&](const char* kernel, const char* grid, const char* block,
                       const std::string& arguments) {
    Subject subject = kernel_subject({{"source", file},
                                      {"kernel", kernel},
                                      {"grid", grid},
                                      {"block", block},
                                      {"arg", arguments}},
                                     stock);
    stock = subject.stock;
    return subject;
  };
  Random random(151);
  for (int round = 0; round < 12; ++round) {
    const unsigned m = random.between(2, 9), k = random.between(2, 9), n = random.between(2, 9);
    const Subject subject = run(
        "oblong", "6", "16",
        fmt::format("m={}\nk={}\nn={}\nu={}:ones\nv={}:ones\nw={}", m, k, n, m * k, k * n, m * n));
    CHECK(factors_of(subject) == fmt::format("u {0}x{1} v {1}x{2} w {0}x{2} ", m, k, n));
    CHECK(first_fault(draw(subject, slide)) == "");
  }
  const Subject coarse = run("coarse", "2,4", "4,4", "n=16\nu=256\nv=256\nw=256");
  REQUIRE(factors_of(coarse) == "u 16x16 v 16x16 w 16x16 ");
  const MatrixProduct& product = *coarse.run->records[0].product;
  CHECK(product.matrices[2].touched.at(0).count == Size3(8, 4, 1));
  CHECK(product.tiles[0].size() == 4);
  REQUIRE(product.tiles[1].size() == 8);
  CHECK(product.tiles[1][3].patch.at(0).first == Size3(4, 4, 0));
  CHECK(product.tiles[1][3].copy->first == 16);
  const Subject turned = run("turned", "1", "6,3", "n=5\nu=15\nv=30\nw=18");
  CHECK(factors_of(turned) == "u 3x5 v 5x6 w 3x6 ");
  auto cells = cells_of(draw(turned, slide));
  CHECK(std::abs(cells.at("v[22]").centre().x - cells.at("w[4]").centre().x) < 4);
  for (const char* kernel : {"divergence", "outer", "smooth"})
    CHECK_MESSAGE(factors_of(run(kernel, "1", "8,8", "n=8\nu=8x8\nv=8x8\nw=8x8")) == "", kernel);
}

TEST_CASE("a product has A left of C and B above it, and its tiles move with the timeline") {
  for (const char* mode : {"written", "optimised"}) {
    Subject subject = kernel_subject(
        {{"example", "matmul"}, {"kernel", "matmul_tiled"}, {"mode", mode}, {"select", "1,0:0,0"}});
    auto cells = cells_of(draw(subject, slide));
    CHECK(std::abs(cells["a[5][7]"].centre().y - cells["c[5][0]"].centre().y) < 2);
    CHECK(std::abs(cells["b[7][3]"].centre().x - cells["c[0][3]"].centre().x) < 2);
    CHECK(cells["a[5][7]"].max.x < cells["c[5][0]"].min.x);
    CHECK(cells["b[7][3]"].max.y < cells["c[0][3]"].min.y);
    const Track track = track_of(subject);
    for (unsigned phase = 0; phase < 2; ++phase) {
      subject.scene.kernel.step = track.marks.at(std::size_t{2} * phase);
      std::set<std::string> wanted;
      for (unsigned i = 0; i < 16; ++i) {
        const unsigned x = i % 4, y = i / 4;
        wanted.insert({fmt::format("a[{}][{}]", y, 4 * phase + x),
                       fmt::format("b[{}][{}]", 4 * phase + y, 4 + x),
                       fmt::format("as[{}][{}]", y, x), fmt::format("bs[{}][{}]", y, x)});
      }
      CHECK(in_tiles(draw(subject, slide)) == wanted);
    }
    subject.scene.kernel.step = 0;
    CHECK(in_tiles(draw(subject, slide)).empty());
  }
}

TEST_CASE("a dense flow shows one element's, and a legible one stays whole") {
  const auto flow_of = [](const char* example, const char* kernel, FieldValues values = {}) {
    values.insert({{"example", example}, {"kernel", kernel}, {"trace", "flow"}});
    return kernel_subject(values);
  };
  const Subject tiled = flow_of("matmul", "matmul_tiled", {{"element", "5,2"}});
  const FlowChart chart = element_flow(tiled).value().chart;
  REQUIRE(chart.bands.size() == 3);
  CHECK(chart.bands[1].arrows.size() == 16);
  CHECK(chart.bands[2].arrows.size() == 16);
  double sum = 0;
  for (std::size_t k = 0; k < 8; ++k)
    sum += *chart.bands[1].strips.at(0).values.at(k) * *chart.bands[1].strips.at(1).values.at(k);
  CHECK(chart.bands[2].strips.at(0).values.at(0) == sum);
  CHECK(sum == final_values(tiled, "c")[2 * 8 + 5]);
  CHECK(track_of(tiled).last == 2);
  CHECK(mentions(words_of(draw(tiled, slide)), "Data flow into c[2][5]"));

  CHECK(element_flow(flow_of("matmul", "matmul_naive")));
  CHECK(element_flow(flow_of("stencil", "heat_step")));
  CHECK_FALSE(element_flow(flow_of("matmul", "matmul_naive", {{"flow", "all"}})));
  CHECK_FALSE(element_flow(flow_of("scan", "scan_kogge_stone")));
  CHECK(element_flow(flow_of("scan", "scan_kogge_stone", {{"flow", "element"}})));
  CHECK_FALSE(element_flow(flow_of("reduction", "sum_sequential")));
}

TEST_CASE("boundaries divide a stencil's input where its output's blocks meet") {
  const Figure figure = draw(
      kernel_subject({{"example", "stencil"}, {"kernel", "heat_step"}, {"block-lines", "true"}}),
      slide);
  auto cells = cells_of(figure);
  const auto divides = [&](const std::string& left, const std::string& right) {
    const Box between{cells[left].centre(), cells[right].centre()};
    return std::ranges::any_of(figure.items, [&](const Figure::Item& item) {
      const auto* path = std::get_if<Path>(&item.primitive);
      return path != nullptr &&
             Box{path->points.front(), path->points.back()}.grown(1).overlaps(between.grown(2));
    });
  };
  for (const char* array : {"in", "out"}) {
    for (unsigned x = 1; x < 12; ++x)
      CHECK(divides(fmt::format("{}[5][{}]", array, x - 1), fmt::format("{}[5][{}]", array, x)) ==
            (x % 4 == 0));
  }
}

TEST_CASE("two kernels side by side have the same cells, and one colour for one count") {
  const Figure figure = draw(kernel_subject({{"example", "transpose"},
                                             {"formulas", "false"},
                                             {"tone", "count"},
                                             {"beside", "--kernel transpose_tiled"}}),
                             slide);
  const Box left = cells_of(figure, 0, 640)["in[15][15]"],
            right = cells_of(figure, 640)["in[15][15]"];
  CHECK(distance(left.size(), right.size()) < 2);
  CHECK(std::abs(left.centre().y - right.centre().y) < 2);

  const Figure counts = draw(kernel_subject({{"example", "stencil"},
                                             {"tone", "count"},
                                             {"arrays", "in"},
                                             {"beside", "--kernel stencil_shared"}}),
                             slide);
  std::vector<std::set<std::uint32_t>> colours;
  for (const Figure::Item& item : counts.items) {
    if (const auto* cells = std::get_if<Mosaic>(&item.primitive))
      colours.emplace_back(cells->cells.begin(), cells->cells.end());
  }
  REQUIRE(colours.size() == 2);
  // One has the counts 3, 4 and 5, and the other 1 and 2.
  colours[0].merge(colours[1]);
  CHECK(colours[0].size() == 5);
}

TEST_CASE("cells widen to keep long numbers") {
  const Subject subject =
      kernel_subject({{"example", "matmul"}, {"arg", "a=8x8:iota\nb=8x8:iota"}});
  for (const glm::ivec2 size : {slide, glm::ivec2(3840, 2160)}) {
    const std::string words = words_of(draw(subject, size));
    for (const double value : final_values(subject, "c"))
      CHECK(mentions(words, fmt::format("\n{:.0f}\n", value)));
  }
}

TEST_CASE("one element that differs is marked among a quarter of a million") {
  Subject subject = kernel_subject({{"example", "saxpy"},
                                    {"grid", "1024"},
                                    {"block", "256"},
                                    {"arg", "n=262144\nx=262144\ny=262144"}});
  Comparison::Output output{.name = "y",
                            .differs = std::vector<bool>(262144),
                            .count = 1,
                            .first = 100'003,
                            .expected = [](std::uint64_t) { return 42.5; }};
  output.differs[output.first] = true;
  subject.comparison = std::make_shared<const Comparison>(
      Comparison{.compared = true, .outputs = {output}, .summary = "One differs."});
  const auto marks = [](const Figure& figure) {
    std::ptrdiff_t count = 0;
    for (const Figure::Item& item : figure.items) {
      if (const auto* cells = std::get_if<Mosaic>(&item.primitive))
        count += std::ranges::count(cells->cells, glm::packUnorm4x8({hex(0xd50000), 1}));
    }
    return count;
  };
  const Figure whole = draw(subject, slide);
  CHECK(marks(whole) >= 1);
  CHECK(marks(whole) <= 2);
  for (const char* part : {"differs from the reference", "One differs.", "1 differs"})
    CHECK_MESSAGE(mentions(words_of(whole), part), part);

  subject.scene.camera = {
      .focus = Focus::free, .zoom = 8192, .centre = {100'003.5 / 262144, 0.5, 0.5}};
  const Figure close = draw(subject, slide);
  const glm::vec2 at = cells_of(close)["y[100003]"].centre();
  CHECK(std::ranges::any_of(close.links, [&](const Link& link) {
    return link.box.contains(at) && mentions(link.at(at)->hint, "The reference has 42.5");
  }));
  subject.scene.kernel.step = 1;
  CHECK(marks(draw(subject, slide)) == 0);
}

TEST_CASE("a bare kernel figure has no heading or timeline, but keeps its warnings") {
  const auto bare_words = [](FieldValues values) {
    values.insert({{"example", "saxpy"}, {"bare", "true"}});
    return words_of(draw(kernel_subject(values), slide));
  };
  for (const char* figure : {"buffers", "flow", "depends", "lanes", "roofline"}) {
    const std::string words = bare_words({{"trace", figure}, {"step", "1"}});
    for (const char* part : {"<<<", "main did not run", "Step 1", "Row 2"})
      CHECK_MESSAGE(!mentions(words, part), figure, ": ", part);
  }
  CHECK(mentions(bare_words({{"arg", "n=101"}}), "x[100], but x has 100 elements"));
  CHECK(mentions(bare_words({{"grid", "100000"}, {"block", "256"}}), "This is a sample"));
}

TEST_CASE("banks are numbered as the padding shifts them") {
  const auto words = [](const char* kernel) {
    return words_of(draw(
        kernel_subject(
            {{"example", "transpose"}, {"kernel", kernel}, {"arrays", "tile"}, {"banks", "true"}}),
        slide));
  };
  const auto count = [](const std::string& text, const std::string& part) {
    int found = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
  };
  // 256 words go round the banks 8 times, and 272 words 8.5 times.
  CHECK(count(words("transpose_tiled"), "\n30\n31\n0\n1\n") == 7);
  CHECK(count(words("transpose_padded"), "\n30\n31\n0\n1\n") == 8);
}

}  // namespace
}  // namespace dim3viz::test
