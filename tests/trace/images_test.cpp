// Textures and surfaces. What they give is compared with an H100 in h100_test.cpp.

#include "tests/trace/families.h"

namespace dim3viz::test {
namespace {

std::string types_of(const std::vector<ptx::Kernel>& kernels, const char* name) {
  std::string text;
  for (const ptx::Input& input : find_kernel(kernels, name).inputs) {
    if (input.image) text += input.type_name() + " ";
  }
  return text;
}

TEST_CASE("an object's kind, dimensions and texels come from its use") {
  const auto& kernels = compiled("textures.cu", Mode::optimised).kernels;
  CHECK(types_of(kernels, "blend") == "texture1D<float> texture2D<uchar4> ");
  CHECK(types_of(kernels, "sample_colours") == "texture2D<float4> ");
  CHECK(types_of(kernels, "boundaries") == "surface1D<float2> surface3D<float> ");
  CHECK(types_of(kernels, "either") == "texture1D<short2> texture1D<short2> ");

  const ptx::Module& nameless = compiled("textures.cu", Mode::optimised).module;
  CHECK(types_of(list_kernels(nameless, nameless), "flip") ==
        "surface2D<uchar4> surface2D<uchar4> ");
  CHECK(types_of(list_kernels(nameless, nameless), "sample_volume") == "texture3D<float> ");
}

TEST_CASE("textures run with their defaults, and are no global loads") {
  LaunchRequest options = launched({2, 2, 1}, {8, 8, 1});
  options.selected = Thread{{1, 0, 0}, {2, 3, 0}};
  for (const Mode mode : both_modes) {
    const Traced traced = trace(compiled("textures.cu", mode), "blend", options);
    CHECK(traced.codes() == "");
    CHECK(traced.trace.total().global_loads.count == 0);
    const std::vector<Touch> touches = touches_of(traced.trace, options);
    REQUIRE(touches.size() == 3);
    CHECK(touches[0].region == traced.trace.state.buffers[1].region);
    CHECK(touches[0].index == 3 * 16 + 11);
  }
}

TEST_CASE("options that a texture cannot have are refused") {
  const struct {
    const char *kernel, *argument, *says;
  } cases[] = {{"sample_image", "image=8x8:iota:wrap", "Add :normalised"},
               {"sample_image", "image=8x8:iota:cubic", "any of :linear"},
               {"sample_image", "image=8x8:linear:iota", "any of :linear"},
               {"sample_image", "image=8x8:int", "reads floats"},
               {"blend", "image=8x8:linear", "Only floats"},
               {"blend", "image=8x8:float4", "reads integers"},
               {"blend", "weights=8:linear", "tex1Dfetch has no filter"},
               {"flip", "in=8x8:border", "A surface has no"}};
  for (const auto& each : cases) {
    CHECK_THROWS_WITH_AS(trace(compiled("textures.cu", Mode::optimised), each.kernel,
                               launched(Dim3(1), Dim3(1), each.argument)),
                         doctest::Contains(each.says), std::invalid_argument);
  }
}

TEST_CASE("a texture's options may come in any order and case, after any value") {
  const auto sampled = [](const char* value) {
    return trace(compiled("textures.cu", Mode::optimised), "sample_line",
                 launched(Dim3(1), {256, 1, 1}, value))
        .values<float>("out");
  };
  CHECK(sampled("line=4:iota:linear:mirror:normalised") ==
        sampled("line=[0,1,2,3]:Normalized:wrap:MIRROR:Linear"));
  CHECK(sampled("line=4:iota:linear:mirror:normalised") !=
        sampled("line=4:iota:mirror:normalised"));
}

TEST_CASE("mistakes with surfaces and textures are found") {
  check_mistakes("textures.cu",
                 {{"flip", 1, 9, "in=8x2 out=9x1 width=9 height=1", "out-of-bounds",
                   "reads in at byte 32 of row 0, but it has 2 rows of 32 bytes"},
                  {"forgets_bytes", 1, 4, "", "misaligned", "4 bytes at byte 1 of out"},
                  {"no_object", 1, 1, "", "out-of-bounds", "does not exist"}});
}

}  // namespace
}  // namespace dim3viz::test
