#pragma once

// Typed text, cut into its parts.

#include <string>
#include <string_view>
#include <vector>

namespace dim3viz {

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// Without surrounding white space, and in ASCII lower case: how typed names are compared.
std::string folded(std::string_view text);

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// The runs of characters between white space and any of `separators`. It stops after the first
/// 1000.
std::vector<std::string> words(std::string_view text, std::string_view separators = "");

/// The parts between line feeds. Text that ends in one has an empty last line.
std::vector<std::string_view> lines_of(std::string_view text);

/// "a", "a and b", "a, b and c"
std::string listed(const std::vector<std::string>& items);

/// In quotes, short and printable, for a message.
std::string excerpt(std::string_view text);

/// The NAME of `NAME=VALUE`.
inline std::string_view setting_name(std::string_view text) {
  return trimmed(text.substr(0, text.find('=')));
}

/// The parts between commas that no bracket encloses, trimmed.
std::vector<std::string> split_arguments(std::string_view text);

}  // namespace dim3viz
