#include <doctest/doctest.h>

#include <cstring>

#include "base/text.h"
#include "compile/lines_off.h"
#include "export/saved_scene.h"
#include "subject/comparison.h"
#include "tests/support/desktop.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/random.h"
#include "workspace/scratch.h"
#include "workspace/workspace.h"

namespace dim3viz::test {
namespace {

std::string squeezed_without(const std::string& source, const std::vector<unsigned>& lines) {
  const std::string result = cu::with_lines_off(source, lines);
  CHECK(lines_of(result).size() == lines_of(source).size());
  return fmt::to_string(fmt::join(words(result), " "));
}

TEST_CASE("a line that is switched off takes its statement along, and nothing else") {
  CHECK(squeezed_without("if (i < n) {\n  a[i] = 1;\n}", {1}) == "{ a[i] = 1; }");
  CHECK(squeezed_without("for (int k = 0; k < 4; ++k)\n  s += k;\nsync();", {2}) ==
        "for (int k = 0; k < 4; ++k) ; sync();");
  CHECK(squeezed_without("a = f(1,\n  2);\nb = 3;", {2}) == "; b = 3;");
  CHECK(squeezed_without("if (a) {\n x();\n} else {\n y();\n}", {1, 3}) == "{ x(); } { y(); }");
  CHECK(squeezed_without("#pragma unroll\nf(\"};\"); // why", {1, 2}) == "; // why");
  for (const unsigned line : {2U, 3U, 99U})
    CHECK_THROWS_WITH(cu::with_lines_off("a();\n// b();\n}", std::array{line}),
                      doctest::Contains("no statement"));
}

TEST_CASE("lines that are off stay with their text through any edit") {
  Random random(15);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::string> before(random.between(1, 12));
    std::vector<unsigned> off;
    for (unsigned i = 0; i < before.size(); ++i) {
      before[i] = fmt::format("line {}", i);
      if (random.chance()) off.push_back(i + 1);
    }
    std::vector<std::string> after = before;
    const unsigned from = random.between(0, static_cast<unsigned>(before.size()) - 1),
                   to = random.between(from, static_cast<unsigned>(before.size()));
    after.insert(after.erase(after.begin() + from, after.begin() + to), random.between(0, 3),
                 "new");
    std::vector<unsigned> expected;
    for (const unsigned line : off) {
      if (const auto found = std::ranges::find(after, before[line - 1]); found != after.end())
        expected.push_back(static_cast<unsigned>(found - after.begin()) + 1);
    }
    CHECK(cu::lines_after_edit(off, fmt::to_string(fmt::join(before, "\n")),
                               fmt::to_string(fmt::join(after, "\n"))) == expected);
  }
}

constexpr const char* tiled_source =
    "#define TILE 4\n"
    "__global__ void fill(int* out, int n) {\n"
    "  int i = blockIdx.x * TILE + threadIdx.x;\n"
    "  if (i < n) out[i] = 1;\n"
    "  if (i == 5) out[i] = 2;\n"
    "}\n"
    "__global__ void clear(int* out) { out[threadIdx.x] = 0; }\n"
    "void go(int* out) { fill<<<16 / TILE, TILE>>>(out, 16); clear<<<1, 3>>>(out); }\n";

bool comes_to_rest(Workspace& workspace) {
  return eventually([&] {
           workspace.update();
           return !workspace.loading();
         }) &&
         !workspace.obstacle() && !workspace.take_failure();
}

TEST_CASE("a scratch edit runs, is compared and is undone, and only saving changes the file") {
  const Scratch scratch;
  const std::string as_saved =
      "\xEF\xBB\xBF" + fmt::to_string(fmt::join(lines_of(tiled_source), "\r\n"));
  const std::string path = scratch.write("fill.cu", as_saved);
  Workspace workspace(examine(scene_for_file(welcome_scene(), path)), [] {});
  const ScratchFile file = scratch_files(workspace.subject()).at(0);
  const std::string edited = "#define TILE 8" + std::string(std::strchr(tiled_source, '\n'));

  assign(workspace.scene(), field_named("off"), "5");
  edit_source(workspace.scene(), file, edited);
  REQUIRE(comes_to_rest(workspace));
  CHECK(workspace.subject().launch.block == Dim3(8, 1, 1));
  const Comparison::Output& output = *workspace.subject().comparison->output("out");
  CHECK(std::tuple(output.count, output.first, output.expected(5)) == std::tuple(1U, 5U, 2.0));
  CHECK(std::ranges::count(workspace.subject().findings, Code::differs, &Finding::code) == 0);
  CHECK(read_file(path) == as_saved);

  workspace.undo();
  REQUIRE(comes_to_rest(workspace));
  CHECK_FALSE(workspace.subject().comparison);
  CHECK(workspace.subject().launch.block == Dim3(4, 1, 1));

  Scene scene = workspace.scene();
  CHECK(save_edit(scene, file, edited, scratch.path()) == path);
  CHECK(read_file(path) == "\xEF\xBB\xBF#define TILE 8" + as_saved.substr(as_saved.find('\r')));
  CHECK_FALSE(has_edits(scene));
  // The file is no longer what this edit started from.
  CHECK(save_edit(scene, file, "// mine\n", scratch.path()) == scratch / "fill-2.cu");
  CHECK(mentions(read_file(path), "TILE 8"));
}

TEST_CASE("an edit can mend a file that does not compile") {
  const Scratch scratch;
  Scene scene =
      scene_for_file(welcome_scene(),
                     scratch.write("fill.cu", std::string(tiled_source) + "__global__ void f( {"));
  edit_source(scene, scratch_files(scene.kernel.source).at(0), tiled_source);
  const Subject subject = examine(scene);
  CHECK(final_values(subject, "out").at(5) == 2);
  CHECK_FALSE(subject.comparison);
}

TEST_CASE("the launch follows a macro or another kernel, and the mapping view takes the data") {
  const Scratch scratch;
  Workspace workspace(
      examine(scene_for_file(welcome_scene(), scratch.write("fill.cu", tiled_source))), [] {});
  const auto after = [&](const FieldValues& change) {
    assign_all(workspace.scene(), change, "");
    REQUIRE(comes_to_rest(workspace));
    const Launch& launch = workspace.subject().launch;
    return std::pair(launch.grid.x, launch.block.x);
  };
  CHECK(after({{"define", "TILE=8"}, {"title", "Tiles"}}) == std::pair(2U, 8U));
  CHECK(after({{"grid", "8"}}) == std::pair(8U, 8U));
  CHECK(after({{"define", "TILE=16"}}) == std::pair(4U, 16U));
  after({{"view", "mapping"}});
  CHECK(workspace.subject().data->size == Size3(16, 1, 1));
  after({{"view", "kernel"}});
  CHECK_FALSE(workspace.scene().data);
  CHECK(after({{"kernel", "clear"}}) == std::pair(1U, 3U));

  CHECK(workspace.scene().words.title == "Tiles");
  CHECK(scene_for_file(workspace.scene(), scratch / "other.cu").words.title.empty());
  after({{"example", "saxpy"}});
  CHECK(workspace.scene().words.title.empty());
}

}  // namespace
}  // namespace dim3viz::test
