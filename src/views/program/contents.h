#pragma once

// What is known of a buffer at a step.

#include "views/program/story.h"

namespace dim3viz::story {

/// Who made a value. A copy keeps it.
enum class Maker : std::uint8_t { unknown, nobody, host, kernel, memset };

struct Value {
  ptx::Type type;  ///< `bits` of one byte, if the buffer's type is not known.
  std::uint64_t bits = 0;
  Maker maker = Maker::unknown;
};

struct Contents {
  enum State : std::uint8_t {
    absent,   ///< It is yet to be allocated.
    unseen,   ///< It may be there, but no step has touched it yet.
    current,  ///< The values are those that it has after this step.
    dated,    ///< They are those of the step `seen`, and may have changed since.
    freed
  };

  State state = absent;
  unsigned seen = 0;                   ///< The latest step that touched it.
  bool read = false, written = false;  ///< By this step.

  ptx::Element element;
  std::vector<Value> first;
  bool first_is_all = false;
  std::optional<Value> last;  ///< Unless `first` has it, or it was not recorded.
  std::uint64_t unset = 0;    ///< In bytes.
};

/// Without the type and the values, which take longer to find.
Contents state_at(const Story& story, unsigned buffer, unsigned step);

Contents contents_at(const Story& story, unsigned buffer, unsigned step);

}  // namespace dim3viz::story
