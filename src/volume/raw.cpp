#include "volume/raw.h"

#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "launch/notation.h"
#include "volume/input.h"

namespace dim3viz {
namespace {

[[noreturn]] void wrong_length(const RawFormat& format, std::string_view found) {
  throw std::runtime_error(
      fmt::format("{} voxels of {} take {} bytes, but it has {}. Correct the size or the type; if "
                  "they are right, the file is truncated or has a header.",
                  shape(format.size), name_of(format.type),
                  grouped(product(format.size) * size_of(format.type)), found));
}

// Not through `Input`: the first two voxels may happen to spell gzip's signature.
void read_plain(const std::filesystem::path& path, Volume& volume, std::size_t length,
                Progress& progress) {
  constexpr std::size_t piece = std::size_t{1} << 24U;
  std::ifstream file(path, std::ios::binary);
  volume.bytes.reserve(length);
  for (std::size_t done = 0; done < length; done = volume.bytes.size()) {
    volume.bytes.resize(std::min(length, done + piece));
    if (!file.read(reinterpret_cast<char*>(&volume.bytes[done]),
                   static_cast<std::streamsize>(volume.bytes.size() - done))) {
      throw std::runtime_error("reading it failed. Check its permissions and the disk.");
    }
    progress.report(static_cast<double>(volume.bytes.size()) / static_cast<double>(length));
  }
}

}  // namespace

RawFormat parse_raw_format(std::string_view text) {
  const auto colon = text.rfind(':');
  const auto type =
      colon == std::string_view::npos ? std::nullopt : find_voxel_type(text.substr(colon + 1));
  if (!type) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" names no voxel type. Write SIZE:TYPE, such as 32,32,32:uint8, with one of {}.",
        text, voxel_type_names()));
  }
  return {.size = parse_size(text.substr(0, colon)), .type = *type};
}

std::string print_raw_format(const RawFormat& format) {
  return fmt::format("{}:{}", join(format.size, 3, ","), name_of(format.type));
}

std::optional<RawFormat> raw_format_in_name(const std::filesystem::path& path) {
  static const std::regex pattern(
      R"((?:^|\D)0*([1-9]\d{0,5})x0*([1-9]\d{0,5})x0*([1-9]\d{0,5})[_. -]([a-z]+\d*))");
  const std::string name = folded(path.filename().string());
  std::smatch match;
  if (!std::regex_search(name, match, pattern)) return std::nullopt;
  const auto type = find_voxel_type(match.str(4));
  if (!type) return std::nullopt;
  return RawFormat{.size = {std::stoul(match[1]), std::stoul(match[2]), std::stoul(match[3])},
                   .type = *type};
}

Volume read_raw(const std::filesystem::path& path, const RawFormat& format, Progress& progress) {
  Volume volume = plan_volume(format.size, format.type);
  const std::size_t length = volume.voxel_count() * size_of(volume.type);
  if (folded(path.extension().string()) == ".gz") {
    Input input(path);
    input.read_voxels(volume, 0, progress);
    if (input.position() != length) wrong_length(format, "more");
  } else {
    if (file_size(path) != length) wrong_length(format, grouped(file_size(path)));
    read_plain(path, volume, length, progress);
  }
  return volume;
}

}  // namespace dim3viz
