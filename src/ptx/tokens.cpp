#include "ptx/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace dim3viz::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

template <class T, class... Base>
bool read_whole(std::string_view text, T& value, Base... base) {
  const char* end = std::to_address(text.end());
  const auto result = std::from_chars(std::to_address(text.begin()), end, value, base...);
  return result.ec == std::errc{} && result.ptr == end;
}

std::optional<Operand> literal(std::string_view text) {
  Operand result;
  int base = text.size() > 1 && text[0] == '0' ? 8 : 10;
  const char prefix = base == 8 ? static_cast<char>(text[1] | ' ') : ' ';
  if (prefix == 'x' || prefix == 'f' || prefix == 'd' || prefix == 'b') {
    text.remove_prefix(2);
    base = prefix == 'b' ? 2 : 16;
    if (prefix == 'f') result.kind = Operand::single;
    if (prefix == 'd') result.kind = Operand::real;
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    if (!read_whole(text, value)) return std::nullopt;
    return Operand{.kind = Operand::real, .value = std::bit_cast<std::uint64_t>(value)};
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  if (!read_whole(text, result.value, base)) return std::nullopt;
  return result;
}

}  // namespace

Tokens::Tokens(std::string_view text, std::string_view file) : rest_(text), file_(file) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  advance();
}

bool Tokens::at_name() const { return !token_.empty() && starts_name(token_[0]); }
bool Tokens::at_number() const { return token_ == "-" || (!token_.empty() && is_digit(token_[0])); }

void Tokens::skip_space() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find_first_of("\r\n"), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) fail("This comment never ends.");
      length += 2;
    } else if (static_cast<unsigned char>(rest_[0]) > ' ') {
      return;
    }
    line_ += static_cast<unsigned>(std::ranges::count(rest_.substr(0, length), '\n'));
    rest_.remove_prefix(length);
  }
}

std::size_t Tokens::token_length() const {
  const char first = rest_[0];
  if (first == '"') {
    const std::size_t end = rest_.find_first_of("\"\n", 1);
    if (end == std::string_view::npos || rest_[end] != '"') fail("This string never ends.");
    return end + 1;
  }
  if (first != '.' && !starts_name(first) && !is_digit(first)) return 1;
  std::size_t length = 1;
  for (bool has_point = false; length < rest_.size(); ++length) {
    const char c = rest_[length];
    const bool exponent_sign =
        is_digit(first) && has_point && (c == '-' || c == '+') && (rest_[length - 1] | ' ') == 'e';
    if (rest_.substr(length).starts_with("::")) {
      ++length;
    } else if (c == '.' && first != '.') {
      has_point = true;
    } else if (c == '%' || !(starts_name(c) || is_digit(c) || exponent_sign)) {
      break;
    }
  }
  return length;
}

void Tokens::advance() {
  skip_space();
  token_ = rest_.substr(0, rest_.empty() ? 0 : token_length());
  rest_.remove_prefix(token_.size());
}

std::string_view Tokens::next() {
  if (token_.empty()) wanted("more");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Tokens::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) wanted(fmt::format("\"{}\"", token));
}

std::string_view Tokens::name() {
  if (!at_name()) wanted("a name");
  return next();
}

std::string_view Tokens::string() {
  if (!token_.starts_with('"')) wanted("a string");
  const std::string_view quoted = next();
  return quoted.substr(1, quoted.size() - 2);
}

Operand Tokens::number() {
  const bool negative = accept("-");
  auto result = at_number() ? literal(token_) : std::nullopt;
  if (!result) wanted("a number");
  advance();
  if (!negative) return *result;
  if (result->kind == Operand::integer) {
    result->value = 0 - result->value;
  } else {
    result->value ^= std::uint64_t{1} << (result->kind == Operand::single ? 31U : 63U);
  }
  return *result;
}

std::uint64_t Tokens::count(std::uint64_t most) {
  const auto result = at_number() ? literal(token_) : std::nullopt;
  if (!result || result->kind != Operand::integer || result->value > most)
    wanted(fmt::format("a whole number up to {}", most));
  advance();
  return result->value;
}

void Tokens::skip_past(std::string_view token) {
  while (!accept(token)) next();
}

void Tokens::skip_rest_of(unsigned line) {
  while (!token_.empty() && line_ == line) advance();
}

void Tokens::wanted(std::string_view what) const {
  fail(fmt::format("Expected {}, but found {}.", what,
                   token_.empty() ? "the end" : fmt::format("{:?}", token_.substr(0, 40))));
}

void Tokens::fail(std::string_view why) const {
  throw SyntaxError(fmt::format("{}:{}: {} Give PTX as \"nvcc -ptx\" writes it, or the .cu file.",
                                file_, line_, why));
}

}  // namespace dim3viz::ptx
