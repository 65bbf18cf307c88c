#include "compile/lexer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace dim3viz::cu {
namespace {

constexpr std::size_t deepest_nesting = 200, longest_template_arguments = 500;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// 0 if the text starts with none.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (!text.starts_with("//")) return 0;
  std::size_t i = 2;
  while (i < text.size() && (text[i] != '\n' || text[i - 1] == '\\')) ++i;
  return i;
}

/// One that is not closed ends with its line, as an apostrophe under `#if 0` does.
std::size_t literal_length(std::string_view text) {
  std::size_t i = 1;
  while (i < text.size() && text[i] != text[0] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return i < text.size() && text[i] == text[0] ? i + 1 : std::min(i, text.size());
}

std::size_t directive_length(std::string_view text) {
  std::size_t i = 1;
  while (i < text.size() && (text[i] != '\n' || text[i - 1] == '\\')) {
    const std::string_view rest = text.substr(i);
    i += rest[0] == '"' ? literal_length(rest) : std::max<std::size_t>(comment_length(rest), 1);
  }
  return i;
}

std::size_t number_length(std::string_view text) {
  std::size_t i = 1;
  for (; i < text.size(); ++i) {
    const char c = text[i];
    const bool signs_exponent =
        (c == '+' || c == '-') && std::string_view("eEpP").find(text[i - 1]) != std::string::npos;
    if (!in_word(c) && c != '.' && c != '\'' && !signs_exponent) break;
  }
  return i;
}

/// Each `>` stands alone unless `=` follows, since it may close a template's arguments.
std::size_t symbol_length(std::string_view text) {
  for (const std::string_view symbol :
       {"<<=", ">>=", "...", "::", "->", "++", "--", "<<", "<=", ">=", "==",
        "!=",  "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

std::pair<Token::Kind, std::size_t> measure(std::string_view text) {
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
    return {Token::number, number_length(text)};
  if (text[0] == '"' || text[0] == '\'') return {Token::literal, literal_length(text)};
  const auto word =
      static_cast<std::size_t>(std::ranges::find_if_not(text, in_word) - text.begin());
  if (word == 0) return {Token::symbol, symbol_length(text)};
  if (word <= 3 && text.substr(word - 1).starts_with("R\"")) {
    const std::string_view start = text.substr(word + 1, 17);
    const std::string end = fmt::format("){}\"", start.substr(0, start.find('(')));
    return {Token::literal, length_through(text, end, word)};
  }
  return {Token::word, word};
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

std::string_view Lexer::take(std::size_t length) {
  const std::string_view text = rest_.substr(0, length);
  line_ += static_cast<unsigned>(std::ranges::count(text, '\n'));
  rest_.remove_prefix(text.size());
  return text;
}

void Lexer::skip_space() {
  while (!rest_.empty()) {
    starts_line_ |= rest_[0] == '\n';
    const std::size_t length = is_space(rest_[0])          ? 1
                               : rest_.starts_with("\\\n") ? 2
                                                           : comment_length(rest_);
    if (length == 0) return;
    take(length);
  }
}

std::optional<Token> Lexer::next() {
  skip_space();
  if (rest_.empty()) return std::nullopt;
  const auto [kind, length] = starts_line_ && rest_[0] == '#'
                                  ? std::pair(Token::directive, directive_length(rest_))
                                  : measure(rest_);
  starts_line_ = false;
  const unsigned line = line_;
  return Token{take(length), kind, line};
}

std::vector<Token> lex(std::string_view text) {
  std::vector<Token> tokens;
  Lexer lexer(text);
  while (const auto token = lexer.next()) tokens.push_back(*token);
  return tokens;
}

bool pair_brackets(std::vector<Token>& tokens) {
  constexpr std::string_view opening = "([{", closing = ")]}";
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != Token::symbol) continue;
    if (opening.find(tokens[i].text[0]) != std::string_view::npos) open.push_back(i);
    if (open.size() > deepest_nesting) return false;
    const std::size_t which = closing.find(tokens[i].text[0]);
    if (which == std::string_view::npos) continue;
    if (open.empty() || tokens[open.back()].text[0] != opening[which]) return false;
    tokens[open.back()].inside = static_cast<unsigned>(i - open.back());
    open.pop_back();
  }
  return open.empty();
}

const Token& at(Tokens tokens, std::size_t i) {
  static constexpr Token none;
  return i < tokens.size() ? tokens[i] : none;
}

Tokens bracketed(Tokens tokens, std::size_t i) {
  const std::size_t inside = at(tokens, i).inside;
  return inside == 0 || i + inside >= tokens.size() ? Tokens() : tokens.subspan(i + 1, inside - 1);
}

std::size_t find_outside(Tokens tokens, std::string_view text, std::size_t from) {
  while (from < tokens.size() && tokens[from] != text) from = after(tokens, from);
  return std::min(from, tokens.size());
}

std::size_t after_angles(Tokens tokens, std::size_t i) {
  if (at(tokens, i) != "<") return i;
  int depth = 0;
  const std::size_t end = std::min(tokens.size(), i + longest_template_arguments);
  for (std::size_t j = i; j < end && tokens[j] != ";"; j = after(tokens, j)) {
    if (tokens[j] == "<") ++depth;
    if (tokens[j] == ">" && --depth == 0) return j + 1;
  }
  return i;
}

std::vector<Tokens> split_list(Tokens tokens, bool angles) {
  std::vector<Tokens> items;
  std::size_t start = 0;
  for (std::size_t i = 0; i < tokens.size();) {
    if (tokens[i] == ",") {
      items.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
    i = std::max(after(tokens, i), angles ? after_angles(tokens, i) : 0);
  }
  if (start < tokens.size()) items.push_back(tokens.subspan(start));
  return items;
}

bool mentions(Tokens tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &Token::text) != tokens.end();
}

std::string spelled(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && (text.back() == ',' || (in_word(text.back()) && in_word(token.text[0]))))
      text += ' ';
    text += token.text;
  }
  return text;
}

std::string as_literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') result += '\\';
    result += c == '\n' ? 'n' : c;
  }
  return result + '"';
}

}  // namespace dim3viz::cu
