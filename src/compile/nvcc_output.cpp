#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "compile/nvcc.h"

namespace dim3viz {
namespace {

constexpr auto npos = std::string_view::npos;

/// Takes the digits off the end of `text`.
std::optional<unsigned> take_number(std::string_view& text) {
  const std::size_t start = text.find_last_not_of("0123456789") + 1;
  const auto number = to_number<unsigned>(text.substr(start));
  text = text.substr(0, start);
  return number;
}

/// `file(12)` from nvcc's front end, or `file:12:3` from the preprocessor.
std::optional<NvccError::Place> read_place(std::string_view text) {
  if (text.ends_with(')')) text.remove_suffix(1);
  auto line = take_number(text);
  if (!line || text.empty()) return std::nullopt;
  const bool had_colon = text.ends_with(':');
  text.remove_suffix(1);
  if (std::string_view rest = text; had_colon) {
    if (const auto earlier = take_number(rest); earlier && rest.ends_with(':')) {
      line = earlier;
      text = rest.substr(0, rest.size() - 1);
    }
  }
  return NvccError::Place{std::string(text), *line};
}

std::optional<NvccError> read_first_line(std::string_view line) {
  for (const std::string_view mark :
       {": warning", ": error", ": fatal error", ": catastrophic error", ": Error"}) {
    const std::size_t end = line.find(mark);
    if (end == npos || line.starts_with(' ')) continue;
    const std::size_t colon = line.find(": ", end + mark.size());
    const auto place = read_place(line.substr(0, end));
    if (!place || colon == npos) continue;
    std::string_view label = line.substr(0, colon);
    if (label.ends_with("-D")) label.remove_suffix(2);
    return NvccError{{*place},
                     std::string(line.substr(colon + 2)),
                     std::string(line),
                     mark == ": warning",
                     take_number(label).value_or(0)};
  }
  return std::nullopt;
}

/// `instantiation of "..." at line 12 of file`; without a file, it is the error's own.
void read_context(std::string_view line, NvccError& error) {
  constexpr std::string_view mark = "\" at line ";
  const std::size_t start = line.rfind(mark);
  if (start == npos) return;
  line = trimmed(line.substr(start + mark.size()));
  const std::size_t of = line.find(" of ");
  if (const auto number = to_number<unsigned>(line.substr(0, of)))
    error.places.push_back(
        {of == npos ? error.places[0].file : std::string(line.substr(of + 4)), *number});
}

std::vector<NvccError> read_diagnostics(std::string_view output, bool warnings) {
  std::vector<NvccError> all;
  for (const std::string_view line : lines_of(output)) {
    if (auto each = read_first_line(line)) {
      all.push_back(std::move(*each));
    } else if (!all.empty() && line.starts_with(' ')) {
      all.back().text += fmt::format("\n{}", line);
      read_context(line, all.back());
    }
  }
  std::erase_if(all, [&](const NvccError& each) { return each.is_warning != warnings; });
  return all;
}

}  // namespace

std::vector<NvccError> read_errors(std::string_view output) {
  return read_diagnostics(output, false);
}

std::vector<NvccError> read_warnings(std::string_view output) {
  return read_diagnostics(output, true);
}

}  // namespace dim3viz
