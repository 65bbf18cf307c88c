#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

TEST_SUITE("window") {
  TEST_CASE(
      "window: the wheel zooms a timeline, a drag moves it, and a double click frames a span") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app({"--view", "timeline"});
    REQUIRE(app.title_becomes("the pipeline"));
    const Figure figure = draw(subject_of({{"view", "timeline"}}), figure_pixels);
    const auto label = std::ranges::find_if(figure.items, [](const Figure::Item& item) {
      const auto* text = std::get_if<Text>(&item.primitive);
      return text != nullptr && text->text == "in 3";
    });
    REQUIRE(label != figure.items.end());
    const glm::vec2 centre = std::get<Text>(label->primitive).box().centre();
    const glm::ivec2 place =
        figure_corner + glm::ivec2(centre * glm::vec2(figure_pixels) / figure.size);
    const double time = figure.viewport.projection.unproject(centre).x;

    app.click(place, "4");
    app.settle();
    const TimeRange zoomed = app.saved_scene().program.range.value();
    CHECK((zoomed.length() < 900 && zoomed.from > 0 && zoomed.from < time));
    app.drag(place, place - glm::ivec2(10, 0));
    app.settle();
    const TimeRange moved = app.saved_scene().program.range.value();
    CHECK((moved.from > zoomed.from && std::abs(moved.length() - zoomed.length()) < 0.1));
    app.move_to(place);
    app.send({"click", "--repeat", "2", "--delay", "60", "1"});
    app.settle();
    const Scene framed = app.saved_scene();
    CHECK((framed.program.range->length() == doctest::Approx(160) && !framed.program.span.empty()));
    app.press({"f"});
    CHECK_FALSE(app.saved_scene().program.range);
    CHECK(app.quit() == 0);
  }
}

}  // namespace
}  // namespace dim3viz::test
