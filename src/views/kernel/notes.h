#pragma once

// What the selected element or thread has to tell, and what the kernel printed.

#include "views/kernel/playback.h"

namespace dim3viz {

inline constexpr glm::vec2 note_padding{10, 5};
inline constexpr float note_pitch = 20;

struct Note {
  std::string lead;
  std::vector<std::string> lines;
  std::size_t most_lines = 0;  ///< That it has at any step, if that is more.
  std::size_t latest = 0;      ///< The line that must be seen.
  bool is_of_thread = false;
  float gap = 0;  ///< Left free under the lead.
};

/// The element that the scene names, if its array has it.
struct ChosenElement {
  ArrayRef ref;
  std::uint64_t index = 0;
};
std::optional<ChosenElement> chosen_element(const Subject& subject);

/// An access of the selected thread's.
struct OwnTouch {
  ArrayRef ref;
  std::uint64_t index = 0;
  sim::Access::Kind kind = sim::Access::load;
  unsigned line = 0;
};

/// Up to the instant, in its launch.
std::vector<OwnTouch> own_touches(const Subject& subject, const Instant& instant);

/// The most telling first, for boxes of this width.
std::vector<Note> notes_of(const Subject& subject, const Instant& instant,
                           const std::vector<OwnTouch>& touches, float width);

float note_height(const Note& note, float most);

/// As many of its lines as fit.
void add_note(Page& page, const Note& note, const Box& box);

}  // namespace dim3viz
