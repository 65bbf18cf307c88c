#pragma once

// A kernel's source, with what each line cost.

#include "views/kernel/listing_rows.h"
#include "views/kernel/variables_now.h"

namespace dim3viz {

class KernelListing {
 public:
  KernelListing(const Subject& subject, const Instant& instant);

  bool empty() const { return lines_.empty(); }

  /// What it needs, in fair type, to wrap no line of code.
  float full_width() const;

  /// Draws it from the top of `area`, or as much as fits around the instant's line. Returns the
  /// height that it took, which is the same at every step.
  float add_to(Page& page, const Box& area, const ThreadVariables& variables) const;

 private:
  std::size_t first_row(const ListingLayout& layout) const;
  void add_number(Page& page, const ListedLine& line, const Box& box) const;
  void add_row(Page& page, const ListingRow& row, const Box& box, Font font) const;
  std::string file_name(const ListedLine& line) const;

  const Subject& subject_;
  Instant instant_;
  const KernelPass& pass_;
  std::vector<ListedLine> lines_;
};

}  // namespace dim3viz
