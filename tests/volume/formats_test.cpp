#include <doctest/doctest.h>

#include <cmath>

#include "tests/support/files.h"
#include "tests/support/random.h"
#include "volume/generators.h"
#include "volume/open.h"

namespace dim3viz::test {
namespace {

using doctest::Contains;

template <class T>
void put(std::string& bytes, std::size_t at, T value, bool big_endian = false) {
  bytes.resize(std::max(bytes.size(), at + sizeof value));
  std::memcpy(&bytes[at], &value, sizeof value);
  if (big_endian) std::reverse(&bytes[at], &bytes[at] + sizeof value);
}

/// Two frames of 4 x 3 x 2 int16 voxels that count up from -5, scaled by 2 and offset by 1.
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

Volume open(const std::string& path, const char* raw = nullptr) {
  Progress progress;
  return open_volume(path, raw != nullptr ? std::optional(parse_raw_format(raw)) : std::nullopt,
                     progress);
}

void check_is_the_sample(const Volume& volume) {
  CHECK(volume.size == Dim3(4, 3, 2));
  CHECK(volume.frames == 2);
  CHECK(volume.spacing == glm::dvec3(0.5, 2, 3));
  CHECK(volume.at({1, 2, 1}) == 33);
  CHECK(statistics(volume).min == -9);
  CHECK(statistics(volume).max == 37);
}

TEST_CASE("NIfTI reads the same in every version and byte order and packing") {
  const Scratch scratch;
  for (const int version : {1, 2}) {
    for (const bool big : {false, true}) {
      for (const char* name :
           {"a.nii", "a.nii.gz", "SCAN.NII", "no extension", "a_4x3x2_uint8.nii"}) {
        check_is_the_sample(open(scratch.write(name, nifti(version, big))));
      }
    }
  }
}

TEST_CASE("a NIfTI pair opens by either of its files") {
  const Scratch scratch;
  std::string header = nifti(1, false).substr(0, 348);
  put(header, 345, 'i');
  put(header, 108, 0.0F);
  CHECK_THROWS_WITH(open(scratch.write("a.hdr", header)), Contains("a.img, which is missing"));
  check_is_the_sample(open(scratch.write("a.img", nifti(1, false).substr(352))));
  check_is_the_sample(open(scratch / "a.hdr"));
}

TEST_CASE("NIfTI's unset fields have their documented meanings") {
  const Scratch scratch;
  std::string bytes = nifti(1, false);
  put(bytes, 108, 0.0F);
  check_is_the_sample(open(scratch.write("a.nii", bytes)));
  for (const float slope : {0.0F, NAN}) {
    put(bytes, 112, slope);
    CHECK(open(scratch.write("a.nii", bytes)).at({0, 0, 0}) == -5);
  }
}

TEST_CASE("a file cut anywhere is called truncated") {
  const Scratch scratch;
  const std::string whole = nifti(1, false);
  CHECK_THROWS_WITH(open(scratch.write("a.nii", whole.substr(0, 420))),
                    Contains("expected 448 bytes, found 420"));
  for (const std::string& bytes : {whole, read_file(scratch.write("a.nii.gz", whole))}) {
    for (std::size_t length = 1; length < bytes.size(); ++length) {
      CAPTURE(length);
      CHECK_THROWS_WITH(open(scratch.write("cut.nii", bytes.substr(0, length))),
                        Contains("truncated"));
    }
  }
}

TEST_CASE("what cannot be opened is named for what it is") {
  const Scratch scratch;
  const auto changed = [&](std::size_t at, auto value) {
    std::string bytes = nifti(1, false);
    put(bytes, at, value);
    return scratch.write("a.nii", bytes);
  };
  CHECK_THROWS_WITH(open(scratch / "gone.nii"), Contains("gone.nii: No such file"));
  CHECK_THROWS_WITH(open(scratch.path()), Contains("folder"));
  CHECK_THROWS_WITH(open(scratch.write("a.nii", "")), Contains("empty"));
  CHECK_THROWS_AS(open(scratch.write("a.dat", "12345678")), UnknownFormat);
  CHECK_THROWS_WITH(open(changed(70, std::int16_t{128})), Contains("datatype 128"));
  CHECK_THROWS_WITH(open(changed(42, std::int16_t{-4})), Contains("dim[1] is -4"));
  CHECK_THROWS_WITH(open(changed(42, std::int16_t{16385})), Contains("16384 on an axis"));
  CHECK_THROWS_WITH(open(changed(42, std::array<std::int16_t, 3>{16384, 16384, 16384})),
                    Contains("half of this machine's memory"));
  std::string packed = read_file(scratch.write("a.nii.gz", nifti(1, false)));
  packed[packed.size() - 6] ^= 1;
  CHECK_THROWS_WITH(open(scratch.write("b.nii", packed)), Contains("damaged"));
}

TEST_CASE("a damaged header gives a volume or a message") {
  const Scratch scratch;
  Random random(5);
  int opened = 0, refused = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = nifti(round % 2 + 1, random.chance());
    for (unsigned n = random.between(1, 6); n > 0; --n)
      bytes[random.between(0, 351)] = static_cast<char>(random.between(0, 255));
    try {
      const Volume volume = open(scratch.write("a.nii", bytes));
      CHECK(volume.bytes.size() == volume.voxel_count() * size_of(volume.type));
      CHECK(all(greaterThan(volume.spacing, glm::dvec3(0))));
      ++opened;
    } catch (const std::runtime_error& error) {
      CHECK(error.what() == Contains("Cannot open"));
      ++refused;
    }
  }
  CHECK(opened > 100);
  CHECK(refused > 100);
}

TEST_CASE("a raw file takes its size from the option or its name") {
  const Scratch scratch;
  const std::string bytes("\x1f\x8b\x08\x00\x05\x06\x07\x08\x09\x0a\x0b\x0c",
                          12);  // It starts as gzip does.
  CHECK(open(scratch.write("a.bin", bytes), "3,2,2:uint8").at({1, 0, 0}) == 0x8b);
  CHECK(open(scratch / "a.bin", "3x2x1: Unsigned Short").at({2, 0, 0}) == 0x0605);
  CHECK(open(scratch.write("Scan_3X2x2_UINT8.RAW", bytes)).size == Dim3(3, 2, 2));
  CHECK(open(scratch.write("a_3x2x2_uint8.raw.gz", bytes)).at({2, 1, 1}) == 12);
  CHECK_THROWS_WITH(open(scratch / "a.bin", "4,4,4:uint8"),
                    Contains("take 64 bytes, but it has 12"));
  CHECK_THROWS_WITH(open(scratch / "a.bin", "2,2,2:uint8"),
                    Contains("take 8 bytes, but it has 12"));
  CHECK_THROWS_WITH(parse_raw_format("32,32,32"), Contains("names no voxel type"));
}

TEST_CASE("the generated volumes have their textbook features") {
  const Volume phantom = shepp_logan_phantom(Dim3(101));
  CHECK(phantom.at({0, 0, 0}) == 0);
  CHECK(phantom.at({50, 50, 50}) == doctest::Approx(0.2));  // brain
  CHECK(phantom.at({61, 50, 37}) == doctest::Approx(0));    // ventricle
  CHECK(phantom.at({50, 68, 37}) == doctest::Approx(0.4));  // tumour
  CHECK(phantom.at({50, 95, 50}) > 0.8);                    // skull

  // The lobes on the z axis are twice as strong as the ring, with a node on the cone between.
  const Volume orbital = hydrogen_orbital(Dim3(45));
  CHECK(orbital.at({22, 22, 28}) == doctest::Approx(1).epsilon(0.01));
  CHECK(orbital.at({28, 22, 22}) == doctest::Approx(0.5).epsilon(0.01));
  CHECK(orbital.at({26, 26, 26}) == doctest::Approx(0));
}

}  // namespace
}  // namespace dim3viz::test
