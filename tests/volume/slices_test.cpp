#include "tests/volume/slices.h"

#include <fmt/format.h>

#include "tests/volume/samples.h"
#include "volume/folder.h"

namespace dim3viz::test {
namespace {

std::string slice(int index) { return voxels(12 * index, 12); }

std::string at(double x, double y, double z) {
  return fmt::format(R"(ImagePositionPatient={}\{}\{})", x, y, z);
}

TEST_CASE("a TIFF's pages are its slices however they are stored") {
  const Scratch scratch;
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int compression : {1, 5, 8, 32773}) {
      for (const bool tiled : {false, true}) {
        const Volume volume = check_sample(
            write_tiff(
                scratch / "a.tif", {slice(0), slice(1)},
                {.mode = mode, .compression = compression, .tiled = tiled, .thumbnails = tiled}),
            1);
        CHECK(volume.spacing == glm::dvec3(1, 2, 1));
      }
    }
  }
  CHECK(values(open(write_tiff(scratch / "a.tif", {voxels(0, 40 * 20)},
                               {.tiled = true, .width = 40, .height = 20}))) == counting(-5, 800));
  CHECK(values(open(write_tiff(scratch / "a.tif", {"\x12\x34\x56"},
                               {.width = 2, .height = 1, .bits = 12}))) ==
        std::vector<double>{0x123, 0x456});
  const std::string both = interleaved_voxels();
  check_sample(
      write_tiff(scratch / "a.tif", {both.substr(0, 48), both.substr(48)}, {.samples = 2}));
  check_sample(write_tiff(scratch / "a.tif", {slice(0) + slice(2), slice(1) + slice(3)},
                          {.planar = true, .samples = 2}));
}

TEST_CASE("ImageJ and OME descriptions arrange the pages and give the spacing") {
  const Scratch scratch;
  const std::vector channels_first{slice(0), slice(2), slice(1), slice(3)};
  const auto with = [&](const std::vector<std::string>& pages, const std::string& description) {
    return write_tiff(scratch / "a.tif", pages, {.description = description});
  };
  CHECK(check_sample(with(channels_first,
                          "ImageJ=1.53\nimages=4\nchannels=2\nslices=2\nunit=um\nspacing=3\n"))
            .spacing == glm::dvec3(0.25, 0.5, 3));
  check_sample(
      with({slice(0), slice(1), slice(2), slice(3)}, "ImageJ=1.53\nimages=4\nslices=2\nframes=2"));
  CHECK(open(with({slice(0)}, "ImageJ=1.53\ncf=0\nc0=-100\nc1=2\n")).at({0, 0, 0}) == -110);
  CHECK(
      check_sample(with(channels_first,
                        R"(<?xml version="1.0"?><OME><Image><Pixels DimensionOrder="XYTZC" SizeZ="2"
      SizeT="2" SizeC="1" PhysicalSizeX="2" PhysicalSizeY="3" PhysicalSizeZ="5"/></Image></OME>)"))
          .spacing == glm::dvec3(2, 3, 5));

  // As ImageJ writes a stack of over 4 GB: one page, whose pixels run on.
  std::string bytes = read_file(write_tiff(
      scratch / "a.tif", {voxels(0, 4)}, {.description = "ImageJ=1.53\nimages=3\n", .height = 1}));
  const std::string strip_offset("\x11\x01\x04\x00\x01\x00\x00\x00", 8);
  put(bytes, bytes.find(strip_offset) + 8, static_cast<std::uint32_t>(bytes.size()));
  CHECK(values(open(scratch.write("a.tif", bytes + voxels(0, 12)))) == counting(-5, 12));
  CHECK_THROWS_WITH(open(scratch.write("a.tif", bytes + voxels(0, 11))),
                    Contains("truncated: expected"));
}

TEST_CASE("a folder of TIFFs stacks in natural order") {
  std::vector<std::string> names{"z10", "Z9", "z010a", "z", "z1.5", "y100", "z01"};
  std::ranges::sort(names, naturally_before);
  CHECK(names == std::vector<std::string>{"y100", "z", "z01", "z1.5", "Z9", "z10", "z010a"});

  const Scratch slices, stacks;
  write_tiff(slices / "z10.tif", {slice(1)});
  write_tiff(slices / "Z9.TIFF", {slice(0)});
  slices.write("._z10.tif", "what macOS leaves");
  slices.write("notes.txt", "notes");
  check_sample(slices.path(), 1);
  write_tiff(slices / "z11.tif", {"ab"}, {.width = 1, .height = 1});
  CHECK_THROWS_WITH(open(slices.path()), Contains("z11.tif has 1 × 1 pixels"));
  write_tiff(stacks / "t10.tif", {slice(2), slice(3)});
  write_tiff(stacks / "t9.tif", {slice(0), slice(1)});
  check_sample(stacks / "");
}

TEST_CASE("DICOM reads the same in every lossless syntax") {
  for (const char* syntax : {"", ".1", ".2", ".1.99", ".5", ".4.70", ".4.57", ".4.80"}) {
    CAPTURE(std::string(syntax));
    const Scratch series, single;
    const std::string uid = std::string("1.2.840.10008.1.2") + syntax;
    const bool bare =
        uid.ends_with("8.1.2") || uid.ends_with(".2.1");  // These need no meta header.
    // Names and numbers run against the positions.
    write_dicom(series / "1", slice(1), {uid, !bare, {at(0, 0, -7), "InstanceNumber=1"}});
    write_dicom(series / "2", slice(0), {uid, true, {at(0, 0, -10), "InstanceNumber=2"}});
    CHECK(check_sample(series.path(), 1).spacing == glm::dvec3(0.5, 2, 3));
    CHECK(points(check_sample(series / "1", 1), {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}));

    DicomOptions enhanced{
        uid,
        true,
        {"NumberOfFrames=4",
         R"(SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0].PixelSpacing=4\5)"}};
    for (int i = 0; i < 4; ++i) {
      const std::string group = fmt::format("PerFrameFunctionalGroupsSequence[{}].", i);
      enhanced.attributes.push_back(group + "PlanePositionSequence[0]." + at(0, 0, i < 2 ? 6 : 0));
      enhanced.attributes.push_back(
          fmt::format("{}FrameContentSequence[0].TemporalPositionIndex={}", group, 2 - i % 2));
    }
    const std::string path =
        write_dicom(single / "a.dcm", slice(3) + slice(1) + slice(2) + slice(0), enhanced);
    CHECK(check_sample(path).spacing == glm::dvec3(5, 4, 6));
  }
}

TEST_CASE("DICOM's geometry follows the positions") {
  const Scratch sagittal, tilted, plain;
  const std::string across = R"(ImageOrientationPatient=0\1\0\0\0\-1)";
  write_dicom(sagittal / "a", slice(1), {.attributes = {across, at(1, 0, 0)}});
  write_dicom(sagittal / "b", slice(0), {.attributes = {across, at(3, 0, 0)}});
  CHECK(points(check_sample(sagittal.path(), 1), {0, -1, 0}, {0, 0, -1}, {1, 0, 0}));

  write_dicom(tilted / "a", slice(0), {.attributes = {at(0, 0, 0)}});
  write_dicom(tilted / "b", slice(1), {.attributes = {at(0, 3, 4)}});
  CHECK(points(check_sample(tilted.path(), 1), {-1, 0, 0}, {0, -1, 0}, {0, -3, 4}));
  CHECK(open(tilted.path()).note.empty());
  write_dicom(tilted / "d", slice(3), {.attributes = {at(0, 9, 12)}});
  CHECK(open(tilted.path()).note.c_str() == Contains("4 to 8 mm apart"));

  const auto frames = [&](const char* attribute) {
    return write_dicom(plain / "a", voxels(0, 24), {.attributes = {"NumberOfFrames=2", attribute}});
  };
  CHECK(check_sample(frames("SpacingBetweenSlices=7"), 1).spacing.z == 7);
  CHECK(check_sample(frames(R"(GridFrameOffsetVector=0\2.5)"), 1).spacing.z == 2.5);
  CHECK(open(frames("FrameTime=40")).frames == 2);
}

TEST_CASE("a folder of DICOM gives its largest series and a file gives its own") {
  const Scratch disc;
  create_directory(disc.path() / "IMAGES");
  const std::string first = write_dicom(
      disc / "IMAGES/a", slice(1), {.attributes = {"InstanceNumber=10", "SeriesDescription=Head"}});
  write_dicom(disc / "IMAGES/b", slice(0), {.attributes = {"InstanceNumber=9"}});
  write_dicom(disc / "IMAGES/c", slice(2), {.attributes = {"SeriesInstanceUID=1.1"}});
  write_dicom(disc / "IMAGES/scout", slice(3),
              {.attributes = {R"(ImageOrientationPatient=0\1\0\0\0\-1)"}});
  CHECK(check_sample(disc.write("IMAGES/a copy", read_file(first)), 1).note.empty());
  CHECK(check_sample(disc / "IMAGES", 1).note.c_str() ==
        Contains("3 series, and this is the largest, \"Head\""));
  CHECK(values(open(disc / "IMAGES/c")) == counting(19, 12));
  CHECK_THROWS_WITH(open(disc.path()), Contains("no DICOM or TIFF"));
  check_sample(disc.write("DICOMDIR", "an index"), 1);
  disc.write("IMAGES/d.dcm", "version https://git-lfs.github.com/spec/v1\n");
  CHECK(check_sample(first, 1).note.c_str() == Contains("d.dcm is a Git LFS pointer"));
}

TEST_CASE("DICOM's values are the stored bits with each slice's scale") {
  const Scratch scratch;
  std::string pixels = slice(0);
  put(pixels, 0, std::uint16_t{0x5ffb});  // -5 in 12 bits, under an overlay
  write_dicom(scratch / "a", pixels,
              {.attributes = {at(0, 0, 0), "BitsStored=12", "HighBit=11", "RescaleSlope=2",
                              "RescaleIntercept= -1024"}});
  CHECK(open(scratch.path()).type == VoxelType::int16);
  write_dicom(scratch / "b", slice(1), {.attributes = {at(0, 0, 1), "RescaleSlope=0.5"}});
  CHECK(open(scratch.path()).at({0, 0, 0}) == -1034);
  CHECK(open(scratch.path()).at({0, 0, 1}) == 3.5);

  // Explicit syntaxes can carry any attribute as unknown bytes.
  const Scratch mask;
  std::string bytes =
      read_file(write_dicom(mask / "a", slice(0), {.attributes = {"RescaleSlope=10"}}));
  const std::size_t slope = bytes.find(std::string("\x53\x10"
                                                   "DS\x02\0",
                                                   6)) +
                            2;
  bytes.replace(slope, 4, std::string("UN\0\0\x02\0\0\0", 8));
  CHECK(open(mask.write("a", bytes)).at({0, 0, 0}) == -50);
  write_dicom(mask / "a", voxels(0, 24),
              {.syntax = "1.2.840.10008.1.2.2", .attributes = {"BitsAllocated=32"}});
  CHECK_THROWS_WITH(open(mask / "a"), Contains("in different orders"));

  const Volume bits = open(write_dicom(
      mask / "a", std::string("\x01\x20\x00\x00", 4),
      {.attributes = {"NumberOfFrames=2", "BitsAllocated=1", "BitsStored=1", "HighBit=0"}}));
  CHECK(bits.at({0, 0, 0}) + bits.at({1, 0, 1}) == 2);
  CHECK(statistics(bits).mean == 2.0 / 24);
}

TEST_CASE("a truncated TIFF or DICOM file says the bytes expected and found") {
  const Scratch whole, cut;
  for (const std::string& path :
       {write_tiff(whole / "a.tif", {slice(0), slice(1)}),
        write_dicom(whole / "a.dcm", slice(0), {}),
        write_dicom(whole / "b.dcm", slice(0), {.syntax = "1.2.840.10008.1.2.5"})}) {
    const std::string bytes = read_file(path);
    const std::size_t kept = bytes.size() - (path.ends_with(".tif") ? 100 : 12);
    CAPTURE(path);
    CHECK_THROWS_WITH(open(cut.write("a", bytes.substr(0, kept))), Contains("truncated: expected"));
    CHECK_THROWS_WITH(open(cut / "a"), Contains(fmt::format("bytes, found {}", kept).c_str()));
  }
  const std::string bytes = read_file(whole / "a.dcm");
  CHECK_THROWS_WITH(open(cut.write("a", bytes.substr(0, bytes.size() - 2))),
                    Contains(fmt::format("expected {} bytes", bytes.size()).c_str()));
}

}  // namespace
}  // namespace dim3viz::test
