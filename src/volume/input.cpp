#include "volume/input.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "launch/notation.h"

namespace dim3viz {

Input::Input(const std::filesystem::path& path) : file_(gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) {
    throw std::runtime_error(std::generic_category().message(errno) +
                             ". Check its path and permissions.");
  }
}

std::size_t Input::read(std::span<std::byte> into) {
  const int count = gzread(file_.get(), into.data(), static_cast<unsigned>(into.size()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw std::runtime_error(std::generic_category().message(errno) + ".");
  if (count < 0) throw std::runtime_error("its gzip data is damaged. Copy or download it again.");
  if (status == Z_BUF_ERROR) cut_short_ = true;  // zlib forgets this at the next read.
  position_ += static_cast<unsigned>(count);
  return static_cast<std::size_t>(count);
}

void Input::read_voxels(Volume& volume, std::uint64_t offset, Progress& progress,
                        std::uint64_t index) {
  if (index >= volume.frames) {
    throw std::runtime_error(fmt::format("it has {}, so there is no frame {}. Frames count from 0.",
                                         counted(volume.frames, "frame"), index));
  }
  const std::size_t frame = volume.voxel_count() * size_of(volume.type);
  const Count expected = offset + Count{frame} * volume.frames;
  // Reserved pages cost nothing until they are filled, so a false header takes no memory.
  volume.bytes.reserve(frame);
  std::vector<std::byte> buffer(std::size_t{1} << 20U);
  while (position_ <= expected) {
    const std::uint64_t start = position_;
    if (read(buffer) == 0) break;
    const auto in_buffer = [&](std::uint64_t at) {
      return buffer.begin() + static_cast<std::ptrdiff_t>(std::clamp(at, start, position_) - start);
    };
    volume.bytes.insert(volume.bytes.end(), in_buffer(offset + index * frame),
                        in_buffer(offset + (index + 1) * frame));
    progress.report(static_cast<double>(position_) / static_cast<double>(expected));
  }
  if (position_ < expected) {
    throw std::runtime_error(
        fmt::format("it is truncated: expected {} bytes, found {}. Copy or download it again.",
                    grouped(expected), grouped(position_)));
  }
  if (cut_short_) {
    throw std::runtime_error(
        "it is truncated: its gzip checksum is missing. Copy or download it again.");
  }
}

}  // namespace dim3viz
