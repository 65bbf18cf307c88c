#include "views/program/element_types.h"

#include "base/pattern.h"
#include "base/text.h"
#include "views/program/narration.h"

namespace dim3viz::story {
namespace {

std::optional<ptx::Element> plain_element(const std::string& name) {
  constexpr ptx::Type s32{ptx::Type::signed_int, 4};
  for (const auto& [known, type] : {std::pair{"float", ptx::f32},
                                    {"double", ptx::f64},
                                    {"int", s32},
                                    {"unsigned", ptx::u32},
                                    {"unsigned int", ptx::u32},
                                    {"unsigned char", ptx::u8}}) {
    if (name == known) return ptx::Element{name, type.size, {{0, type}}};
  }
  return std::nullopt;
}

/// From a line such as `float *a, b[8];` or `std::vector<int> c(n);`, above its first use in the
/// same function.
std::optional<ptx::Element> declared_element(const Story& story, unsigned buffer) {
  constexpr unsigned most_lines = 100;
  static const Pattern declaration(
      R"(\s*(?:(?:static|const) )*(?:(?:std::)?vector<([a-z ]+)>|((?:unsigned )?[a-z]+)\b)(.*))");
  const std::span<const Touch> touches = story.touches(buffer, story.last);
  if (touches.empty()) return std::nullopt;
  const recorded::Place& place = story.event(touches.front().step)->place;
  const auto source = story.recording.sources.find(place.file);
  if (source == story.recording.sources.end()) return std::nullopt;
  const std::vector<std::string_view> lines = lines_of(source->second);
  const std::string& name = story.recording.buffers[buffer].name;
  for (std::size_t line = std::min<std::size_t>(place.line, lines.size());
       line > 0 && line + most_lines > place.line && !lines[line - 1].starts_with('}'); --line) {
    if (lines[line - 1].find(name) == std::string_view::npos) continue;
    const auto match = declaration.match(printable(lines[line - 1].substr(0, 200)));
    if (!match) continue;
    const bool is_vector = !(*match)[1].empty();
    for (std::string declarator : split_arguments((*match)[3])) {
      std::erase(declarator, ' ');
      const std::size_t end = declarator.find_first_of("[(=;");
      const bool is_pointer = !is_vector && declarator.substr(0, end) == "*" + name &&
                              !declarator.starts_with("*" + name + "[");
      if (is_pointer || declarator.substr(0, end) == name)
        return plain_element((*match)[is_vector ? 1 : 2]);
    }
  }
  return std::nullopt;
}

}  // namespace

ptx::Element element_of(const Story& story, unsigned buffer) {
  constexpr std::size_t most_touches = 100;
  const std::vector<Buffer>& buffers = story.recording.buffers;
  if (!buffers[buffer].element.name.empty()) return buffers[buffer].element;
  const std::span<const Touch> touches = story.touches(buffer, story.last);
  for (const Touch& touch : touches.first(std::min(touches.size(), most_touches))) {
    const Event& event = *story.event(touch.step);
    const std::vector<Part>& others = touch.writes ? event.reads : event.writes;
    if (event.kind != Event::copy || others.empty()) continue;
    if (const ptx::Element& other = buffers[others.front().buffer].element; !other.name.empty())
      return other;
  }
  return declared_element(story, buffer).value_or(ptx::Element{});
}

}  // namespace dim3viz::story
