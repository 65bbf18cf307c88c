#include <array>
#include <cmath>
#include <cstdlib>

#include "tests/support/random.h"
#include "tests/volume/samples.h"
#include "tests/volume/slices.h"

namespace dim3viz::test {
namespace {

/// $DIM3VIZ_FUZZ_ROUNDS makes it a longer run.
int rounds() {
  const char* text = std::getenv("DIM3VIZ_FUZZ_ROUNDS");
  return text != nullptr ? std::stoi(text) : 300;
}

std::string mutated(std::string bytes, Random& random) {
  static constexpr auto tokens = std::to_array<std::string_view>(
      {"0", "-1", "9", "16384", "4294967296", "18446744073709551615", "1e308", "1e-320", "nan", " ",
       "\n", "%", "(", ")", ",", "none", "LIST", "\xff\xff\xff\x7f", "\xff\xff\xff\xff"});
  for (unsigned left = random.between(1, 3); left > 0 && !bytes.empty(); --left) {
    const auto last = static_cast<unsigned>(bytes.size() - 1);
    const std::size_t at = random.between(0, last);
    const std::string_view token = tokens.at(random.between(0, tokens.size() - 1));
    switch (random.between(0, 9)) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.erase(at, random.between(1, 8));
        break;
      case 2:
        bytes.insert(at, bytes.substr(random.between(0, last), random.between(1, 40)));
        break;
      case 3:
        bytes.replace(at, token.size(), token);
        break;
      case 4:
      case 5:
        bytes.replace(std::min(bytes.find_first_of("0123456789", at), bytes.size()), 1, token);
        break;
      case 6:
        bytes[at] = static_cast<char>(random.between(0, 9));
        break;
      default:
        bytes[at] = static_cast<char>(random.between(0, 255));
    }
  }
  return bytes;
}

bool is_sound(const Volume& volume) {
  return volume.bytes.size() == volume.voxel_count() * size_of(volume.type) &&
         volume.voxel_count() > 0 && std::isnormal(volume.spacing.x) &&
         std::isnormal(volume.spacing.y) && std::isnormal(volume.spacing.z) &&
         all(greaterThan(volume.spacing, glm::dvec3(0))) &&
         std::abs(determinant(volume.directions)) > 1e-4 && std::isfinite(volume.slope) &&
         std::isfinite(volume.intercept);
}

std::vector<std::string> seeds() {
  const Scratch scratch;
  const std::string nrrd = "NRRD0005\ntype: short\ndimension: 4\nsizes: 4 3 2 2\nendian: little\n";
  const std::string meta =
      "ObjectType = Image\nNDims = 3\nDimSize = 4 3 2\nElementType = MET_SHORT\n";
  const std::string vtk = "# vtk DataFile Version 3.0\nt\n",
                    grid = "\nDATASET STRUCTURED_POINTS\nSPACING 1 2 3\n";
  const std::vector pages{voxels(0, 12), voxels(12, 12)};
  return {
      nifti(1, false),
      nifti(2, true),
      gzipped(nifti(1, true)),
      mrc(false),
      read_file(write_tiff(scratch / "a", pages,
                           {.description = R"({"shape": [1, 2, 3, 4], "axes": "TZYX"})"})),
      read_file(write_tiff(
          scratch / "a", pages,
          {.description =
               R"(<OME><Image><Pixels DimensionOrder="XYCZT" SizeZ="2" PhysicalSizeZ="2" PhysicalSizeZUnit="nm"><TiffData IFD="1"/><TiffData IFD="0" FirstZ="1" PlaneCount="1"/></Pixels></Image></OME>)"})),
      nrrd + "space: LPS\nspace directions: (1,0,0) (0,2,0) none (0,0,3)\nencoding: raw\n\n" +
          voxels(),
      nrrd + "kinds: list space space space\nspacings: nan 1 2 3\nencoding: ascii\n\n" +
          voxels_as_text(),
      nrrd + "encoding: gzip\nline skip: 1\nbyte skip: -1\n\nx\n" + gzipped(voxels()),
      nrrd + "encoding: hex\naxis mins: 0 0 0 0\naxis maxs: 1 2 3 4\n\n" + std::string(192, 'a'),
      nrrd + "encoding: raw\nbyte skip: 0\ndata file: part%01d 0 1 1 3\n",
      meta +
          "TransformMatrix = 1 0 0 0 1 0 0 0 1\nElementSpacing = 1 2 3\nCompressedData = "
          "True\nElementDataFile = LOCAL\n" +
          zlib_stream(voxels()),
      meta +
          "AnatomicalOrientation = RAI\nElementNumberOfChannels = 2\nHeaderSize = "
          "-1\nElementDataFile = LIST\npart0\npart1\n",
      vtk + "ASCII" + grid + "DIMENSIONS 5 4 3\nCELL_DATA 24\nFIELD f 1\na 1 24 float\n" +
          voxels_as_text(0, 24),
      vtk + "BINARY" + grid +
          "EXTENT 0 3 0 2 0 1\nFIELD f 1\ns 1 1 string\n\xc1x\nPOINT_DATA 24\nSCALARS s short "
          "2\nLOOKUP_TABLE t\n" +
          voxels(),
      npy("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 2, 3, 4), }", voxels()),
      npy("{'descr': '>f2', 'fortran_order': False, 'shape': (4, 3, 4), }", voxels(), 2),
      read_file(
          write_tiff(scratch / "a", pages,
                     {.description = "ImageJ=1\nimages=2\nchannels=1\nslices=2\nspacing=2\n"})),
      read_file(write_tiff(
          scratch / "a", pages,
          {.description =
               R"(<OME><Image><Pixels DimensionOrder="XYCZT" SizeZ="2" SizeC="1"/></Image></OME>)",
           .compression = 5,
           .tiled = true})),
      read_file(write_dicom(scratch / "a", voxels(0, 24),
                            {.attributes = {"NumberOfFrames=2", R"(ImagePositionPatient=1\2\3)",
                                            "SliceThickness=2", "RescaleSlope=2"}})),
  };
}

TEST_CASE("a damaged file gives a sound volume or a message") {
  const Scratch scratch;
  scratch.write("part0", voxels(0, 24));
  scratch.write("part1", voxels(24, 24));
  Random random(5);
  for (int index = 0; const std::string& seed : seeds()) {
    const int kind = index++;
    CAPTURE(kind);
    REQUIRE(is_sound(open(scratch.write("a", seed))));
    int opened = 0;
    for (int round = 0; round < rounds(); ++round) {
      CAPTURE(round);
      try {
        // Some file systems flush a file that is overwritten.
        std::filesystem::remove(scratch / "a");
        const std::string path = scratch.write("a", mutated(seed, random));
        const Volume volume = open(path, nullptr, round % 4 == 3 ? 1 : 0);
        CHECK(is_sound(volume));
        ++opened;
      } catch (const std::runtime_error& error) {
        CHECK(error.what() == Contains("Cannot open"));
      }
    }
    CHECK(opened < rounds());
    // A checksum lets almost nothing through.
    if (!seed.starts_with("\x1f\x8b")) CHECK(opened > 0);
  }
}

TEST_CASE("a damaged raw notation gives a sound volume or a message") {
  const Scratch scratch;
  const std::string path = scratch.write("a", voxels());
  Random random(6);
  int opened = 0;
  for (int round = 0; round < 3 * rounds(); ++round) {
    const std::string notation = mutated("4,3,2:int16:big:offset=1:pitch=9:slice=30", random);
    CAPTURE(notation);
    try {
      Progress progress;
      sample_raw_slice(path, parse_raw_format(notation), 0, 4, progress);
      const Volume volume = open(path, notation.c_str());
      CHECK(is_sound(volume));
      ++opened;
    } catch (const std::invalid_argument&) {
      continue;
    } catch (const std::runtime_error& error) {
      CHECK(std::string_view(error.what()).ends_with('.'));
    }
  }
  CHECK(opened > 0);
}

}  // namespace
}  // namespace dim3viz::test
