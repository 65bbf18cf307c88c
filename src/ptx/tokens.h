#pragma once

#include <stdexcept>
#include <string_view>

#include "ptx/module.h"

namespace dim3viz::ptx {

/// The text is not PTX. The message starts with its file and line.
struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// PTX text, read a token at a time.
class Tokens {
 public:
  Tokens(std::string_view text, std::string_view file);

  /// Empty at the end. A directive keeps its dot, and a string its quotes.
  std::string_view peek() const { return token_; }
  unsigned line() const { return line_; }
  bool at_name() const;
  bool at_number() const;

  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view name();
  std::string_view string();

  /// An integer or a floating-point literal, with its sign.
  Operand number();
  std::uint64_t count(std::uint64_t most);

  void skip_past(std::string_view token);
  void skip_rest_of(unsigned line);

  /// Throws SyntaxError: "expected `what`, but found ...".
  [[noreturn]] void wanted(std::string_view what) const;
  [[noreturn]] void fail(std::string_view why) const;

 private:
  void advance();
  void skip_space();
  std::size_t token_length() const;

  std::string_view rest_, file_, token_;
  unsigned line_ = 1;
};

}  // namespace dim3viz::ptx
