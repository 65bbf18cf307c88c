#pragma once

// What a TIFF's pages add up to, by the descriptions that ImageJ, OME and tifffile write.

#include "base/numbers.h"
#include "volume/array.h"
#include "volume/tiff_file.h"

namespace dim3viz {

/// One series: a volume and its frames.
struct PageStack {
  TiffFile::Page page;
  std::vector<Axis> page_axes;  ///< Fastest first. One is spatial: z.
  std::uint64_t first_page = 0;
  std::vector<std::uint64_t> order;  ///< Each image's page, unless they follow the first in turn.
  glm::dvec3 spacing{1};
  glm::dmat3 directions{1};
  double slope = 1, intercept = 0;
  /// A stack of over 4 GB may have one page, with the other images straight after its pixels.
  std::optional<std::uint64_t> run_offset;
  bool big_endian = false;
  bool is_partial = false;  ///< The series has more images, in other files or nowhere.
  std::string note;

  Array array() const;
  Count pages() const;
  std::uint64_t page_of(std::uint64_t image) const {
    return order.empty() ? first_page + image : order[image];
  }
  Volume plan() const;
};

/// At least one. `subject` is what messages call the file.
std::vector<PageStack> series_of(const std::filesystem::path& path, const std::string& subject,
                                 Progress& progress);

std::string describe(const TiffFile::Page& page);

[[noreturn]] void refuse_odd_one(std::string_view subject, std::string_view has,
                                 std::string_view first);

}  // namespace dim3viz
