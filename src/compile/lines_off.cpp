#include "compile/lines_off.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "compile/lexer.h"

namespace dim3viz::cu {
namespace {

/// The number of tokens in the simple statement, the head or the brace with which they start.
std::size_t piece_length(Tokens tokens) {
  if (tokens[0].kind == Token::directive || tokens[0].is_any({"{", "}", "else", "do"})) return 1;
  const bool is_head = tokens[0].is_any({"if", "for", "while", "switch"}),
             is_label = tokens[0].is_any({"case", "default"});
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (depth <= 0 && (token.is_any({"{", "}"}) || token.kind == Token::directive)) return i;
    depth += token.is_any({"(", "["}) ? 1 : token.is_any({")", "]"}) ? -1 : 0;
    if (depth <= 0 && (token == ";" || (is_head && token == ")") || (is_label && token == ":")))
      return i + 1;
  }
  return tokens.size();
}

}  // namespace

std::string with_lines_off(std::string text, std::span<const unsigned> lines) {
  if (lines.empty()) return text;
  const std::vector<Token> tokens = lex(text);
  std::set<unsigned> unused(lines.begin(), lines.end());
  const auto is_off = [&](const Token& token) {
    return std::ranges::binary_search(lines, token.line);
  };
  std::string result = text;
  for (Tokens rest = tokens; !rest.empty();) {
    Tokens piece = rest.first(piece_length(rest));
    rest = rest.subspan(piece.size());
    if (piece[0].is_any({"{", "}"}) || std::ranges::none_of(piece, is_off)) continue;
    for (const Token& token : piece) unused.erase(token.line);
    // The empty statement that is left keeps the next one from becoming a loop's body.
    if (piece.back() == ";") piece = piece.first(piece.size() - 1);
    for (const Token& token : piece) {
      const auto start = result.begin() + (token.text.data() - text.data());
      std::replace_if(start, start + std::ssize(token.text), [](char c) { return c != '\n'; }, ' ');
    }
  }
  if (unused.empty()) return result;
  throw std::invalid_argument(fmt::format(
      "Line {} has no statement to switch off. Choose a line that has one.", *unused.begin()));
}

std::vector<unsigned> lines_after_edit(std::span<const unsigned> lines, std::string_view before,
                                       std::string_view after) {
  const std::vector<std::string_view> old_lines = lines_of(before), new_lines = lines_of(after);
  const auto same_start = std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin();
  const auto same_end = std::mismatch(old_lines.rbegin(), old_lines.rend() - same_start,
                                      new_lines.rbegin(), new_lines.rend() - same_start)
                            .first -
                        old_lines.rbegin();
  std::vector<unsigned> moved;
  for (const unsigned line : lines) {
    if (line <= same_start) {
      moved.push_back(line);
    } else if (line > std::ssize(old_lines) - same_end) {
      moved.push_back(static_cast<unsigned>(line + new_lines.size() - old_lines.size()));
    }
  }
  return moved;
}

}  // namespace dim3viz::cu
