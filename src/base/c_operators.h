#pragma once

// The grammar of C's operators, for any parser that has its own tokens and values.

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace dim3viz {

/// How tightly a binary operator binds, or 0 if `sign` is not one.
inline int precedence(std::string_view sign) {
  using Level = std::pair<std::string_view, int>;
  static constexpr auto levels = std::to_array<Level>({{"||", 1},
                                                       {"&&", 2},
                                                       {"|", 3},
                                                       {"^", 4},
                                                       {"&", 5},
                                                       {"==", 6},
                                                       {"!=", 6},
                                                       {"<", 7},
                                                       {">", 7},
                                                       {"<=", 7},
                                                       {">=", 7},
                                                       {"<<", 8},
                                                       {">>", 8},
                                                       {"+", 9},
                                                       {"-", 9},
                                                       {"*", 10},
                                                       {"/", 10},
                                                       {"%", 10}});
  const auto* found = std::ranges::find(levels, sign, &Level::first);
  return found == levels.end() ? 0 : found->second;
}

/// Reads unary, binary and conditional operators, and asks a subclass what they mean.
template <class Value>
class OperatorParser {
 public:
  virtual ~OperatorParser() = default;

 protected:
  Value expression() {
    const Value condition = binary(1);
    if (!accept("?")) return condition;
    const Value yes = expression();
    if (!accept(":")) return missing(":");
    return select(condition, yes, expression());
  }

  Value unary() {
    if (accept("+")) return unary();
    if (accept("-")) return after_number(0, "-");
    if (accept("!")) return after_number(0, "==");
    if (accept("~")) return after_number(-1, "^");
    return operand();
  }

  /// Moves past the next token if it is this one.
  bool accept(std::string_view token) {
    if (upcoming() != token) return false;
    skip();
    return true;
  }

  /// The next token, which stays valid after `skip`. It is empty at the end.
  virtual std::string_view upcoming() const = 0;
  virtual void skip() = 0;

  /// Reads a literal, a name, a call, a cast or an expression in brackets.
  virtual Value operand() = 0;
  virtual Value number(int value) = 0;
  virtual Value apply(std::string_view sign, Value left, Value right) = 0;
  virtual Value select(Value condition, Value yes, Value no) = 0;
  /// The result, or an exception, when this token should have come next.
  virtual Value missing(std::string_view token) = 0;

 private:
  Value binary(int least) {
    Value left = unary();
    while (precedence(upcoming()) >= least) {
      const std::string_view sign = upcoming();
      skip();
      left = apply(sign, left, binary(precedence(sign) + 1));
    }
    return left;
  }

  /// Each unary operator is a binary one with a number on its left: `-x` is `0 - x`.
  Value after_number(int left, std::string_view sign) {
    const Value right = unary();
    return apply(sign, number(left), right);
  }
};

}  // namespace dim3viz
