#pragma once

// A program's steps in plain words.

#include "views/program/story.h"

namespace dim3viz::story {

struct Narration {
  std::string headline, explanation;
};

Narration narrate(const Story& story, unsigned step);

/// For the strip of steps: "copy" and "to d_x".
std::pair<std::string, std::string> label_of(const Story& story, unsigned step);

/// "1 error and 2 warnings", or nothing if there are neither.
std::string tally_of(const Recording& recording);

/// "96 B", "4 KiB", "3.81 MiB"
std::string size_text(std::uint64_t bytes);

/// Short enough for a sentence, and never empty.
std::string name_of(const Buffer& buffer);

/// The first file's name, without its folder.
std::string name_of(const Recording& recording);

/// A line of a user's text as a terminal would show it, without tabs, colours or control
/// characters.
std::string printable(std::string_view line);

}  // namespace dim3viz::story
