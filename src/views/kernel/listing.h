#pragma once

// A kernel's source, with what each line cost.

#include "subject/kernel_run.h"
#include "views/parts/page.h"

namespace dim3viz {

class Listing {
 public:
  Listing(const LoadedCode& code, const KernelPass& pass, const PassRecord& record);

  bool empty() const { return lines_.empty(); }

  /// What it needs, in fair type, to wrap no line.
  float full_width() const;

  /// Draws it from the top of `area`, or as much as fits around `current` or its first fault.
  /// Returns the height that it took.
  float add_to(Page& page, const Box& area, unsigned current) const;

 private:
  struct Badge {
    std::string text;
    bool bad = false;
    const sim::Access* access = nullptr;
  };

  struct Line {
    unsigned index = 0;  ///< In `Program::lines`; 0 for one without code.
    unsigned number = 0;
    std::string text;
    std::optional<double> lanes;
    std::optional<Severity> fault;
    std::vector<Badge> badges;
  };

  /// A piece of a line's text, or else some of its badges.
  struct Row {
    const Line* line = nullptr;
    std::string text;
    bool first = false;
    std::vector<const Badge*> badges;
    float indent = 0;
  };

  void describe(Line& line, const PassRecord& record) const;
  std::vector<Row> rows(float room, Font font) const;
  void add_row(Page& page, const Row& row, const Box& box, Font font, unsigned current) const;

  const KernelPass* pass_;
  std::vector<Line> lines_;
};

}  // namespace dim3viz
