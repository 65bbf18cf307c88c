#include <doctest/doctest.h>
#include <pugixml.hpp>
#include "export/pdf_file.h"
#include "export/saved_scene.h"
#include "export/svg_file.h"
#include "tests/support/files.h"
#include "tests/support/mosaic_subjects.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

constexpr glm::ivec2 fine = 3 * slide;

Drawing drawing_of(const Figure& figure) {
  CpuPainter cpu;
  BandPainter painter(cpu);
  Progress progress;
  return make_drawing(figure, slide, false, painter, progress);
}

/// As programs other than ours draw the SVG and the PDF.
std::array<Image, 2> as_viewers_show(const Figure& figure, glm::ivec2 size) {
  const Scratch scratch;
  const Drawing drawing = drawing_of(figure);
  OutputFile svg(scratch / "a.svg"), pdf(scratch / "a.pdf");
  write_svg(drawing, size, {}, svg);
  write_pdf(drawing, pdf);
  svg.commit();
  pdf.commit();
  REQUIRE(run({"rsvg-convert", scratch / "a.svg", "-o", scratch / "svg.png"}).status == 0);
  REQUIRE(run({"pdftocairo", "-png", "-singlefile", "-scale-to-x", std::to_string(size.x),
               "-scale-to-y", std::to_string(size.y), scratch / "a.pdf", scratch / "pdf"})
              .status == 0);
  return {read_png(scratch / "svg.png"), read_png(scratch / "pdf.png")};
}

bool has_viewers() { return has_program("rsvg-convert") && has_program("pdftocairo"); }

bool has_bitmap(const Drawing& drawing) {
  return std::ranges::any_of(drawing.groups, [](const Drawing::Group& group) {
    return std::ranges::any_of(
        group.shapes, [](const Shape& shape) { return std::holds_alternative<Bitmap>(shape); });
  });
}

void check_centres(const Figure& figure, const std::vector<glm::ivec2>& centres) {
  REQUIRE(centres.size() > 100);
  CHECK(!has_bitmap(drawing_of(figure)));
  const Image painted = paint_on_cpu(prepare_frame(figure, fine));
  for (const Image& shown : as_viewers_show(figure, fine))
    CHECK(largest_difference(shown, painted, centres) < 2.5);
}

TEST_CASE("SVG and PDF agree with the painted picture at the centres of a mosaic's cells") {
  NEEDS(has_viewers());
  for (const Subject& subject : mosaic_subjects()) {
    const Figure figure = without_marks(draw(subject, slide));
    if (subject.scene.view != view_named("memory"))
      check_centres(figure, mosaic_centres(figure, 3));
  }
}

TEST_CASE("SVG and PDF agree with the painted picture at the centres of threads") {
  NEEDS(has_viewers());
  Random random(36);
  for (const auto& [grid, block] : {std::pair{"3,2,2", "7,5,3"}, {"2147483647,65535", "10,6"}}) {
    Subject subject = subject_of({{"grid", grid},
                                  {"block", block},
                                  {"colour", "lane"},
                                  {"select", "2,1"},
                                  {"focus", "block"}});
    const Figure flat = without_marks(draw(subject, slide));
    subject.scene.solid = true;
    subject.selected.reset();
    subject.scene.camera = {.focus = Focus::free, .zoom = subject.launch.grid.x > 3 ? 1e9 : 1};
    const Figure solid = without_marks(draw(subject, slide));
    std::vector<glm::ivec2> squares, faces;
    for (int look = 0; look < 3000; ++look) {
      const Box area = flat.viewport.area.grown(-3);
      const glm::vec2 point = mix(area.min, area.max, glm::vec2(random.real(), random.real()));
      if (const auto cell = first<Lattice>(flat).cell_at(point); cell.kind == CellKind::thread) {
        const glm::vec2 centre = first<Lattice>(flat).box(cell.index, thread_depth, area).centre();
        if (area.contains(centre)) squares.emplace_back(3.0F * centre);
      }
      // Near the middle of a face, with nothing else in front of what is around it.
      const Solid::Hit hit = first<Solid>(solid).cell_at(point);
      const auto alike = [&](glm::vec2 by) {
        const Solid::Hit other = first<Solid>(solid).cell_at(point + by);
        return other.kind == hit.kind && other.index == hit.index && other.face == hit.face &&
               std::abs(other.depth - hit.depth) < 0.5F;
      };
      if (hit.kind != CellKind::absent && alike({1.5, 1.5}) && alike({-1.5, 1.5}) &&
          alike({1.5, -1.5}) && alike({-1.5, -1.5}))
        faces.emplace_back(3.0F * point);
    }
    check_centres(flat, squares);
    REQUIRE(faces.size() > 50);
    // A face is one colour, where the painter dims it with depth.
    const Image painted = paint_on_cpu(prepare_frame(solid, fine));
    for (const Image& shown : as_viewers_show(solid, fine))
      CHECK(largest_difference(shown, painted, faces) < 16);
  }
}

TEST_CASE("a whole figure looks the same as a PDF and a volume is embedded in it") {
  NEEDS(has_viewers());
  for (const Subject& subject : {mosaic_subjects().back(), subject_of({{"volume", "orbital"}})}) {
    const Figure figure = draw(subject, slide);
    const Drawing drawing = drawing_of(figure);
    CHECK(has_bitmap(drawing) == (subject.scene.view == view_named("volume")));
    CHECK(!drawing.too_detailed);
    const Image painted = paint_on_cpu(prepare_frame(figure, slide));
    const auto [svg, pdf] = as_viewers_show(figure, slide);
    CHECK(psnr(pdf, painted) > 26);
    CHECK(psnr(svg, painted) > 17);  // Its text is in whatever typeface the viewer has.
  }
}

TEST_CASE("users' text stays text and an SVG brings its scene back") {
  NEEDS(has_viewers());
  const Scratch scratch;
  const std::string title = R"(a<b && "c" ]]> <script/> (é\) --x)";
  const Words options{"export",
                      "--grid",
                      "5",
                      "--title",
                      title,
                      "--caption",
                      "bad \xff byte",
                      "--callout",
                      "thread 1:2 = one",
                      "--callout",
                      "thread 3:4 = two",
                      "-o"};
  for (const char* name : {"a.svg", "a.pdf"})
    REQUIRE(run_headless(options + Words{scratch / name}).status == 0);
  pugi::xml_document svg;
  REQUIRE(svg.load_file((scratch / "a.svg").c_str()));
  CHECK(svg.find_node([&](pugi::xml_node node) {
    return node.name() == std::string("text") && node.text().get() == title;
  }));
  CHECK(run({"rsvg-convert", scratch / "a.svg", "-o", scratch / "a.png"}).status == 0);
  CHECK(mentions(run({"pdftotext", scratch / "a.pdf", "-"}).out, title));

  const Scene scene = read_scene(scratch / "a.svg");
  CHECK(scene.launch.grid.x == 5);
  CHECK(scene.words == Annotations{title,
                                   "bad \ufffd byte",
                                   {{Thread{{1, 0, 0}, {2, 0, 0}}, "one"},
                                    {Thread{{3, 0, 0}, {4, 0, 0}}, "two"}}});
  CHECK_THROWS_WITH(read_scene(scratch.write("plain.svg", "<svg/>")),
                    doctest::Contains("carries no scene"));
  CHECK_THROWS_WITH(
      read_scene(scratch.write("cut.svg", read_file(scratch / "a.svg").substr(0, 900))),
      doctest::Contains("not a whole SVG"));
}

TEST_CASE("a callout that has no target in the picture is reported") {
  const Scratch scratch;
  const Words options{"export",          "--size", "320x180", "-o",
                      scratch / "a.svg", "--view", "mapping", "--callout"};
  CHECK(mentions(run_headless(options + Words{"element 500,3 = far"}).err, "1 callout left out"));
  CHECK(run_headless(options + Words{"thread 1,1:2,2 = near"}).err.empty());
  CHECK(mentions(read_file(scratch / "a.svg"), ">near</text>"));
}

TEST_CASE("too many cells become an image and the export says so") {
  const Scratch scratch;
  for (const Words& options : {Words{"--grid", "900,400", "--block", "16,16", "--colour", "lane"},
                               Words{"--grid", "2147483647,65535,65535", "--3d"}}) {
    const Outcome outcome =
        run_headless(Words{"export", "--size", "640x360", "-o", scratch / "a.svg"} + options);
    CHECK(outcome.status == 0);
    CHECK(mentions(outcome.err, "200,000 shapes"));
    const std::string svg = read_file(scratch / "a.svg");
    CHECK((mentions(svg, "<image") && mentions(svg, "<text") && svg.size() < 2000000));
  }
}

}  // namespace

}  // namespace dim3viz::test
