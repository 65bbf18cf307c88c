#pragma once

// Which buffers are shown, and in which rows.

#include "views/program/contents.h"

namespace dim3viz::story {

/// A host buffer beside the device buffer that it is first copied to or from. Managed memory has
/// both places.
struct Row {
  std::optional<unsigned> host, device;
};

struct Rows {
  std::vector<Row> shown;
  std::size_t hidden_on_host = 0, hidden_on_device = 0;  ///< Of the buffers that are in use.
};

/// If all rows fit, each buffer keeps its place at every step. Otherwise these are the rows that
/// were touched last.
Rows rows_at(const Story& story, unsigned step, std::size_t most);

}  // namespace dim3viz::story
