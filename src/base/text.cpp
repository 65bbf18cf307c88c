#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>

namespace dim3viz {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\v\f";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string folded(std::string_view text) {
  std::string result(trimmed(text));
  std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::tolower(c); });
  return result;
}

std::vector<std::string> words(std::string_view text, std::string_view separators) {
  const auto separates = [&](char c) {
    return is_space(c) || separators.find(c) != std::string_view::npos;
  };
  std::vector<std::string> found;
  for (auto at = text.begin(); found.size() < 1000;) {
    const auto start = std::find_if_not(at, text.end(), separates);
    if (start == text.end()) break;
    at = std::find_if(start, text.end(), separates);
    found.emplace_back(start, at);
  }
  return found;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(text, '\n'))
    lines.emplace_back(line.begin(), line.end());
  return lines;
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i)
    text += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + items[i];
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::vector<std::string> split_arguments(std::string_view text) {
  if (trimmed(text).empty()) return {};
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    if (std::string_view("([{<").find(c) != std::string_view::npos) ++depth;
    if (std::string_view(")]}>").find(c) != std::string_view::npos) --depth;
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  for (std::string& part : parts) part = std::string(trimmed(part));
  return parts;
}

}  // namespace dim3viz
