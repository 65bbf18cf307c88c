#include "display/gl_window.h"
#include "display/live_picture.h"
#include "tests/support/desktop.h"
#include "tests/support/failing_painter.h"
#include "tests/support/needs.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

TEST_CASE("the picture refines to the full one whenever the GPU fails") {
  NEEDS(has_desktop());
  const Desktop desktop;
  const GlWindow window({64, 64}, false);
  constexpr glm::ivec2 size{500, 300};
  const Figure figure =
      draw(subject_of({{"grid", "3,2"}, {"block", "7,5,3"}, {"3d", "true"}}), size);
  for (const int bands : {0, 1, 4, 100000}) {
    Canvas canvas({.path = RenderPath::copy}, std::make_unique<FailingPainter>(bands));
    LivePicture picture(canvas);
    picture.show(figure, size);
    REQUIRE(eventually([&] {
      picture.refine();
      return !picture.until_refining();
    }));
    CHECK(canvas.texture().read() == paint_on_cpu(prepare_frame(figure, size)).pixels);
    CHECK((canvas.choice().path == RenderPath::cpu) == (bands < 100000));
    CHECK(mentions(canvas.choice().reason, "it fell off the bus") == (bands < 100000));
  }
}

}  // namespace
}  // namespace dim3viz::test
