#pragma once

// Where a source file gives names a value, as far as its tokens tell.

#include <string_view>
#include <vector>

namespace dim3viz {

struct WrittenAssignment {
  std::string_view name;
  unsigned line = 0;
  unsigned first_line = 0, last_line = 0;  ///< Of its statement.
  unsigned block_end = 0;                  ///< The line on which its braces close.
  bool after_star = false;                 ///< It may set what the name points to.
  bool declares_bool = false;
  bool is_certain = false;  ///< No `if`, loop or `#if` inside those braces can skip it.

  bool covers(unsigned number) const { return first_line <= number && number <= last_line; }
};

/// In the order of the text, and without those on the lines that are `off`.
std::vector<WrittenAssignment> assignments_in(std::string_view text,
                                              const std::vector<unsigned>& off);

}  // namespace dim3viz
