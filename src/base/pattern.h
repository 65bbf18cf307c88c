#pragma once

// Regular expressions. Each file that uses <regex> takes seconds longer to compile, so only this
// one's source does.

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace dim3viz {

struct Match {
  std::vector<std::string> groups;  ///< The first is all of it. One that took no part is empty.
  std::size_t start = 0, end = 0;   ///< In the text.

  const std::string& operator[](std::size_t group) const { return groups.at(group); }
};

/// In ECMAScript's syntax. It recurses for each character, so a text must be short.
class Pattern {
 public:
  explicit Pattern(const char* expression);

  /// Only if the whole text matches.
  std::optional<Match> match(const std::string& text) const;
  std::optional<Match> first_in(const std::string& text) const;
  std::vector<Match> all_in(const std::string& text) const;
  std::string replace_in(const std::string& text, const char* replacement) const;

 private:
  struct Expression;
  std::shared_ptr<const Expression> expression_;
};

}  // namespace dim3viz
