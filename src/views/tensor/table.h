#pragma once

// The tables of coloured cells that the tensor view's figures are made of.

#include "views/parts/page.h"

namespace dim3viz {

/// Eight colours in turn. The pale ones are for what does not stand out.
Colour cell_colour(std::uint64_t which, bool strong = true);

/// Columns of `area`, whose widths are in these proportions.
std::vector<Box> side_by_side(const Box& area, const std::vector<float>& shares, float gap);

class Table {
 public:
  /// It lies at the top of `room`, in the middle, and its cells are at most `largest`.
  Table(Page& page, const Box& room, glm::uvec2 size, glm::vec2 largest);

  /// The same, with square cells.
  static Table of_squares(Page& page, const Box& room, glm::uvec2 size);

  const Box& box() const { return box_; }
  Box cell(glm::uvec2 first, glm::uvec2 count = {1, 1}) const;

  /// It gets the first of the labels that fits.
  void fill(const Box& cell, Colour colour, std::initializer_list<std::string> labels = {}) const;
  void outline(const Box& cell) const;

  /// Over the table, `rise` above it, and no wider than its room.
  void name(const std::string& text, float rise = 14) const;

  /// Along the top or the left. Those that would touch are left out.
  void label_column(unsigned column, const std::string& text) const;
  void label_row(unsigned row, const std::string& text) const;

  /// A click on a cell sets the field to `value(cell)`, unless that is empty.
  void link(const std::string& field,
            const std::function<std::optional<unsigned>(glm::uvec2)>& value) const;

 private:
  Page* page_;
  Box room_, box_;
  glm::uvec2 size_;
  glm::vec2 pitch_;
};

}  // namespace dim3viz
