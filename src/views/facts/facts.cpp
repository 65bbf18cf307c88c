#include "views/facts/facts.h"

#include "base/text.h"

namespace dim3viz {
namespace {

/// Returns the fact that `text` starts with, if there is one, and leaves the rest in `text`.
const Fact* take_fact(std::string_view& text) {
  const std::string_view name = text.substr(0, text.find(' '));
  text = trimmed(text.substr(name.size()));
  const auto all = facts();
  const auto found =
      std::ranges::find(all, folded(name), [](const Fact& fact) { return folded(fact.name); });
  return found == all.end() ? nullptr : &*found;
}

/// What stands for `{{inside}}`, and whether that is an answer.
std::pair<std::string, bool> stand_in(std::string_view inside, const Subject& subject) {
  constexpr std::string_view other = "beside.";
  std::string_view rest = trimmed(inside);
  const bool beside = folded(rest).starts_with(other);
  if (beside) rest.remove_prefix(other.size());
  const Fact* fact = take_fact(rest);
  if (fact == nullptr) return {"{{" + std::string(inside) + "}}", false};
  const Subject* about = beside ? subject.beside.get() : &subject;
  const Answer answer = about != nullptr ? fact->answer(*about, rest) : std::nullopt;
  return {answer.value_or("?"), answer.has_value()};
}

}  // namespace

std::span<const Fact> facts() {
  static const std::vector<Fact> all = [] {
    std::vector<Fact> list;
    for (const auto& part : {launch_facts(), gpu_facts(), kernel_facts(), time_facts(),
                             tensor_facts(), program_facts(), timeline_facts(), latency_facts()})
      list.insert(list.end(), part.begin(), part.end());
    return list;
  }();
  return all;
}

std::string filled(std::string_view text, const Subject& subject,
                   std::vector<std::string>* unfilled) {
  std::string result;
  for (std::size_t end = text.find("}}"); end != std::string_view::npos; end = text.find("}}")) {
    const std::size_t start = text.substr(0, end).rfind("{{");
    if (start == std::string_view::npos) {
      result += text.substr(0, end + 2);
    } else {
      const auto [words, answered] = stand_in(text.substr(start + 2, end - start - 2), subject);
      result.append(text.substr(0, start)).append(words);
      if (!answered && unfilled != nullptr)
        unfilled->emplace_back(text.substr(start, end + 2 - start));
    }
    text.remove_prefix(end + 2);
  }
  return result.append(text);
}

Annotations filled_words(const Subject& subject, std::vector<std::string>* unfilled) {
  Annotations words = subject.scene.words;
  words.title = filled(words.title, subject, unfilled);
  words.caption = filled(words.caption, subject, unfilled);
  for (Callout& callout : words.callouts) callout.text = filled(callout.text, subject, unfilled);
  return words;
}

}  // namespace dim3viz
