#include "launch/expression.h"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <map>
#include <stdexcept>

#include "base/c_operators.h"
#include "base/pattern.h"
#include "base/text.h"

namespace dim3viz {
namespace {

using Op = IndexProgram::Op;
using enum IntegerType;

template <class... Arguments>
[[noreturn]] void refuse_index(fmt::format_string<Arguments...> why, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(why, std::forward<Arguments>(arguments)...));
}

/// An empty one stands for the end.
std::vector<std::string> tokens_of(const std::string& text) {
  static const Pattern token(
      "(\\s|\u00a0|\ufeff|//[^\n]*|/\\*[^]*?\\*/"
      ")|[A-Za-z_]\\w*|\\d[\\w.]*|<<|>>|&&|\\|\\||\\+\\+|--|"
      "[-+*/%<>=!]=|[^][\x80-\xbf]*");
  std::vector<std::string> tokens;
  for (const Match& match : token.all_in(text)) {
    if (match[1].empty()) tokens.push_back(match[0] == "−" ? "-" : match[0]);
  }
  tokens.emplace_back();
  return tokens;
}

bool is_name(const std::string& token) {
  return !token.empty() &&
         (std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_');
}

IndexProgram::Node literal(const std::string& token) {
  static const Pattern form(R"((?:0x([\da-f]+)|(0[0-7]*)|([1-9]\d*))(u?l{0,2}|l{1,2}u))");
  const auto match = form.match(folded(token));
  if (!match) refuse_index("{} is not an integer. Write a whole number.", token);
  const std::string digits = (*match)[1] + (*match)[2] + (*match)[3], suffix = (*match)[4];
  const bool decimal = !(*match)[3].empty();
  std::uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value,
                      decimal ? 10 : (!(*match)[1].empty() ? 16 : 8))
          .ec != std::errc{})
    refuse_index("{} does not fit 64 bits. Use a smaller number.", token);

  const bool is_unsigned = suffix.find('u') != std::string::npos;
  const bool narrow = suffix.find('l') == std::string::npos;
  IntegerType type = is_unsigned || value > INT64_MAX ? uint64 : int64;
  if (narrow && value <= UINT32_MAX && (is_unsigned || !decimal)) type = uint32;
  if (narrow && value <= INT32_MAX && !is_unsigned) type = int32;
  return {.type = type, .value = static_cast<std::int64_t>(value)};
}

class Parser : OperatorParser<unsigned> {
 public:
  explicit Parser(const std::string& text) : tokens_(tokens_of(text)) {}

  IndexProgram run() && {
    while (!peek().empty()) {
      if (!accept(";")) statement();
    }
    choose_index();
    return std::move(program_);
  }

 private:
  const std::string& peek() const { return tokens_[next_]; }
  std::string_view upcoming() const override { return peek(); }
  void skip() override { next_ += peek().empty() ? 0 : 1; }

  const std::string& next() {
    const std::string& token = peek();
    skip();
    return token;
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    refuse_index("expected {} but found {}. Write assignments such as x = threadIdx.x + 1;", wanted,
                 peek().empty() ? "the end" : "\"" + peek() + "\"");
  }

  unsigned missing(std::string_view token) override { unexpected(fmt::format("\"{}\"", token)); }

  void expect(std::string_view token) {
    if (!accept(token)) missing(token);
  }

  unsigned add(const IndexProgram::Node& node) {
    program_.nodes.push_back(node);
    return static_cast<unsigned>(program_.nodes.size() - 1);
  }

  IntegerType type_of(unsigned node) const { return program_.nodes[node].type; }
  unsigned number(int value) override { return add({.value = value}); }

  unsigned convert(unsigned node, IntegerType type) {
    return type_of(node) == type ? node : add({Op::convert, type, node});
  }

  /// With C's usual arithmetic conversions.
  unsigned combine(Op op, unsigned a, unsigned b) {
    const IntegerType type = std::max(type_of(a), type_of(b));
    const unsigned result = add({op, type, convert(a, type), convert(b, type)});
    return op == Op::less || op == Op::equal ? convert(result, int32) : result;
  }

  unsigned select(unsigned condition, unsigned yes, unsigned no) override {
    const IntegerType type = std::max(type_of(yes), type_of(no));
    return add({Op::select, type, convert(yes, type), convert(no, type), condition});
  }

  unsigned negation(unsigned node) { return combine(Op::equal, node, number(0)); }

  /// Reads a type's words, if there are any.
  std::optional<IntegerType> type_name() {
    static const std::map<std::string, unsigned> words{
        {"int", 0},      {"signed", 0}, {"int32_t", 0}, {"unsigned", 1}, {"uint", 1},
        {"uint32_t", 1}, {"long", 2},   {"int64_t", 2}, {"size_t", 3},   {"uint64_t", 3}};
    std::optional<unsigned> bits;
    for (;; next()) {
      if (const auto word = words.find(peek()); word != words.end()) {
        bits = bits.value_or(0) | word->second;
      } else if (peek() != "const" && peek() != "constexpr" && peek() != "auto") {
        return bits ? std::optional(static_cast<IntegerType>(*bits)) : std::nullopt;
      }
    }
  }

  void statement() {
    const auto declared = type_name();
    do {
      if (!is_name(peek())) unexpected("a variable");
      const std::string& name = next();
      expect("=");
      const unsigned value = expression();
      const auto known = variables_.find(name);
      variables_[name] = convert(
          value, declared.value_or(type_of(known != variables_.end() ? known->second : value)));
    } while (accept(","));
  }

  unsigned apply(std::string_view token, unsigned a, unsigned b) override {
    static const std::map<std::string_view, Op> plain{
        {"+", Op::add},       {"-", Op::subtract}, {"*", Op::multiply}, {"/", Op::divide},
        {"%", Op::remainder}, {"&", Op::bit_and},  {"|", Op::bit_or},   {"^", Op::bit_xor},
        {"<", Op::less},      {"==", Op::equal}};
    if (const auto found = plain.find(token); found != plain.end())
      return combine(found->second, a, b);
    if (token == "<<" || token == ">>")
      return add({token == "<<" ? Op::shift_left : Op::shift_right, type_of(a), a, b});
    if (token == ">") return combine(Op::less, b, a);
    if (token == "<=") return negation(combine(Op::less, b, a));
    if (token == ">=") return negation(combine(Op::less, a, b));
    if (token == "!=") return negation(combine(Op::equal, a, b));
    const unsigned second = negation(negation(b));
    return token == "&&" ? select(a, second, number(0)) : select(a, number(1), second);
  }

  unsigned operand() override {
    if (accept("(")) {
      const std::size_t before = next_;
      if (const auto cast = type_name(); cast && accept(")")) return convert(unary(), *cast);
      next_ = before;  // A type can also start an expression: `(size_t(i) + 1)`.
      const unsigned inner = expression();
      expect(")");
      return inner;
    }
    return primary();
  }

  unsigned argument() {
    expect("(");
    const unsigned inner = expression();
    expect(")");
    return inner;
  }

  unsigned primary() {
    if (const auto cast = type_name()) return convert(argument(), *cast);
    if (accept("static_cast")) {
      expect("<");
      const auto cast = type_name();
      if (!cast) unexpected("an integer type");
      expect(">");
      return convert(argument(), *cast);
    }
    if (is_name(peek())) return named(next());
    if (std::isdigit(static_cast<unsigned char>(peek()[0])) == 0) unexpected("a value");
    return add(literal(next()));
  }

  unsigned named(const std::string& name) {
    static const std::map<std::string, Op> built_in{{"threadIdx", Op::thread_idx},
                                                    {"blockIdx", Op::block_idx},
                                                    {"blockDim", Op::block_dim},
                                                    {"gridDim", Op::grid_dim}};
    static const std::map<std::string, unsigned> sizes{{"width", 0}, {"height", 1}, {"depth", 2}};
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    if (const auto found = sizes.find(name); found != sizes.end())
      return add({Op::data_size, int32, found->second});
    if (name == "warpSize") return number(32);
    if (const auto found = built_in.find(name); found != built_in.end()) {
      expect(".");
      if (peek() != "x" && peek() != "y" && peek() != "z") unexpected("x, y or z");
      return add({found->second, uint32, static_cast<unsigned>(next()[0] - 'x')});
    }
    if (name != "min" && name != "max") {
      refuse_index(
          "{0} is unknown. Define it first ({0} = 16;), or use threadIdx, blockIdx, blockDim, "
          "gridDim, warpSize, width, height or depth.",
          name);
    }
    expect("(");
    const unsigned a = expression();
    expect(",");
    const unsigned b = expression();
    expect(")");
    const unsigned ascending = combine(Op::less, a, b);
    return name == "min" ? select(ascending, a, b) : select(ascending, b, a);
  }

  void choose_index() {
    const auto has = [&](const char* name) { return variables_.contains(name); };
    const auto value = [&](const char* name) { return has(name) ? variables_[name] : number(0); };
    const char* flat = has("idx") ? "idx" : (has("index") ? "index" : "i");
    if (has("x") || has("y") || has("z")) {
      program_.index = {value("x"), value("y"), value("z")};
    } else if (has("col") || has("row")) {
      program_.index = {value("col"), value("row"), number(0)};
    } else if (has(flat) && (std::string_view(flat) != "i" || !has("j"))) {
      program_.index = {value(flat), number(0), number(0)};
      program_.row_major = true;
    } else {
      refuse_index(
          "nothing says which element a thread takes. Assign x, y and z; col and row; or idx for a "
          "row-major index.");
    }
  }

  std::vector<std::string> tokens_;
  std::size_t next_ = 0;
  std::map<std::string, unsigned> variables_;
  IndexProgram program_;
};

}  // namespace

IndexProgram parse_index_program(std::string_view text) {
  constexpr std::size_t longest = 1000;
  if (text.size() > longest)
    refuse_index("it is over {} bytes long. Keep only the index arithmetic.", longest);
  return Parser(std::string(text)).run();
}

}  // namespace dim3viz
