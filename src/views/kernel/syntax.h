#pragma once

// CUDA C++ as it is shown: in colours, and wrapped between words.

#include "views/parts/page.h"

namespace dim3viz {

enum class Syntax : std::uint8_t { plain, name, keyword, built_in, literal, comment };

/// It is legible on the page, on its surfaces and on a tinted line.
Colour colour_of(Syntax syntax, const Style& style);

struct CodeLine {
  std::string text;           ///< With tabs as spaces, and no white space at either end.
  std::vector<Syntax> kinds;  ///< For each byte.
  std::size_t indent = 0;     ///< In characters.
  bool continues = false;     ///< It goes on with a statement or a comment from the line before.

  bool is_comment() const;
};

/// The lines from `first` to `last`, counted from 1, as far as the source has them.
std::vector<CodeLine> code_lines(std::string_view source, unsigned first = 1, unsigned last = ~0U);

/// Bytes of a line's text.
struct CodePiece {
  std::size_t begin = 0, end = 0;
};

/// At least one piece. The later ones have `hang` less room. Only a word longer than that is
/// broken.
std::vector<CodePiece> wrap_code(const CodeLine& line, Font font, float room, float hang);

/// Starts at `left`, which is at the middle of its height, and returns where it ends. With `ink`,
/// all of it has that colour.
float add_code(Page& page, const CodeLine& line, CodePiece piece, glm::vec2 left, Font font,
               const std::optional<Colour>& ink = std::nullopt);

/// As much of a line as fits, and then an ellipsis.
void add_start_of_code(Page& page, const CodeLine& line, glm::vec2 left, Font font, float room);

}  // namespace dim3viz
