#include "scene/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <ranges>
#include "base/text.h"
#include "launch/notation.h"
#include "scene/assert_message.h"

namespace dim3viz {

std::string parse_sentence(std::string_view text, std::size_t most_bytes) {
  if (text.size() > most_bytes) {
    throw std::invalid_argument(
        fmt::format("the text has {} bytes, but a figure has room for {}. Shorten it.", text.size(),
                    most_bytes));
  }
  std::string line(text);
  std::erase(line, '\r');
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  return std::string(trimmed(line));
}

Thread parse_thread(std::string_view text) {
  if (const auto named = asserted_threads(text); !named.empty()) return named.front();
  const auto colon = text.find(':');
  return {
      .block = parse_index(text.substr(0, colon)),
      .thread = colon == std::string_view::npos ? Dim3(0) : parse_index(text.substr(colon + 1))};
}

std::string print_thread(const Thread& thread) {
  return join(thread.block, 3, ",") + ":" + join(thread.thread, 3, ",");
}

std::vector<Callout> parse_callouts(std::string_view text) {
  constexpr std::size_t most = 12, longest = 120;
  std::vector<Callout> callouts;
  for (const std::string_view line : lines_of(text)) {
    if (folded(line).empty()) continue;
    const auto equals = line.find('=');
    const std::string target = folded(line.substr(0, equals));
    const bool on_thread = target.starts_with("thread");
    if (equals == std::string_view::npos || (!on_thread && !target.starts_with("element"))) {
      throw std::invalid_argument(fmt::format(
          "\"{:.60}\" is not a callout. Write thread BLOCK:THREAD = TEXT, or element X,Y = TEXT.",
          line));
    }
    if (callouts.size() == most)
      throw std::invalid_argument(fmt::format("a figure holds {} callouts. Remove some.", most));
    Callout& callout =
        callouts.emplace_back(Callout{.text = parse_sentence(line.substr(equals + 1), longest)});
    if (on_thread) {
      callout.target = parse_thread(target.substr(6));
    } else {
      const std::size_t of = target.find(" of ");
      callout.target = parse_element(target.substr(7, of - std::min<std::size_t>(of, 7)));
      // An array's name keeps its case.
      if (of != std::string::npos)
        callout.array =
            parse_sentence(trimmed(trimmed(line.substr(0, equals)).substr(of + 4)), longest);
    }
  }
  return callouts;
}

std::string print_callouts(const std::vector<Callout>& callouts) {
  std::vector<std::string> lines;
  for (const auto& [target, text, array] : callouts) {
    const auto* thread = std::get_if<Thread>(&target);
    lines.push_back(thread != nullptr
                        ? fmt::format("thread {} = {}", print_thread(*thread), text)
                        : fmt::format("element {}{} = {}", join(std::get<Size3>(target), 3, ","),
                                      array.empty() ? "" : " of " + array, text));
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace dim3viz
