#pragma once

// Which block and thread writes each element of an output.

#include "views/tensor/tensor_view.h"

namespace dim3viz {

/// A rectangle of elements.
struct ElementBox {
  glm::uvec2 first{~0U}, end{0};

  glm::uvec2 size() const { return end - first; }
  bool empty() const { return end.x == 0; }
  void include(glm::uvec2 at) { first = min(first, at), end = max(end, at + 1U); }
};

struct TileWriters {
  struct Writer {
    std::uint64_t block = 0;  ///< Counted with x first.
    unsigned thread = 0;
  };

  std::string name = "C";
  glm::uvec2 size{1};
  Writer followed;
  bool is_sample = false;
  std::function<std::optional<Writer>(glm::uvec2)> writer_at;

  /// Around what each block writes, and what the followed warp and thread do.
  std::map<std::uint64_t, ElementBox> blocks;
  ElementBox warp, thread;
  std::uint64_t thread_elements = 0;
};

/// Nothing for a kernel that writes no buffer.
std::optional<TileWriters> tiling_of(const TensorCase& shown);

/// The rows of A and the columns of B that the first blocks need, as spans of the output.
struct Wave {
  using Spans = std::set<std::pair<unsigned, unsigned>>;

  Wave(const TileWriters& tiling, unsigned most);

  std::vector<std::uint64_t> blocks;
  Spans rows, columns;
};

}  // namespace dim3viz
