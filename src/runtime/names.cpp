#include "runtime/names.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "base/text.h"

namespace dim3viz::runtime {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_name_part(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
         static_cast<signed char>(c) < 0;
}

/// Just past the bracket that closes the one at `open`, or the end.
std::size_t past_bracket(std::string_view text, std::size_t open) {
  const char opening = text[open], closing = opening == '(' ? ')' : opening == '[' ? ']' : '>';
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    depth += int{text[at] == opening} - int{text[at] == closing};
    if (depth == 0) return at + 1;
  }
  return text.size();
}

std::string_view inside_brackets(std::string_view text, std::size_t open) {
  const std::size_t end = past_bracket(text, open);
  return text.substr(open + 1, end - std::min(end, open + 2));
}

/// Without casts, conversions and offsets.
std::string_view variable_in(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) return {};
  if (text.front() == '&' || text.front() == '*') return variable_in(text.substr(1));
  if (text.front() == '(') {
    const std::string_view rest = trimmed(text.substr(past_bracket(text, 0)));
    const bool is_cast =
        !rest.empty() && (is_name_part(rest.front()) || rest.front() == '&' || rest.front() == '(');
    return variable_in(is_cast ? rest : inside_brackets(text, 0));
  }
  std::size_t end = 0;
  while (end < text.size()) {
    if (text[end] == '[') {
      end = past_bracket(text, end);
    } else if (text.substr(end).starts_with("->")) {
      end += 2;
    } else if (is_name_part(text[end]) || text[end] == '.' || text[end] == ':') {
      ++end;
    } else {
      break;
    }
  }
  const std::string_view name = text.substr(0, end);
  if (end < text.size() && text[end] == '<') end = past_bracket(text, end);
  if (end == text.size() || text[end] != '(') return name;
  const std::size_t member = name.find_last_of(".-");
  return member != npos ? name.substr(0, member) : variable_in(inside_brackets(text, end));
}

/// The debugging information may give any of the lines over which a call is spread.
std::vector<std::string> arguments_at(const Site& site) {
  constexpr unsigned most_lines = 8;
  if (!site.direct || site.call.empty()) return {};
  // In C++, cudaMallocHost and its like are wrappers of other calls.
  const std::string_view family = site.call.starts_with("cudaMem") ? "cudaMem" : "cudaMalloc";
  for (const int step : {0, -1, 1, -2, 2, -3, -4, -5}) {
    const unsigned line = site.place.line + step;
    const std::string_view first = source_line({site.place.file, line});
    std::size_t start = first.find(site.call);
    if (start == npos && step == 0) start = first.find(family);
    if (start == npos) continue;
    std::string text;
    for (unsigned i = 0; i < most_lines; ++i) text += source_line({site.place.file, line + i});
    if (const std::size_t open = text.find('(', start); open != npos)
      return split_arguments(inside_brackets(text, open));
  }
  return {};
}

std::string variable_at(const Site& site, std::size_t index) {
  const std::vector<std::string> arguments = arguments_at(site);
  return index < arguments.size() ? std::string(variable_in(arguments[index])) : "";
}

}  // namespace

std::string_view source_line(const recorded::Place& place) {
  // It is never destroyed, since a program's own destructors still make calls.
  static auto& files = *new std::map<std::string, std::vector<std::string>>;
  const auto [entry, fresh] = files.try_emplace(place.file);
  std::vector<std::string>& lines = entry->second;
  if (fresh) {
    std::ifstream file(place.file);
    for (std::string text; std::getline(file, text);) {
      // To the compiler, a carriage return alone ends a line too.
      std::istringstream parts(text + (text.empty() ? " " : ""));
      for (std::string line; std::getline(parts, line, '\r');)
        lines.push_back(line.substr(0, line.find("//")) + ' ');
    }
  }
  return place.line - 1 < lines.size() ? std::string_view(lines[place.line - 1]) : "";
}

std::string allocated_name(const Site& site) {
  if (std::string name = variable_at(site, 0); !name.empty()) return name;
  // A container of a library's, as in `device_vector<int> keys(n)`.
  const std::string_view line = source_line(site.place);
  if (const std::size_t type = line.find("_vector<"); type != npos) {
    const std::string_view rest = trimmed(line.substr(past_bracket(line, line.find('<', type))));
    const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_name_part));
    if (!name.empty()) return name;
  }
  return fmt::format("{}_at_line_{}", site.direct ? "memory" : "scratch", site.place.line);
}

std::string argument_name(const Site& site, std::size_t index) {
  const std::string name = variable_at(site, index);
  return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

}  // namespace dim3viz::runtime
