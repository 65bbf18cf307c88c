#pragma once

// A listing cut into rows, and those that are in view.

#include "views/kernel/listing_lines.h"

namespace dim3viz {

/// A piece of a line's text, or some of its badges, or both; or else the name of its file.
struct ListingRow {
  struct PlacedBadge {
    const ListedLine::Badge* badge = nullptr;
    float left = 0, width = 0;
  };

  const ListedLine* line = nullptr;
  bool names_file = false, is_first = false;
  CodePiece piece;
  float indent = 0;
  std::vector<PlacedBadge> badges;
};

/// It depends only on the lines and the room, and so is the same at every step.
struct ListingLayout {
  ListingLayout(const std::vector<ListedLine>& lines, glm::vec2 room);

  float pitch() const { return std::max(19.0F, 1.3F * font.size); }

  /// The first row in view while the line `visits[now]` is, which are indices of `Program::lines`.
  std::size_t first_row(const std::vector<unsigned>& visits, std::size_t now) const;

  Font font{20, Face::mono};
  std::vector<ListingRow> rows;
  std::size_t shown = 0;  ///< Rows at a time.
};

}  // namespace dim3viz
