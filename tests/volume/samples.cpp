#include "tests/volume/samples.h"

#include <zlib.h>

#include <numeric>

namespace dim3viz::test {

std::string voxels(int first, int count, bool big_endian) {
  std::string bytes;
  for (int i = first; i < first + count; ++i)
    put(bytes, bytes.size(), static_cast<std::int16_t>(i - 5), big_endian);
  return bytes;
}

std::string voxels_as_text(int first, int count) {
  std::string text;
  for (int i = first; i < first + count; ++i)
    text += std::to_string(i - 5) + (i % 4 == 3 ? "\n" : " ");
  return text;
}

std::string interleaved_voxels() {
  std::string bytes;
  for (int i = 0; i < 24; ++i) bytes += voxels(i, 1) + voxels(i + 24, 1);
  return bytes;
}

std::string nifti(int version, bool big) {
  std::string bytes;
  const auto integer = [&](std::size_t at_1, std::size_t at_2, std::size_t i, int value) {
    version == 1 ? put(bytes, at_1 + 2 * i, static_cast<std::int16_t>(value), big)
                 : put(bytes, at_2 + 8 * i, std::int64_t{value}, big);
  };
  const auto real = [&](std::size_t at_1, std::size_t at_2, std::size_t i, float value) {
    version == 1 ? put(bytes, at_1 + 4 * i, value, big)
                 : put(bytes, at_2 + 8 * i, double{value}, big);
  };
  const std::size_t offset = version == 1 ? 352 : 544;
  put(bytes, 0, static_cast<std::int32_t>(offset - 4), big);
  put(bytes, version == 1 ? 344 : 4, std::array{'n', '+', static_cast<char>('0' + version)});
  put(bytes, version == 1 ? 70 : 12, std::int16_t{4}, big);
  for (std::size_t i = 0; const int length : {4, 4, 3, 2, 2}) integer(40, 16, i++, length);
  for (std::size_t i = 1; const float width : {0.5F, -2.0F, 3.0F}) real(76, 104, i++, width);
  version == 1 ? put(bytes, 108, 352.0F, big) : put(bytes, 168, std::int64_t{544}, big);
  real(112, 176, 0, 2);
  real(112, 176, 1, 1);
  for (std::size_t i = 0; i < 48; ++i)
    put(bytes, offset + 2 * i, static_cast<std::int16_t>(i - 5), big);
  return bytes;
}

std::string mrc(bool big) {
  std::string bytes(1024 + 8, '\0');
  for (const auto& [word, value] : std::map<std::size_t, std::int32_t>{{0, 4},
                                                                       {1, 3},
                                                                       {2, 4},
                                                                       {3, 1},
                                                                       {7, 3},
                                                                       {8, 2},
                                                                       {9, 2},
                                                                       {16, 3},
                                                                       {17, 1},
                                                                       {18, 2},
                                                                       {22, 401},
                                                                       {23, 8}})
    put(bytes, 4 * word, value, big);
  for (std::size_t edge = 0; edge < 3; ++edge)
    put(bytes, 40 + 4 * edge, 6.0F * static_cast<float>(edge + 1), big);
  return bytes + voxels(0, 48, big);
}

std::string npy(const std::string& dictionary, const std::string& data, int version) {
  std::string bytes = "\x93NUMPY";
  put(bytes, 6, static_cast<std::uint16_t>(version));
  put(bytes, 8, static_cast<std::uint32_t>(dictionary.size() + 1));
  bytes.resize(version == 1 ? 10 : 12);
  return bytes + dictionary + "\n" + data;
}

std::string gzipped(const std::string& bytes) { return read_file(Scratch().write("a.gz", bytes)); }

std::string zlib_stream(const std::string& bytes) {
  uLongf length = compressBound(bytes.size());
  std::string packed(length, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &length,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return packed.substr(0, length);
}

Volume open(const std::string& path, const char* raw, std::uint64_t frame) {
  Progress progress;
  return open_volume(path, raw != nullptr ? std::optional(parse_raw_format(raw)) : std::nullopt,
                     progress, frame);
}

std::vector<double> values(const Volume& volume) {
  std::vector<double> all;
  volume.for_each(0, volume.voxel_count(), [&](double value) { all.push_back(value); });
  return all;
}

std::vector<double> counting(double first, std::size_t count) {
  std::vector<double> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

Volume check_sample(const std::string& path, std::uint64_t frames, const char* raw) {
  CAPTURE(path);
  Volume volume;
  for (std::uint64_t frame = 0; frame < frames; ++frame) {
    volume = open(path, raw, frame);
    CHECK(volume.size == Dim3(4, 3, 2));
    CHECK(volume.frames == frames);
    CHECK(values(volume) == counting(24 * static_cast<double>(frame) - 5, 24));
  }
  CHECK_THROWS_WITH(open(path, raw, frames), Contains("there is no frame"));
  return volume;
}

bool points(const Volume& volume, glm::dvec3 x, glm::dvec3 y, glm::dvec3 z) {
  const glm::dmat3 error = volume.directions - glm::dmat3(normalize(x), normalize(y), normalize(z));
  return volume.oriented && length(error[0]) + length(error[1]) + length(error[2]) < 1e-5;
}

}  // namespace dim3viz::test
