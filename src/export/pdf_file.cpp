#include "export/pdf_file.h"

#include <cairo-ft.h>
#include <cairo-pdf.h>
#include <map>
#include <memory>
#include <mutex>

#include <numbers>

namespace dim3viz {
namespace {

struct Release {
  void operator()(cairo_surface_t* surface) const { cairo_surface_destroy(surface); }
  void operator()(cairo_t* context) const { cairo_destroy(context); }
};
using Surface = std::unique_ptr<cairo_surface_t, Release>;

/// Cairo keeps fonts in its caches for as long as it likes, so these last as long as the program.
cairo_font_face_t* cairo_face(Face face, const std::optional<SystemFont>& fallback) {
  static std::mutex mutex;
  static FT_Library library = nullptr;
  static std::map<std::pair<Face, std::optional<SystemFont>>, cairo_font_face_t*> faces;
  const std::scoped_lock lock(mutex);
  cairo_font_face_t*& found = faces[{fallback ? Face::regular : face, fallback}];
  if (found != nullptr) return found;
  if (library == nullptr && FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  const auto file = font_file(face);
  FT_Face loaded = nullptr;
  if ((fallback ? FT_New_Face(library, fallback->path.c_str(), fallback->index, &loaded)
                : FT_New_Memory_Face(library, file.data(), std::ssize(file), 0, &loaded)) != 0)
    throw std::runtime_error("Cannot make the PDF: a font cannot be read. Try SVG or PNG.");
  found = cairo_ft_font_face_create_for_ft_face(loaded, FT_LOAD_NO_HINTING);
  return found;
}

void use(cairo_t* page, Colour colour, float opacity = 1) {
  cairo_set_source_rgba(page, colour.x, colour.y, colour.z, opacity);
}

void stroke(cairo_t* page, Colour colour, float width, float opacity = 1) {
  use(page, colour, opacity);
  cairo_set_line_width(page, width);
  cairo_stroke(page);
}

void trace(cairo_t* page, const Box& box, float radius = 0) {
  radius = std::min({radius, box.size().x / 2, box.size().y / 2});
  if (radius <= 0) {
    cairo_rectangle(page, box.min.x, box.min.y, box.size().x, box.size().y);
    return;
  }
  const Box inner = box.grown(-radius);
  constexpr double quarter = std::numbers::pi / 2;
  for (int corner = 0; corner < 4; ++corner) {
    cairo_arc(page, corner == 0 || corner == 3 ? inner.max.x : inner.min.x,
              corner < 2 ? inner.max.y : inner.min.y, radius, corner * quarter,
              (corner + 1) * quarter);
  }
  cairo_close_path(page);
}

void add(cairo_t* page, const Rect& rect) {
  if (any(lessThan(rect.box.max, rect.box.min))) return;
  trace(page, rect.box, rect.radius);
  if (rect.stroke > 0) {
    stroke(page, rect.colour, rect.stroke, rect.opacity);
  } else {
    use(page, rect.colour, rect.opacity);
    cairo_fill(page);
  }
}

void add(cairo_t* page, const Path& path) {
  for (const glm::vec2 point : path.points) cairo_line_to(page, point.x, point.y);
  stroke(page, path.colour, path.width);
}

void add(cairo_t* page, const Quad& quad) {
  for (const glm::vec2 point : quad.corners) cairo_line_to(page, point.x, point.y);
  cairo_close_path(page);
  use(page, quad.fill);
  cairo_fill_preserve(page);
  stroke(page, quad.edge, quad.edge_width);
}

void add(cairo_t* page, const Text& text) {
  cairo_save(page);
  cairo_translate(page, text.pen.x, text.pen.y);
  if (text.upward) cairo_rotate(page, -std::numbers::pi / 2);
  cairo_set_font_size(page, text.font.size);
  use(page, text.colour);
  cairo_move_to(page, 0, 0);
  const std::u32string characters = decode_utf8(portable_text(text.text));
  const Face face = text.font.face;
  for (auto start = characters.begin(); start != characters.end();) {
    const auto font = fallback_font(*start, face);
    const auto end = std::find_if(start, characters.end(),
                                  [&](char32_t c) { return fallback_font(c, face) != font; });
    cairo_set_font_face(page, cairo_face(face, font));
    cairo_show_text(page, encode_utf8({start, end}).c_str());
    start = end;
  }
  cairo_new_path(page);
  cairo_restore(page);
}

void add(cairo_t* page, const Bitmap& bitmap) {
  if (bitmap.box.empty()) return;
  const Surface image(
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, bitmap.size.x, bitmap.size.y));
  auto* pixels = reinterpret_cast<Pixel*>(cairo_image_surface_get_data(image.get()));
  if (pixels == nullptr) throw std::bad_alloc();
  for (const Pixel p : bitmap.pixels)
    *pixels++ = (p & 0xff00ff00U) | (p & 255U) << 16U | (p >> 16U & 255U);
  cairo_surface_mark_dirty(image.get());
  const glm::vec2 scale = bitmap.box.size() / glm::vec2(bitmap.size);
  cairo_save(page);
  cairo_translate(page, bitmap.box.min.x, bitmap.box.min.y);
  cairo_scale(page, scale.x, scale.y);
  cairo_set_source_surface(page, image.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(page),
                           bitmap.smooth ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
  cairo_paint(page);
  cairo_restore(page);
}

cairo_status_t write_bytes(void* stream, const unsigned char* bytes, unsigned count) {
  return std::fwrite(bytes, 1, count, static_cast<std::FILE*>(stream)) == count
             ? CAIRO_STATUS_SUCCESS
             : CAIRO_STATUS_WRITE_ERROR;
}

cairo_status_t add_page(cairo_surface_t* surface, const Drawing& drawing) {
  constexpr double points = 0.75;
  cairo_pdf_surface_set_size(surface, drawing.size.x * points, drawing.size.y * points);
  const std::unique_ptr<cairo_t, Release> context(cairo_create(surface));
  cairo_t* page = context.get();
  cairo_scale(page, points, points);
  cairo_set_line_cap(page, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(page, CAIRO_LINE_JOIN_ROUND);
  if (drawing.background)
    add(page, Rect{.box = {{0, 0}, drawing.size}, .colour = *drawing.background});
  for (const auto& [clip, shapes] : drawing.groups) {
    cairo_reset_clip(page);
    if (clip) {
      trace(page, *clip);
      cairo_clip(page);
    }
    for (const Shape& shape : shapes) std::visit([&](const auto& one) { add(page, one); }, shape);
  }
  cairo_show_page(page);
  return cairo_status(page);
}

/// `add_pages` stops at the first failure, and returns it.
void write_document(OutputFile& file,
                    const std::function<cairo_status_t(cairo_surface_t*)>& add_pages) {
  const Surface surface(cairo_pdf_surface_create_for_stream(write_bytes, file.stream(), 1, 1));
  // The version that pdfTeX includes without complaint.
  cairo_pdf_surface_restrict_to_version(surface.get(), CAIRO_PDF_VERSION_1_5);
  cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATOR, "dim3viz");
  cairo_status_t status = add_pages(surface.get());
  cairo_surface_finish(surface.get());
  if (status == CAIRO_STATUS_SUCCESS) status = cairo_surface_status(surface.get());
  if (status == CAIRO_STATUS_WRITE_ERROR) file.fail();
  if (status != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(std::string("Cannot make the PDF: ") + cairo_status_to_string(status) +
                             ". Try SVG or PNG.");
}

}  // namespace

void write_pdf(std::size_t pages, const std::function<Drawing(std::size_t)>& page,
               OutputFile& file) {
  write_document(file, [&](cairo_surface_t* surface) {
    cairo_status_t status = CAIRO_STATUS_SUCCESS;
    for (std::size_t i = 0; i < pages && status == CAIRO_STATUS_SUCCESS; ++i)
      status = add_page(surface, page(i));
    return status;
  });
}

void write_pdf(const Drawing& drawing, OutputFile& file) {
  write_document(file, [&](cairo_surface_t* surface) { return add_page(surface, drawing); });
}

}  // namespace dim3viz
