#include <fmt/format.h>

#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/volume/samples.h"
#include "tests/volume/slices.h"

namespace dim3viz::test {
namespace {

bool is_spaced(const Volume& volume, glm::dvec3 spacing) {
  return length(volume.spacing / spacing - 1.0) < 1e-5;
}

std::vector<std::string> pages_in_order(std::initializer_list<int> slices) {
  std::vector<std::string> pages;
  for (const int slice : slices) pages.push_back(voxels(12 * slice, 12));
  return pages;
}

TEST_CASE("the awkward volumes get their known results") {
  NEEDS(has_shared_data());
  const auto awkward = [](const char* name, std::uint64_t frame = 0) {
    return open(shared() / "volumes/awkward" / name, nullptr, frame);
  };
  for (const char* name : {"units.nrrd", "units.ome.tif", "zunit.tif"})
    CHECK(is_spaced(awkward(name), {100, 100, 300}));
  for (const auto& [name, frames] : {std::pair{"twoseries.ome.tif", 4U}, {"shaped4d.tif", 2U}}) {
    CHECK(awkward(name).size == Dim3(7, 6, 5));
    CHECK(awkward(name).frames == frames);
    CHECK(values(awkward(name, frames - 1)) == counting(1000, 210));
  }
  CHECK(mentions(awkward("twoseries.ome.tif").note, "2 series"));
  CHECK(points(awkward("spect"), {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}));
  CHECK(values(awkward("spect")) == counting(0, 210));
  CHECK(values(awkward("offset0_348.nii")).front() == 0);
  CHECK(values(awkward("offset0_348.nii")).back() == 1691);
  CHECK(is_spaced(awkward("EMD-3197.map"), glm::dvec3(11.4)));
  CHECK(statistics(awkward("EMD-3197.map")).mean == doctest::Approx(0.783612));
  CHECK(awkward("EMD-3001.map").size == Dim3(73, 43, 25));
  CHECK(is_spaced(awkward("EMD-3001.map"), {0.45875, 0.44825, 0.3925}));
  CHECK(statistics(awkward("EMD-3001.map")).mean * 1e3 == doctest::Approx(0.532967));
}

TEST_CASE("axes in different units get one, however the units are spelled") {
  const Scratch scratch;
  const auto nrrd = [&](const std::string& fields) {
    return open(scratch.write(
        "a.nrrd",
        "NRRD0005\ntype: short\ndimension: 3\nsizes: 4 3 2\nendian: little\nencoding: raw\n" +
            fields + "\n\n" + voxels(0, 24)));
  };
  for (const char* micro : {"um", "µm", "μm", "\xb5m", "Microns", "micrometer"}) {
    CAPTURE(micro);
    CHECK(is_spaced(nrrd(fmt::format("spacings: 1 2 3\nunits: \"nm\" \"\" \"{}\"", micro)),
                    {1, 2, 3000}));
  }
  CHECK(is_spaced(nrrd("space: RAS\nspace directions: (0,0,1) (1,0,0) (0,1,0)\nspace units: \"mm\" "
                       "\"mm\" \"cm\""),
                  {10, 1, 1}));
  CHECK(mentions(nrrd("spacings: 1 2 3\nunits: \"mm\" \"mm\" \"cubits\"").note, "cubits"));
  CHECK(nrrd("spacings: 1 2 3\nunits: \"mm\" \"mm\" \"ms\"").frames == 2);

  const auto tiff = [&](const std::string& description) {
    return open(
        write_tiff(scratch / "a.tif", pages_in_order({0, 1}), {.description = description}));
  };
  CHECK(is_spaced(tiff("ImageJ=1\nunit=\\u00B5m\nyunit=mm\nzunit=nm\nspacing=500\n"),
                  {0.25, 500, 0.5}));
  CHECK(is_spaced(
      tiff(
          R"(<ome:OME><ome:Image><ome:Pixels DimensionOrder="XYZCT" SizeZ="2" PhysicalSizeX="2" PhysicalSizeXUnit="nm" PhysicalSizeZ="3"/></ome:Image></ome:OME>)"),
      {2, 2, 3000}));
}

TEST_CASE("a TIFF's series and frames are told apart, in whatever order its pages are") {
  const Scratch scratch;
  const auto with = [&](std::initializer_list<int> slices, const std::string& description) {
    return write_tiff(scratch / "a.tif", pages_in_order(slices), {.description = description});
  };
  check_sample(with({0, 2, 1, 3}, R"({"shape": [2, 2, 3, 4], "axes": "ZCYX"})"));
  check_sample(with({0, 1, 2, 3}, "shape=(2, 2, 3, 4, 1)"));
  check_sample(with({0, 1, 2, 3}, R"({"shape": [2, 3, 4]})"));
  check_sample(with({0, 1}, R"({"shape": [3, 4]})"), 1);
  check_sample(with({0, 1}, R"({"shape": [5, 3, 4], "axes": "TYX"})"), 1);

  const auto ome = [](const std::string& images) { return "<OME UUID='own'>" + images + "</OME>"; };
  const auto image = [](int times, const std::string& data) {
    return fmt::format(
        "<Image><Pixels DimensionOrder='XYZCT' SizeZ='2' SizeT='{}'>{}</Pixels></Image>", times,
        data);
  };
  check_sample(with({0, 1, 2, 3}, ome(image(1, "") + image(1, ""))));
  check_sample(
      with({3, 2, 0, 1}, ome(image(2,
                                   "<TiffData IFD='2' PlaneCount='2'/><TiffData IFD='1' "
                                   "FirstT='1'/><TiffData IFD='0' FirstT='1' FirstZ='1'/>"))));
  const Volume share = check_sample(with(
      {0, 1, 2, 3}, ome(image(4,
                              "<TiffData PlaneCount='4'><UUID>other</UUID></TiffData><TiffData "
                              "FirstT='2' PlaneCount='4'><UUID>own</UUID></TiffData>"))));
  CHECK(mentions(share.note, "other files"));
}

TEST_CASE("a gated SPECT has a frame for each time, and a planar scan one for each detector") {
  const Scratch scratch;
  const auto with = [&](std::vector<std::string> attributes) {
    attributes.emplace_back("NumberOfFrames=4");
    return write_dicom(scratch / "a.dcm", voxels(), {.attributes = attributes});
  };
  check_sample(
      with({R"(SliceVector=1\2\1\2)", R"(TimeSlotVector=1\1\2\2)", "SpacingBetweenSlices=-3"}));
  CHECK(open(with({R"(DetectorVector=1\2\1\2)"})).frames == 4);
}

TEST_CASE("an MRC map reads in either byte order, with its axes' own spacing") {
  const Scratch scratch;
  for (const std::string& bytes : {mrc(false), mrc(true), gzipped(mrc(false))}) {
    const Volume volume = check_sample(scratch.write("a.map", bytes));
    CHECK(is_spaced(volume, {9, 2, 6}));
    CHECK(volume.directions[0] == glm::dvec3(0, 0, 1));
  }
  std::string bytes = mrc(false);
  CHECK_THROWS_WITH(open(scratch.write("a.map", bytes.substr(0, 1100))), Contains("truncated"));
  put(bytes, 12, 0);
  CHECK(open(scratch.write("a.map", bytes)).type == VoxelType::int8);
  put(bytes, 80, 255.0F);
  CHECK(open(scratch.write("a.map", bytes)).type == VoxelType::uint8);
  put(bytes, 12, 4);
  CHECK_THROWS_WITH(open(scratch.write("a.map", bytes)), Contains("MRC mode 4"));
}

TEST_CASE("a NIfTI file with no vox_offset opens where its length tells the place") {
  const Scratch scratch;
  std::string header = nifti(1, false).substr(0, 348);
  put(header, 108, 0.0F);
  for (const std::string& bytes :
       {header + voxels(), gzipped(header + voxels()), header + std::string(4, '\0') + voxels()})
    CHECK(open(scratch.write("a.nii", bytes)).at({0, 0, 0}) == -9);
  CHECK_THROWS_WITH(open(scratch.write("a.nii", header + "\1" + std::string(19, '\0') + voxels())),
                    Contains("vox_offset"));
}

}  // namespace
}  // namespace dim3viz::test
