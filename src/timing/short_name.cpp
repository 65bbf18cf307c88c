#include "timing/short_name.h"

#include <algorithm>

#include "base/text.h"

namespace dim3viz::timed {
namespace {

constexpr std::size_t longest_short_name = 64, longest_with_all_arguments = 44;

bool is_name_letter(char c) {
  return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0 || (c & 0x80) != 0;
}

/// Leaves `()` of each pair of parentheses, and nothing of a pair of braces, which holds a lambda.
std::string without_parameters(std::string_view name) {
  std::string result;
  int depth = 0;
  for (const char c : name) {
    if ((c == '(' || c == '{') && depth++ == 0 && c == '(') result += "()";
    if (depth == 0) result += c;
    if ((c == ')' || c == '}') && depth > 0) --depth;
  }
  return result;
}

/// A function that is a scope stays, since it is what names a lambda.
std::string without_namespaces(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool is_scope = name.substr(i).starts_with("::");
    if (is_scope) {
      while (!result.empty() && is_name_letter(result.back())) result.pop_back();
      ++i;
    } else if (name.substr(i).starts_with("()") &&
               (result.empty() || !is_name_letter(result.back()))) {
      ++i;  // It was an anonymous namespace or a cast.
    } else if (!name.substr(i).starts_with(" >")) {
      result += name[i];
    }
  }
  return result;
}

/// The last that names a function or a functor, as the outer ones only wrap it.
std::string_view telling_argument(std::string_view arguments, bool takes_any) {
  std::string_view telling, longest;
  for (std::size_t start = 0, end = 0; start < arguments.size(); start = end + 1) {
    for (end = start; end < arguments.size() && is_name_letter(arguments[end]);) ++end;
    const std::string_view word = arguments.substr(start, end - start);
    if (word.size() > longest.size()) longest = word;
    if (word.empty() || word == "operator") continue;
    if (arguments.substr(end).starts_with("()") || word.ends_with("Ops") ||
        word.find("unctor") != std::string_view::npos)
      telling = word;
  }
  return telling.empty() && takes_any ? longest : telling;
}

std::string cut_to_length(std::string name) {
  if (name.size() <= longest_short_name) return name;
  std::size_t end = longest_short_name - 1;
  while (end > 0 && (name[end] & 0xC0) == 0x80) --end;
  return name.substr(0, end) + "…";
}

}  // namespace

std::string short_name(std::string_view name) {
  std::string text = without_namespaces(without_parameters(trimmed(name)));
  if (text.ends_with("()")) text.resize(text.size() - 2);
  if (text.starts_with("void ")) text.erase(0, 5);
  if (text.starts_with("enable_if<") && text.find("> ") != std::string::npos)
    text.erase(0, text.find("> ") + 2);
  if (text.empty()) return cut_to_length(std::string(name));
  const std::size_t open = text.find('<');
  if (open == std::string::npos ||
      (text.size() <= longest_with_all_arguments && text.find('(') == std::string::npos))
    return cut_to_length(text);
  // A name as short as CUTLASS's `Kernel2` says nothing by itself.
  const std::string_view argument =
      telling_argument(std::string_view(text).substr(open), open < 10);
  return cut_to_length(text.substr(0, open + 1) + std::string(argument.empty() ? "…" : argument) +
                       ">");
}

}  // namespace dim3viz::timed
