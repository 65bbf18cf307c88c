#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "base/progress.h"
#include "volume/volume.h"

struct tiff;

namespace dim3viz {

/// A TIFF file, page by page, through libtiff. Thumbnails are passed over.
class TiffFile {
 public:
  struct Page {
    Size3 size{1};
    VoxelType type = VoxelType::uint8;
    unsigned bits = 8;
    unsigned samples = 1;  ///< In each pixel.

    bool operator==(const Page&) const = default;
  };

  /// `subject` is what messages call the file.
  TiffFile(const std::filesystem::path& path, std::string subject, Progress& progress);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  /// Returns false after the last page.
  bool next_page();

  /// Throws if its pixels are not real numbers, or lie past the end of the file.
  Page page() const;

  std::string description() const;

  /// Pixels in a unit of length; 1 if not given.
  glm::dvec2 resolution() const;

  /// Where rows and columns run, compared with the usual order from the top left.
  glm::dmat3 directions() const;

  /// Where the page's pixels start, if they are not compressed.
  std::optional<std::uint64_t> plain_offset() const;
  bool big_endian() const;

  /// Decodes one sample of each pixel of the page.
  void read(unsigned sample, std::span<std::byte> into);

 private:
  struct Stream;

  bool is_thumbnail() const;
  void read_tiles(const Page& page, unsigned sample, std::span<std::byte> into);
  [[noreturn]] void fail() const;

  std::string subject_;
  Progress& progress_;
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
};

}  // namespace dim3viz
