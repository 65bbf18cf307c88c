#include "views/kernel/syntax.h"

#include <set>

#include "base/text.h"
#include "compile/lexer.h"

namespace dim3viz {
namespace {

Syntax syntax_of(const cu::Token& token) {
  static const auto keywords = [] {
    const std::vector<std::string> all = words(
        "alignas alignof asm auto bool break case catch char class const const_cast constexpr "
        "continue decltype default delete do double else enum explicit extern float for friend "
        "goto if inline int long mutable namespace new noexcept operator override private "
        "protected public reinterpret_cast return short signed sizeof static static_assert "
        "static_cast struct switch template this throw try typedef typename union unsigned using "
        "virtual void volatile while size_t int8_t int16_t int32_t int64_t uint8_t uint16_t "
        "uint32_t uint64_t dim3 half half2 float2 float3 float4 double2 int2 int3 int4 uint2 uint3 "
        "uint4 uchar4");
    return std::set<std::string, std::less<>>(all.begin(), all.end());
  }();
  const std::string_view text = token.text;
  if (token.kind == cu::Token::symbol) return Syntax::plain;
  if (token.kind != cu::Token::word || token.is_any({"true", "false", "nullptr", "NULL"}))
    return Syntax::literal;
  if (keywords.contains(text)) return Syntax::keyword;
  const auto is_family = [&](std::string_view prefix) {
    return text.starts_with(prefix) && text.size() > prefix.size() && text[prefix.size()] >= 'A' &&
           text[prefix.size()] <= 'Z';
  };
  const bool is_cuda = text.starts_with("__") || is_family("cuda") || is_family("atomic") ||
                       token.is_any({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"});
  return is_cuda ? Syntax::built_in : Syntax::name;
}

/// The lexer passes over comments, so they are what is left unpainted.
void paint(std::span<Syntax> kinds, std::string_view text, const cu::Token& token) {
  const auto start = static_cast<std::size_t>(token.text.data() - text.data());
  if (token.kind != cu::Token::directive) {
    std::ranges::fill(kinds.subspan(start, token.text.size()), syntax_of(token));
    return;
  }
  const std::size_t name = std::min(token.text.find_first_not_of("# \t"), token.text.size());
  std::size_t end = name;
  for (const cu::Token& inner : cu::lex(token.text.substr(name))) {
    if (inner.kind != cu::Token::directive) paint(kinds, text, inner);
    if (end == name) end += inner.text.size();
  }
  std::ranges::fill(kinds.subspan(start, end), Syntax::keyword);
}

CodeLine make_line(std::string_view text, std::span<const Syntax> kinds) {
  constexpr std::size_t most_bytes = 1000, tab = 4;
  CodeLine line;
  for (std::size_t i = 0; i < text.size() && line.text.size() < most_bytes; ++i) {
    const bool is_blank = static_cast<unsigned char>(text[i]) <= ' ';
    const std::size_t count = text[i] == '\t' ? tab - (line.indent + line.text.size()) % tab : 1;
    if (is_blank && line.text.empty()) {
      line.indent += count;
      continue;
    }
    line.text.append(count, is_blank ? ' ' : text[i]);
    line.kinds.resize(line.text.size(), kinds[i]);
  }
  line.text.erase(line.text.find_last_not_of(' ') + 1);
  line.kinds.resize(line.text.size());
  return line;
}

bool is_inside_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

/// How much worse it is to start a row here than at a space outside brackets. Negative is better.
float cost_of_break(const CodeLine& line, std::size_t at, int brackets) {
  const char before = line.text[at - 1], after = line.text[at];
  const Syntax kind = line.kinds[at];
  if (before == ' ' && kind == Syntax::comment)
    return line.kinds[line.text.find_last_not_of(' ', at - 1)] == Syntax::comment ? 0 : -0.6F;
  const float nesting = 0.3F * static_cast<float>(std::clamp(brackets, 0, 2));
  if (before == ' ')
    return nesting - (line.text[at - 2] == ',' || line.text[at - 2] == ';' ? 0.15F : 0);
  // Chinese and Japanese have no spaces between words.
  if (kind == Syntax::comment && static_cast<unsigned char>(after) >= 0xe3) return 0;
  const bool after_symbol = line.kinds[at - 1] == Syntax::plain &&
                            (kind != Syntax::plain || before == ',' || before == ';');
  if (after_symbol) return nesting + 0.6F;
  return kind == line.kinds[at - 1] ? 10 : 2;
}

}  // namespace

Colour colour_of(Syntax syntax, const Style& style) {
  constexpr std::array light{hex(0x7a1fa2), hex(0x004f9e), hex(0x963700), hex(0x2f6136)},
      dark{hex(0xdcaeff), hex(0x82d2ff), hex(0xffc27a), hex(0xa3d1a5)};
  if (syntax < Syntax::keyword) return style.ink;
  return (style.background.x < 0.5F ? dark : light)
      .at(static_cast<std::size_t>(syntax) - static_cast<std::size_t>(Syntax::keyword));
}

bool CodeLine::is_comment() const {
  return std::ranges::count(kinds, Syntax::comment) == std::ssize(kinds);
}

std::vector<CodeLine> code_lines(std::string_view source, unsigned first, unsigned last) {
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  std::vector<Syntax> kinds(source.size(), Syntax::comment);
  std::set<unsigned> continued;
  cu::Lexer lexer(source);
  cu::Token before{.text = ";", .line = 0};
  int brackets = 0;
  for (auto token = lexer.next(); token && token->line <= last; token = lexer.next()) {
    if (token->line >= first || token->text.find('\n') != std::string_view::npos)
      paint(kinds, source, *token);
    const bool has_ended = before.kind == cu::Token::directive ||
                           (brackets == 0 && before.is_any({";", "{", "}", ":"}));
    if (token->line >= first && token->line > before.line && !has_ended)
      continued.insert(token->line);
    // The braces of a lambda may lie inside brackets.
    brackets = *token == "{" ? 0 : std::max(0, brackets + int{*token == "("} - int{*token == ")"});
    before = *token;
  }
  std::vector<CodeLine> lines;
  bool after_comment = false;
  for (std::size_t start = 0, number = 1; start < source.size() && number <= last; ++number) {
    const std::size_t end = std::min(source.find('\n', start), source.size());
    if (number >= first) {
      CodeLine& line = lines.emplace_back(
          make_line(source.substr(start, end - start), std::span(kinds).subspan(start)));
      const bool is_comment = line.is_comment() && !line.text.empty();
      line.continues =
          continued.contains(static_cast<unsigned>(number)) || (is_comment && after_comment);
      after_comment = is_comment;
    }
    start = end + 1;
  }
  return lines;
}

std::vector<CodePiece> wrap_code(const CodeLine& line, Font font, float room, float hang) {
  const std::string_view text = line.text;
  std::vector<CodePiece> pieces;
  int brackets = 0;
  for (std::size_t begin = 0;;) {
    const float most = pieces.empty() ? room : room - hang;
    if (width(text.substr(begin), font) <= most) {
      pieces.push_back({begin, text.size()});
      return pieces;
    }
    std::size_t best = 0;
    float best_worth = -HUGE_VALF, used = 0;
    int inside = brackets;
    for (std::size_t at = begin, next = 0; at < text.size(); at = next) {
      for (next = at + 1; next < text.size() && is_inside_character(text[next]);) ++next;
      used += width(text.substr(at, next - at), font);
      if (used > most && text[at] != ' ' && best != 0) break;
      if (line.kinds[at] == Syntax::plain)
        inside += int{text[at] == '(' || text[at] == '['} - int{text[at] == ')' || text[at] == ']'};
      if (next < text.size() && text[next] == ' ') continue;
      const float worth =
          next == text.size() ? 0 : used / std::max(most, 1.0F) - cost_of_break(line, next, inside);
      if (worth < best_worth) continue;
      best = next;
      best_worth = worth;
      brackets = inside;
    }
    pieces.push_back({begin, text.find_last_not_of(' ', best - 1) + 1});
    if (best == text.size()) return pieces;
    begin = best;
  }
}

float add_code(Page& page, const CodeLine& line, CodePiece piece, glm::vec2 left, Font font,
               const std::optional<Colour>& ink) {
  const auto colour_at = [&](std::size_t at) {
    return ink.value_or(colour_of(line.kinds[at], page.style()));
  };
  for (std::size_t begin = piece.begin; begin < piece.end;) {
    std::size_t end = begin + 1;
    while (end < piece.end && (line.text[end] == ' ' || colour_at(end) == colour_at(begin))) ++end;
    const std::string_view run = std::string_view(line.text).substr(begin, end - begin);
    page.add(placed(std::string(trimmed(run)), left, anchor::left, font, colour_at(begin)));
    left.x += width(run, font) + 0.01F;  // So that rounding cannot make two runs overlap.
    begin = end;
  }
  return left.x;
}

void add_start_of_code(Page& page, const CodeLine& line, glm::vec2 left, Font font, float room) {
  const bool fits = width(line.text, font) <= room;
  const CodePiece piece = wrap_code(line, font, fits ? room : room - width(" …", font), 0).front();
  left.x = add_code(page, line, piece, left, font) + advance(' ', font);
  if (!fits) page.add(placed("…", left, anchor::left, font, page.style().muted));
}

}  // namespace dim3viz
