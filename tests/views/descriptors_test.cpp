#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "scene/scene_json.h"
#include "tests/support/files.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/own_settings.h"
#include "tests/support/process.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

TEST_CASE("every listed view is chosen by its name, is drawn and is saved") {
  for (const View* view : views()) {
    CAPTURE(std::string(view->name));
    const Subject subject = kernel_subject({{"view", std::string(view->name)}});
    CHECK(subject.scene.view == view);
    CHECK_FALSE(draw(subject, {1280, 720}).items.empty());
    CHECK(scene_from_json(scene_to_json(subject.scene, ""), "").view == view);
    for (const std::string_view option : view->implied_by) CHECK(field_named(option).view == view);
  }
  for (const Field& field : fields())
    CHECK(std::ranges::count(fields(), field.name, &Field::name) == 1);
}

TEST_CASE(
    "scenes differ by the values of a view's own settings, and not by having looked at them") {
  Scene looked_at;
  CHECK(memory_of(looked_at).stride == 1);
  CHECK(looked_at == Scene{});
  Scene changed = looked_at;
  memory_of(changed).stride = 2;
  CHECK((changed != looked_at && changed != Scene{} && Scene{} != changed));
}

TEST_CASE(
    "examining a scene asks for a kernel's first launch and its resources, and runs nothing") {
  Scene scene;
  show_kernel(scene, {.example = "transpose"});
  Progress progress;
  const Stock stock{{code_question(scene), load_code(code_question(scene), progress)}};
  CHECK(std::holds_alternative<StartQuestion>(std::get<Need>(try_examine(scene, stock))));
  assign_all(scene, {{"view", "schedule"}, {"kernel", "transpose_naive"}, {"block", "64"}}, "--");
  CHECK(std::holds_alternative<ResourcesQuestion>(std::get<Need>(try_examine(scene, stock))));
}

TEST_CASE("trace and a figure take the same sizes from a file") {
  const Scratch scratch;
  const std::string file = scratch.write("sizes.cu", R"(
__global__ void shift(const int* in, int* out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] = in[threadIdx.x + 1];
}
void host(const int* in, int* out) {
  // --arg in=6:iota n=6 gone=1
  shift<<<1, 8>>>(in, out, 4);
})");
  const Subject subject = kernel_subject({{"source", file}});
  const KernelPass& drawn = subject.run->passes.front();
  const Outcome outcome = run_headless({"trace", file, "--json"});
  const auto reported = outcome.json()["arguments"];
  for (std::size_t i = 0; i < drawn.arguments.size(); ++i) {
    CHECK(reported.at(i)["value"] == drawn.arguments[i].value);
    CHECK(reported.at(i)["given"] == false);
  }
  CHECK((drawn.arguments.at(0).value == "6:iota" && drawn.arguments.at(2).value == "6"));
  CHECK((drawn.trace.has_error() && outcome.status == 1));
}

}  // namespace
}  // namespace dim3viz::test
