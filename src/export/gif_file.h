#pragma once

#include <span>
#include <vector>
#include "base/output_file.h"
#include "raster/pixel.h"

namespace dim3viz {

/// An animation that loops, written a frame at a time.
class GifWriter {
 public:
  static constexpr int longest_side = 4096;

  GifWriter(OutputFile& file, glm::ivec2 size);

  /// `pixels` are opaque.
  void add(std::vector<Pixel> pixels, double seconds);
  void finish();

 private:
  void require(int status) const;

  OutputFile* file_;
  glm::ivec2 size_;
  std::unique_ptr<void, void (*)(void*)>
      gif_;  ///< A `GifFileType`, which cannot be declared ahead.
  std::vector<Pixel> last_;
};

}  // namespace dim3viz
