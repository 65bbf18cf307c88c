#include "base/pattern.h"

#include <regex>

namespace dim3viz {
namespace {

Match copy_of(const std::smatch& found, const std::string& text) {
  return {{found.begin(), found.end()},
          static_cast<std::size_t>(found[0].first - text.begin()),
          static_cast<std::size_t>(found[0].second - text.begin())};
}

}  // namespace

struct Pattern::Expression : std::regex {
  using std::regex::regex;
};

Pattern::Pattern(const char* expression) : expression_(std::make_shared<Expression>(expression)) {}

std::optional<Match> Pattern::match(const std::string& text) const {
  std::smatch found;
  if (!std::regex_match(text, found, *expression_)) return std::nullopt;
  return copy_of(found, text);
}

std::optional<Match> Pattern::first_in(const std::string& text) const {
  std::smatch found;
  if (!std::regex_search(text, found, *expression_)) return std::nullopt;
  return copy_of(found, text);
}

std::vector<Match> Pattern::all_in(const std::string& text) const {
  std::vector<Match> matches;
  for (std::sregex_iterator found(text.begin(), text.end(), *expression_), end; found != end;
       ++found)
    matches.push_back(copy_of(*found, text));
  return matches;
}

std::string Pattern::replace_in(const std::string& text, const char* replacement) const {
  return std::regex_replace(text, *expression_, replacement);
}

}  // namespace dim3viz
