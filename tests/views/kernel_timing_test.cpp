#include <doctest/doctest.h>

#include "launch/named_gpus.h"
#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/process.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

/// The words of SAXPY's figure, on a GPU that takes this long and finds this.
std::string words_when_timed(FieldValues values, double milliseconds,
                             const std::vector<Finding>& findings = {}) {
  const auto time = [&](const TimingQuestion&, Progress&) {
    const std::vector<KernelTiming::Trial> trials{{.milliseconds = milliseconds}};
    return std::make_shared<const KernelTiming>(
        KernelTiming{.passes = trials, .sweep = trials, .findings = findings, .compared = true});
  };
  values.insert({{"example", "saxpy"}, {"on-gpu", "true"}});
  Scene scene;
  assign_all(scene, values, "");
  Progress progress;
  return words_of(draw(examine_with(scene, {}, {.time_kernel = time}, progress), {1280, 720}));
}

TEST_CASE("a measured time that would mislead says so") {
  for (const char* figure : {"roofline", "sweep"}) {
    const FieldValues optimised{{"trace", figure}, {"mode", "optimised"}};
    CHECK(mentions(words_when_timed(optimised, 0.01), "use more data"));
    CHECK(mentions(words_when_timed({{"trace", figure}}, 1), "A debug build"));
    const std::string sound = words_when_timed(optimised, 1);
    CHECK_FALSE((mentions(sound, "A debug build") || mentions(sound, "use more data")));
  }
}

TEST_CASE("the heading tells a GPU's rounding from other outputs") {
  CHECK(mentions(words_when_timed({}, 1), "same outputs"));
  CHECK(mentions(words_when_timed({}, 1, {{Severity::note, Code::gpu_rounding}}),
                 "but for rounding"));
  CHECK(
      mentions(words_when_timed({}, 1, {{Severity::warning, Code::gpu_differs}}), "other outputs"));
}

TEST_CASE("a GPU gets the roof of its own model or of its architecture") {
  const auto roof = [](const char* name, int capability) {
    return roof_for({name, 1, arch_for(capability)}).model;
  };
  CHECK(roof("NVIDIA H100 80GB HBM3", 90) == "H100 SXM");
  CHECK(roof("NVIDIA H100 PCIe", 90) == "H100 PCIe");
  CHECK(roof("Tesla V100-SXM2-16GB", 70) == "V100 SXM2");
  CHECK(roof("NVIDIA RTX A1000 Laptop GPU", 86) == "RTX 3090");
  CHECK(roof("Quadro P1000", 61) == "GTX 1080");
}

}  // namespace
}  // namespace dim3viz::test
