#include "export/html_file.h"

#include <fmt/format.h>

#include <fstream>
#include <pugixml.hpp>
#include <sstream>

#include "base/input_file.h"
#include "export/drawing.h"
#include "export/format.h"

namespace dim3viz {
namespace {

std::string_view enclosed_id(Enclosed kind) {
  return kind == Enclosed::scene ? "dim3viz-scene" : "dim3viz-lesson";
}

/// Where the element's JSON starts.
std::optional<std::size_t> enclosed_start(std::string_view html, Enclosed kind) {
  const std::string end_of_tag = fmt::format("id=\"{}\">", enclosed_id(kind));
  const std::size_t at = html.find(end_of_tag);
  return at == std::string_view::npos ? std::nullopt : std::optional(at + end_of_tag.size());
}

}  // namespace

std::string title_element(std::string_view text) {
  pugi::xml_document document;
  document.append_child("title").text() = portable_text(text.empty() ? "dim3viz" : text).c_str();
  std::ostringstream markup;
  document.first_child().print(markup, "", pugi::format_raw);
  return markup.str();
}

std::string json_element(std::string_view id, std::string_view json) {
  std::string element = fmt::format(R"(<script type="application/json" id="{}">)", id);
  // Only a string can hold this character, and there its escape means the same.
  for (const char& c : json) element += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return element + "</script>";
}

std::string enclosed_element(Enclosed kind, std::string_view json) {
  return json_element(enclosed_id(kind), json);
}

std::optional<Enclosed> enclosed_in(const std::filesystem::path& path) {
  if (std::error_code ignored; format_of(path) != Format::html || !is_regular_file(path, ignored))
    return std::nullopt;
  std::string head(1024, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  for (const Enclosed kind : {Enclosed::scene, Enclosed::lesson}) {
    if (enclosed_start(head, kind)) return kind;
  }
  return std::nullopt;
}

std::string read_enclosed(const std::filesystem::path& path, Enclosed kind) {
  const std::string html = read_text(path, 1024, "page that dim3viz wrote");
  if (const auto start = enclosed_start(html, kind))
    return html.substr(*start, html.find("</script>", *start) - *start);
  throw std::invalid_argument(fmt::format("this page carries no {}. Use a page that dim3viz wrote.",
                                          kind == Enclosed::scene ? "scene" : "lesson"));
}

}  // namespace dim3viz
