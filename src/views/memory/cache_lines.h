#pragma once

#include <span>
#include "launch/access.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Bytes that one lane reads.
struct Piece {
  std::uint64_t address = 0;
  unsigned bytes = 4;
  Colour colour{0};
  std::string label;
};

/// The 128-byte lines that some requests touch, as rows of four sectors, in as many columns as it
/// takes. Lines that nothing touches are left out.
class CacheLines {
 public:
  /// They are as small as `most_lines` of them would have to be, if that is more.
  CacheLines(std::span<const Request> requests, const Box& area, float tallest_row,
             std::size_t most_lines = 0);

  /// Draws the sectors, with the pieces on them. `name` gives the label of a line's first address.
  void add_to(Page& page, const std::vector<Piece>& pieces,
              const std::function<std::string(std::uint64_t)>& name) const;

  /// The part of a piece that is in its first line.
  Box box_of(std::uint64_t address, unsigned bytes) const;
  Box bounds() const;

 private:
  Box row_box(std::size_t row) const;
  void add_sectors(Page& page, std::size_t row) const;

  std::vector<std::uint64_t> lines_, sectors_;
  Box area_;
  std::size_t rows_ = 1;  ///< In each column.
  glm::vec2 pitch_{0};
  float margin_ = 0;
};

}  // namespace dim3viz
