#include <cmath>
#include <numeric>

#include "tests/support/random.h"
#include "tests/volume/samples.h"
#include "volume/generators.h"

namespace dim3viz::test {
namespace {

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
  CHECK_THROWS_WITH(open(changed(70, std::int16_t{32})), Contains("datatype 32"));
  CHECK_THROWS_WITH(open(changed(42, std::int16_t{-4})), Contains("dim[1] is -4"));
  CHECK_THROWS_WITH(open(changed(42, std::int16_t{16385})), Contains("16384 on an axis"));
  CHECK_THROWS_WITH(open(changed(42, std::array<std::int16_t, 3>{16384, 16384, 16384})),
                    Contains("half of this machine's memory"));
  std::string packed = read_file(scratch.write("a.nii.gz", nifti(1, false)));
  packed[packed.size() - 6] ^= 1;
  CHECK_THROWS_WITH(open(scratch.write("b.nii", packed)), Contains("damaged"));
}

TEST_CASE("NIfTI's orientation is the sform's or else the qform's") {
  const Scratch scratch;
  for (const int version : {1, 2}) {
    std::string bytes = nifti(version, false);
    const auto reals = [&](std::size_t at_1, std::size_t at_2, const std::vector<float>& list) {
      for (std::size_t i = 0; i < list.size(); ++i)
        version == 1 ? put(bytes, at_1 + 4 * i, list[i])
                     : put(bytes, at_2 + 8 * i, double{list[i]});
    };
    CHECK(!open(scratch.write("a.nii", bytes)).oriented);
    // A quarter turn about z, with z reversed by pixdim[0].
    put(bytes, version == 1 ? 252 : 344, std::int16_t{1});
    reals(256, 352, {0, 0, std::sqrt(0.5F)});
    reals(76, 104, {-1});
    CHECK(points(open(scratch.write("a.nii", bytes)), {0, 1, 0}, {-1, 0, 0}, {0, 0, -1}));
    put(bytes, version == 1 ? 254 : 348, std::int16_t{1});
    reals(280, 400, {0, 0, -4, 9, 2, 0, 0, 9, 0, 3, 0, 9});
    const Volume volume = open(scratch.write("a.nii", bytes), nullptr, 1);
    CHECK(points(volume, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}));
    CHECK(volume.spacing == glm::dvec3(2, 3, 4));
    CHECK(volume.at({0, 0, 0}) == 39);
  }
}

TEST_CASE("a header that Analyze wrote opens with a warning") {
  const Scratch scratch;
  std::string header = nifti(1, true).substr(0, 348);
  put(header, 344, 0);
  put(header, 108, 0);
  scratch.write("a.img", voxels(0, 48, true));
  check_is_the_sample(open(scratch.write("a.hdr", header)));
  CHECK(open(scratch / "a.img").note.c_str() == Contains("mirrored"));
}

TEST_CASE("what is no volume is named for what it is") {
  const Scratch scratch;
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 8\n";
  for (const char* name : {"a.nii", "a.tif", "a.dcm", "a_2x2x2_uint8.raw", "a.bin"})
    CHECK_THROWS_WITH(open(scratch.write(name, pointer)), Contains("it is a Git LFS pointer"));
  CHECK_THROWS_WITH(open(scratch.write("a.stl", std::string(84, '\0'))), Contains("a mesh"));
  CHECK_THROWS_WITH(open(scratch.write("bunny", "ply\nformat ascii 1.0\n")), Contains("a mesh"));
  CHECK_THROWS_WITH(open(scratch.write("a.npz", "PK\x03\x04....")), Contains("zip archive"));
  CHECK_THROWS_WITH(open(scratch.write("a.nrrd", "\n<!DOCTYPE html>")), Contains("web page"));
}

TEST_CASE("a load reports its progress and stops when cancelled") {
  const Scratch scratch;
  const std::string path = scratch.write("a_128x128x64_uint8.raw.gz", std::string(1U << 20U, 'a'));
  Progress progress;
  open_volume(path, std::nullopt, progress);
  CHECK(progress.fraction() == 1);
  progress.cancel();
  CHECK_THROWS_AS(open_volume(path, std::nullopt, progress), Cancelled);
}

TEST_CASE("statistics agree with a plain loop for every type") {
  Random random(9);
  for (int type = 0; type <= static_cast<int>(VoxelType::boolean); ++type) {
    Volume volume = plan_volume({70, 50, 21}, static_cast<VoxelType>(type));
    volume.rescale(-0.5, 3);
    for (std::byte& byte : volume.grow(volume.voxel_count() * size_of(volume.type)))
      byte =
          static_cast<std::byte>(random.between(0, volume.type == VoxelType::float64 ? 100 : 255));
    std::vector<double> all = values(volume);
    std::erase_if(all, [](double value) { return !std::isfinite(value); });
    const Statistics found = statistics(volume);
    CHECK(found.min == std::ranges::min(all));
    CHECK(found.max == std::ranges::max(all));
    CHECK(found.mean ==
          doctest::Approx(std::reduce(all.begin(), all.end()) / static_cast<double>(all.size())));
  }
}

TEST_CASE("half floats have the values that IEEE 754 gives them") {
  CHECK(float{Half{0x3c00}} == 1);
  CHECK(float{Half{0xfbff}} == -65504);
  CHECK(float{Half{0x0001}} == 0x1p-24F);
  CHECK(std::isinf(float{Half{0x7c00}}));
  CHECK(std::isnan(float{Half{0x7e00}}));
}

TEST_CASE("the generated volumes have their textbook features") {
  const Volume phantom = shepp_logan_phantom(Dim3(101));
  CHECK(phantom.at({0, 0, 0}) == 0);
  CHECK(phantom.at({50, 50, 50}) == doctest::Approx(0.2));  // brain
  CHECK(phantom.at({61, 50, 37}) == doctest::Approx(0));    // ventricle
  CHECK(phantom.at({50, 68, 37}) == doctest::Approx(0.4));  // tumour
  CHECK(phantom.at({50, 95, 50}) > 0.6);  // skull, which is thin and so is dimmed by the blur

  // The lobes on the z axis are twice as strong as the ring, with a node on the cone between.
  const Volume orbital = hydrogen_orbital(Dim3(45));
  CHECK(orbital.at({22, 22, 28}) == doctest::Approx(1).epsilon(0.01));
  CHECK(orbital.at({28, 22, 22}) == doctest::Approx(0.5).epsilon(0.01));
  CHECK(orbital.at({26, 26, 26}) == doctest::Approx(0));
}

}  // namespace
}  // namespace dim3viz::test
