#include "export/svg_file.h"

#include <fmt/format.h>
#include <pugixml.hpp>
#include "export/png_file.h"
#include "scene/scene_json.h"

namespace dim3viz {
namespace {

using pugi::xml_node;

constexpr const char* scene_space = "urn:dim3viz:scene";

std::string number(float value) { return fmt::to_string(std::round(double{value} * 100) / 100); }

std::string point_list(std::span<const glm::vec2> points) {
  std::string list;
  for (const glm::vec2 p : points)
    list += fmt::format("{}{},{}", list.empty() ? "" : " ", number(p.x), number(p.y));
  return list;
}

xml_node element(xml_node parent, const char* name,
                 std::initializer_list<std::pair<const char*, std::string>> attributes) {
  xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    if (!value.empty()) node.append_attribute(key) = value.c_str();
  }
  return node;
}

xml_node boxed(xml_node parent, const char* name, const Box& box) {
  return element(parent, name,
                 {{"x", number(box.min.x)},
                  {"y", number(box.min.y)},
                  {"width", number(box.size().x)},
                  {"height", number(box.size().y)}});
}

void add(xml_node parent, const Rect& rect) {
  if (any(lessThan(rect.box.max, rect.box.min))) return;
  xml_node node = boxed(parent, "rect", rect.box);
  const auto set = [&](const char* key, const std::string& value) {
    node.append_attribute(key) = value.c_str();
  };
  if (rect.radius > 0)
    set("rx", number(std::min({rect.radius, rect.box.size().x / 2, rect.box.size().y / 2})));
  set("fill", rect.stroke > 0 ? "none" : hex_colour(rect.colour));
  if (rect.stroke > 0) {
    set("stroke", hex_colour(rect.colour));
    set("stroke-width", number(rect.stroke));
  }
  if (rect.opacity < 1) set("opacity", number(rect.opacity));
}

void add(xml_node parent, const Path& path) {
  element(parent, "polyline",
          {{"points", point_list(path.points)},
           {"fill", "none"},
           {"stroke", hex_colour(path.colour)},
           {"stroke-width", number(path.width)}});
}

void add(xml_node parent, const Quad& quad) {
  element(parent, "polygon",
          {{"points", point_list(quad.corners)},
           {"fill", hex_colour(quad.fill)},
           {"stroke", hex_colour(quad.edge)},
           {"stroke-width", number(quad.edge_width)}});
}

void add(xml_node parent, const Text& text) {
  // Anchored as it was placed, it stays put in another typeface or with other words.
  const glm::vec2 at = text.pen + text.anchor * width(text.text, text.font) *
                                      (text.upward ? glm::vec2(0, -1) : glm::vec2(1, 0));
  element(
      parent, "text",
      {{"x", number(at.x)},
       {"y", number(at.y)},
       {"font-size", number(text.font.size)},
       {"fill", hex_colour(text.colour)},
       {"text-anchor", text.anchor == 0 ? "" : (text.anchor == 1 ? "end" : "middle")},
       {"font-weight", text.font.face == Face::bold ? "600" : ""},
       {"font-family",
        text.font.face == Face::mono ? "'Source Code Pro', Menlo, 'Courier New', monospace" : ""},
       {"transform",
        text.upward ? fmt::format("rotate(-90 {} {})", number(at.x), number(at.y)) : ""}})
      .text() = portable_text(text.text).c_str();
}

void add(xml_node parent, const Bitmap& bitmap) {
  xml_node node = boxed(parent, "image", bitmap.box);
  node.append_attribute("preserveAspectRatio") = "none";
  if (!bitmap.smooth) {
    node.append_attribute("image-rendering") = "optimizeSpeed";
    node.append_attribute("style") = "image-rendering:pixelated";
  }
  node.append_attribute("xlink:href") =
      ("data:image/png;base64," + base64(encode_png(bitmap.size, bitmap.pixels))).c_str();
}

}  // namespace

std::string hex_colour(Colour colour) {
  const glm::ivec3 bytes(clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F);
  return fmt::format("#{:02x}{:02x}{:02x}", bytes.x, bytes.y, bytes.z);
}

std::string base64(std::span<const unsigned char> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    unsigned group = 0;
    for (std::size_t i = at; i < at + 3; ++i)
      group = group << 8U | (i < bytes.size() ? bytes[i] : 0U);
    for (unsigned i = 0; i < 4; ++i)
      text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string svg_markup(const Shape& shape) {
  struct : pugi::xml_writer {
    std::string text;
    void write(const void* data, std::size_t size) override {
      text.append(static_cast<const char*>(data), size);
    }
  } writer;
  pugi::xml_document document;
  std::visit([&](const auto& one) { add(document, one); }, shape);
  document.print(writer, "", pugi::format_raw | pugi::format_attribute_single_quote);
  return std::move(writer.text);
}

void write_svg(const Drawing& drawing, glm::ivec2 pixels, const Scene& scene, OutputFile& file) {
  pugi::xml_document document;
  const xml_node svg = element(
      document, "svg",
      {{"xmlns", "http://www.w3.org/2000/svg"},
       {"xmlns:xlink", "http://www.w3.org/1999/xlink"},
       {"width", std::to_string(pixels.x)},
       {"height", std::to_string(pixels.y)},
       {"viewBox", fmt::format("0 0 {} {}", number(drawing.size.x), number(drawing.size.y))},
       {"font-family", "'IBM Plex Sans', Arial, Helvetica, sans-serif"},
       {"stroke-linecap", "round"},
       {"stroke-linejoin", "round"}});
  element(element(svg, "metadata", {}), "scene", {{"xmlns", scene_space}}).text() =
      portable_text(scene_to_json(scene, file.folder())).c_str();
  if (drawing.background)
    add(svg, Rect{.box = {{0, 0}, drawing.size}, .colour = *drawing.background});
  for (std::size_t i = 0; i < drawing.groups.size(); ++i) {
    const auto& [clip, shapes] = drawing.groups[i];
    if (clip) boxed(element(svg, "clipPath", {{"id", fmt::format("clip{}", i)}}), "rect", *clip);
    const xml_node group =
        element(svg, "g", {{"clip-path", clip ? fmt::format("url(#clip{})", i) : ""}});
    for (const Shape& shape : shapes) std::visit([&](const auto& one) { add(group, one); }, shape);
  }
  pugi::xml_writer_file writer(file.stream());
  document.save(writer, "", pugi::format_indent, pugi::encoding_utf8);
}

std::string read_svg_scene(std::string_view svg) {
  pugi::xml_document document;
  if (const auto result = document.load_buffer(svg.data(), svg.size()); !result)
    throw std::invalid_argument(
        fmt::format("it is not a whole SVG ({}). Copy it again.", result.description()));
  // Editors give our namespace a prefix of their own.
  const xml_node scene = document.find_node([](xml_node node) {
    const std::string_view name = node.name();
    return name == "scene" || name.ends_with(":scene");
  });
  return scene.text().get();
}

}  // namespace dim3viz
