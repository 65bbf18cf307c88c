#include "ptx/names.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/numbers.h"

namespace dim3viz::ptx {
namespace {

/// The text before the bracket that matches its last character, if that is `close`.
std::string without_last(const std::string& text, char open, char close) {
  if (!text.ends_with(close)) return text;
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    if (text[i] == close) ++depth;
    if (text[i] == open && --depth == 0) return text.substr(0, i);
  }
  return text;
}

/// Without spaces, with `8u` as `8`, and with one name for each type.
std::string comparable(std::string_view name) {
  std::string result;
  bool in_number = false;
  for (const char c : name) {
    if (c == ' ' || (in_number && (c == 'u' || c == 'l'))) continue;
    const bool starts_word = result.ends_with('<') || result.ends_with(',');
    in_number = c >= '0' && c <= '9' && (in_number || starts_word);
    result += c;
  }
  constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
      {"std::", ""},
      {"unsignedint", "unsigned"},
      {"__half", "half"},
      {"size_t", "unsignedlong"},
      {"uint8_t", "unsignedchar"},
      {"uint16_t", "unsignedshort"},
      {"uint32_t", "unsigned"},
      {"uint64_t", "unsignedlong"},
      {"int16_t", "short"},
      {"int32_t", "int"},
      {"int64_t", "long"}};
  for (const auto& [from, to] : synonyms) {
    for (std::size_t at = result.find('<'); (at = result.find(from, at)) != std::string::npos;)
      result.replace(at, from.size(), to);
  }
  return result;
}

}  // namespace

std::string demangled(const std::string& symbol) {
  // With -rdc, a static name comes after this, the length of its file's identifier, and that.
  if (constexpr std::string_view mark = "__nv_static_"; symbol.starts_with(mark)) {
    const std::size_t end = std::min(symbol.find('_', mark.size()), symbol.size());
    const auto length = to_number<unsigned>(symbol.substr(mark.size(), end - mark.size()));
    if (length && end + *length + 2 < symbol.size())
      return demangled(symbol.substr(end + *length + 2));
  }
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : symbol;
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;)
    name.erase(at, unnamed.size());
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string without_parameters(const std::string& signature) {
  return without_last(signature, '(', ')');
}

bool is_named(const Kernel& kernel, std::string_view name) {
  const std::string wanted = "::" + comparable(name);
  const auto ends_it = [&](const std::string& text) { return ("::" + text).ends_with(wanted); };
  const std::string full = comparable(kernel.name), bare = without_last(full, '<', '>');
  if (ends_it(full) || ends_it(bare) || ends_it(comparable(kernel.signature))) return true;
  for (std::size_t i = bare.size(); i < full.size(); ++i) {
    if (full[i] == ',' && ends_it(full.substr(0, i) + '>')) return true;
  }
  return false;
}

std::string unquoted(std::string_view literal) {
  std::string bytes;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      bytes += literal[i];
      continue;
    }
    unsigned code = 0, digits = 0;
    for (; digits < 3 && i + 2 < literal.size() && literal[i + 1] >= '0' && literal[i + 1] <= '7';
         ++digits)
      code = 8 * code + (literal[++i] - '0');
    if (digits == 0) code = static_cast<unsigned char>(literal[++i]);
    bytes += digits == 0 && code == 'n' ? '\n' : static_cast<char>(code);
  }
  return bytes;
}

const Kernel& find_kernel(const std::vector<Kernel>& kernels, std::string_view name) {
  if (kernels.empty()) {
    throw std::invalid_argument("The file has no kernel. Give one with a __global__ function.");
  }
  const std::string wanted = comparable(name);
  std::vector<const Kernel*> exact, partial;
  for (const Kernel& kernel : kernels) {
    const std::string full = comparable(kernel.name);
    if (wanted == full || wanted == kernel.symbol || wanted == comparable(kernel.signature))
      exact.push_back(&kernel);
    if (wanted.empty() || is_named(kernel, name)) partial.push_back(&kernel);
  }
  const auto& matches = exact.empty() ? partial : exact;
  if (matches.size() == 1) return *matches.front();

  std::string choices;
  for (const Kernel& kernel : kernels) {
    if (!matches.empty() && std::ranges::count(matches, &kernel) == 0) continue;
    const bool overloaded = std::ranges::count(kernels, kernel.name, &Kernel::name) > 1;
    choices += "\n  " + (overloaded ? kernel.signature : kernel.name);
  }
  std::string cause = fmt::format(
      "{} \"{}\"", matches.empty() ? "No kernel is named" : "Several kernels are named", name);
  if (wanted.empty()) cause = "The file has several kernels";
  throw std::invalid_argument(fmt::format("{}. Give --kernel one of:{}", cause, choices));
}

std::string plain_name(const std::string& symbol) {
  const std::string name = demangled(symbol);
  const std::size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

}  // namespace dim3viz::ptx
