#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "volume/progress.h"
#include "volume/volume.h"

struct gzFile_s;

namespace dim3viz {

/// A file read from start to end, inflated on the way if it is gzipped. Errors say what is wrong
/// with "it"; the caller puts the file's name in front.
class Input {
 public:
  explicit Input(const std::filesystem::path& path);

  /// Returns how many bytes there were.
  std::size_t read(std::span<std::byte> into);

  /// Fills `volume.bytes` with frame `index` of those that start `offset` bytes into the file, then
  /// reads on to make sure that the other frames are there and the checksum holds.
  void read_voxels(Volume& volume, std::uint64_t offset, Progress& progress,
                   std::uint64_t index = 0);

  /// Bytes delivered so far; after `read_voxels`, the length of the file's contents.
  std::uint64_t position() const { return position_; }

 private:
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uint64_t position_ = 0;
  bool cut_short_ = false;
};

}  // namespace dim3viz
