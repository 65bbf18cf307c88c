#pragma once

// What a user writes on a figure.

#include <string>
#include <variant>
#include <vector>
#include "launch/launch.h"

namespace dim3viz {

struct Callout {
  std::variant<Thread, Size3> target;  ///< A thread, or an element of the data.
  std::string text;
  std::string
      array;  ///< The kernel's array that the element is in; empty for the scene's `buffer`.

  bool operator==(const Callout&) const = default;
};

struct Annotations {
  static constexpr std::size_t most_title = 140, most_caption = 400;  ///< Bytes.

  std::string title;
  std::string caption;
  std::vector<Callout> callouts;

  bool operator==(const Annotations&) const = default;
};

// These throw std::invalid_argument.

/// With control characters, such as line ends, turned into spaces.
std::string parse_sentence(std::string_view text, std::size_t most_bytes);

/// `2,1:5,3`, or a block alone.
Thread parse_thread(std::string_view text);
std::string print_thread(const Thread& thread);

/// One to a line: `thread 2,1:5,3 = TEXT`, `element 7,3 = TEXT` or `element 7,3 of c = TEXT`.
std::vector<Callout> parse_callouts(std::string_view text);
std::string print_callouts(const std::vector<Callout>& callouts);

}  // namespace dim3viz
