#include "subject/written_assignments.h"

#include <algorithm>

#include "base/text.h"
#include "compile/lexer.h"

namespace dim3viz {
namespace {

bool is_assigned(cu::Tokens tokens, std::size_t i) {
  const cu::Token &before = cu::at(tokens, i - 1), &after = cu::at(tokens, i + 1);
  if (tokens[i].kind != cu::Token::word || before.is_any({".", "->", "::"})) return false;
  return after.is_any(
             {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"}) ||
         (before.is_any({"++", "--"}) && !after.is_any({"[", ".", "->", "("}));
}

class AssignmentReader {
 public:
  std::vector<WrittenAssignment> read(cu::Tokens tokens) && {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const cu::Token& token = tokens[i];
      if (statement_.line == 0) statement_.line = token.line;
      if (is_assigned(tokens, i)) add(token, cu::at(tokens, i - 1), cu::at(tokens, i + 1));
      brackets_ = std::max(0, brackets_ + int{token == "("} - int{token == ")"});
      statement_.may_skip |= token.is_any({"if", "else", "for", "while", "?", "&&", "||"});
      if (token.kind == cu::Token::directive || token.is_any({";", "{", "}"})) end_statement(token);
    }
    return std::move(all_);
  }

 private:
  struct Statement {
    unsigned line = 0;
    bool of_bools = false, may_skip = false;
  };

  struct Braces {
    std::vector<std::size_t> assignments;
    int conditions = 0;  ///< Each `#if` in them that has not ended.
  };

  void add(const cu::Token& name, const cu::Token& before, const cu::Token& after) {
    statement_.of_bools =
        before == "bool" || (statement_.of_bools && before == "," && brackets_ == 0);
    open_.back().assignments.push_back(all_.size());
    all_.push_back({.name = name.text,
                    .line = name.line,
                    .first_line = statement_.line,
                    .after_star = before == "*" && !after.is_any({"++", "--"}),
                    .declares_bool = statement_.of_bools,
                    .is_certain = !statement_.may_skip && open_.back().conditions == 0});
  }

  void end_statement(const cu::Token& token) {
    for (; finished_ < all_.size(); ++finished_) all_[finished_].last_line = token.line;
    // The head of a `for` has semicolons of its own.
    statement_ = {.may_skip = token == ";" && brackets_ > 0};
    if (token.kind == cu::Token::directive) {
      const std::string_view text = trimmed(token.text.substr(1));
      open_.back().conditions += int{text.starts_with("if")} - int{text.starts_with("endif")};
    } else if (token == "{") {
      brackets_ = 0;
      open_.emplace_back();
    } else if (token == "}" && open_.size() > 1) {
      for (const std::size_t inside : open_.back().assignments) all_[inside].block_end = token.line;
      open_.pop_back();
    }
  }

  std::vector<WrittenAssignment> all_;
  std::size_t finished_ = 0;
  std::vector<Braces> open_{1};
  Statement statement_;
  int brackets_ = 0;
};

}  // namespace

std::vector<WrittenAssignment> assignments_in(std::string_view text,
                                              const std::vector<unsigned>& off) {
  std::vector<cu::Token> tokens = cu::lex(text);
  std::erase_if(
      tokens, [&](const cu::Token& token) { return std::ranges::binary_search(off, token.line); });
  return AssignmentReader().read(tokens);
}

}  // namespace dim3viz
