#pragma once

#include "app/window/session.h"
#include "figure/geometry.h"

namespace dim3viz {

/// The list of what is wrong, at the foot of the panel. A click goes to a finding's place.
class FindingsPanel {
 public:
  /// Takes what it needs of the bottom of `room`, and returns the rest.
  Box draw(Session& session, const Box& room);

 private:
  struct Row {
    const Finding* finding = nullptr;
    std::optional<unsigned> program_step;
  };

  static std::vector<Row> rows_of(const Subject& subject);
  void draw_row(const Row& row, Session& session);
  void go_to_row(const Row& row, Session& session);
  void find_step(Session& session);

  std::string chosen_;              ///< Its cause.
  std::optional<Finding> awaited_;  ///< Until the run has followed its thread's block.
  bool grave_open_ = true;
  bool notes_open_ = false;  ///< Notes alone start folded away.
};

}  // namespace dim3viz
