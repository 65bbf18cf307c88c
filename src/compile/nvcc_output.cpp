#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "compile/nvcc.h"

namespace dim3viz {
namespace {

constexpr auto npos = std::string_view::npos;

auto lines_of(std::string_view text) {
  return std::views::split(text, '\n') | std::views::transform([](auto line) {
           return std::string_view(line.begin(), line.end());
         });
}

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
       {": error", ": fatal error", ": catastrophic error", ": Error"}) {
    const std::size_t end = line.find(mark);
    if (end == npos || line.starts_with(' ')) continue;
    const std::size_t colon = line.find(": ", end + mark.size());
    if (const auto place = read_place(line.substr(0, end)); place && colon != npos)
      return NvccError{{*place}, std::string(line.substr(colon + 2)), std::string(line)};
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

unsigned number_before(std::string_view line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  line = line.substr(0, end == npos ? 0 : end);
  return take_number(line).value_or(0);
}

}  // namespace

std::vector<NvccError> read_errors(std::string_view output) {
  std::vector<NvccError> errors;
  for (const std::string_view line : lines_of(output)) {
    if (auto error = read_first_line(line)) {
      errors.push_back(std::move(*error));
    } else if (!errors.empty() && line.starts_with(' ')) {
      errors.back().text += fmt::format("\n{}", line);
      read_context(line, errors.back());
    }
  }
  return errors;
}

std::map<std::string, Resources> read_resources(std::string_view output, int capability) {
  constexpr std::string_view start = "Compiling entry function '";
  const std::string end = fmt::format("' for 'sm_{}'", capability);
  std::map<std::string, Resources> resources;
  std::string symbol;
  for (std::string_view line : lines_of(output)) {
    if (const std::size_t place = line.find(start); place != npos) {
      line.remove_prefix(place + start.size());
      symbol = line.ends_with(end) ? line.substr(0, line.size() - end.size()) : "";
    } else if (!symbol.empty() && line.find(": Used ") != npos) {
      resources[std::exchange(symbol, "")] = {number_before(line, " register"),
                                              number_before(line, " bytes smem")};
    }
  }
  return resources;
}

}  // namespace dim3viz
