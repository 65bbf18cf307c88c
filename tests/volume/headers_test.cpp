#include <fmt/format.h>

#include <cmath>

#include "tests/support/random.h"
#include "tests/volume/samples.h"

namespace dim3viz::test {
namespace {

std::string nrrd() {
  return "NRRD0005\ntype: short\ndimension: 4\nsizes: 4 3 2 2\nendian: little\n";
}
std::string meta() { return "NDims = 4\nDimSize = 4 3 2 2\nElementType = MET_SHORT\n"; }

std::string vtk(const std::string& encoding, const std::string& geometry = "DIMENSIONS 4 3 2\n") {
  return "# vtk DataFile Version 3.0\n\n" + encoding + "\nDATASET STRUCTURED_POINTS\n" + geometry;
}

std::string as_windows_saves(const std::string& text) {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : text) saved += c == '\n' ? " \r\n" : std::string(1, c);
  return saved;
}

TEST_CASE("NRRD reads the same in every encoding and place") {
  const Scratch scratch;
  std::string hex;
  for (const char byte : voxels())
    hex +=
        fmt::format("{:02X}{}", static_cast<unsigned char>(byte), hex.size() % 7 == 0 ? "\n" : "");
  for (const auto& [fields, data] : std::vector<std::pair<std::string, std::string>>{
           {"encoding: raw\n", voxels()},
           {"Encoding: GZ\n# encoding: raw\nencoding:=a key\n", gzipped(voxels())},
           {"encoding: gzip\n", gzipped(voxels(0, 7)) + gzipped(voxels(7, 41))},
           {"encoding: txt\n", voxels_as_text()},
           {"encoding: hex\n", hex},
           {"encoding: raw\nline skip: 2\nbyteskip: 3\n", "one\ntwo\nabc" + voxels() + "more"},
           {"encoding: gzip\nlineskip: 1\nbyte skip: 3\n", "one\n" + gzipped("abc" + voxels())},
           {"encoding: raw\nbyte skip: -1\n", "anything" + voxels()},
           {"encoding: gzip\nbyte skip: -1\n", gzipped("anything" + voxels())}}) {
    CAPTURE(fields);
    const std::string header = nrrd() + fields;
    check_sample(scratch.write("a.nrrd", fmt::format("{}\n{}", header, data)));
    check_sample(scratch.write("a.nrrd.gz", as_windows_saves(header + "\n").append(data)));
    scratch.write("my scan.raw", data);
    check_sample(scratch.write("my scan.nhdr", header + "data file: ./my scan.raw"));
    check_sample(scratch / "my scan.raw");
  }
}

TEST_CASE("a header's lines may end as on old Macs") {
  const Scratch scratch;
  for (std::string text :
       {nrrd() + "encoding: text\n\n", meta() + "BinaryData = 0\nElementDataFile = LOCAL\n"}) {
    std::ranges::replace(text, '\n', '\r');
    check_sample(scratch.write("a", text + voxels_as_text()));
  }
}

TEST_CASE("NRRD and MetaImage share their voxels among numbered or listed files") {
  const Scratch scratch;
  for (int i = 0; i < 4; ++i)
    scratch.write(fmt::format("z {:02}.bin", 12 - 2 * i), "x" + voxels(12 * i, 12));
  const std::string list = "\nz 12.bin\nz 10.bin\nz 08.bin\nz 06.bin\n";
  for (const std::string& start : {nrrd() + "encoding: raw\nbyte skip: 1\ndata file: ",
                                   meta() + "HeaderSize = -1\nElementDataFile = "}) {
    check_sample(scratch.write("a", start + "z %02d.bin 12 6 -2 2\n"));
    check_sample(scratch.write("a", fmt::format("{}LIST 2{}", start, list)));
    CHECK_THROWS_WITH(open(scratch.write("a", start + "z %02d.bin 12 8 -2")),
                      Contains("3 data files"));
    CHECK_THROWS_WITH(open(scratch.write("a", start + "z %02d.bin 12 6 0")), Contains("step"));
    CHECK_THROWS_WITH(open(scratch.write("a", start + "z %02d.bin 10 4 -2")),
                      Contains("its data file z 04.bin is missing"));
    CHECK_THROWS_WITH(open(scratch.write("a", start + "z 06.bin")),
                      Contains("z 06.bin is truncated: expected 9"));
    scratch.write("pointer", "version https://git-lfs.github.com/spec/v1\n");
    CHECK_THROWS_WITH(open(scratch.write("a", start + "pointer")),
                      Contains("file pointer is a Git LFS"));
  }
}

TEST_CASE("NRRD's frames may lie on any axis") {
  const Scratch scratch;
  const std::string start =
      "NRRD0004\ntype: int16_t\ndimension: 4\nendian: little\nencoding: raw\n";
  for (const char* marks :
       {"kinds: vector space domain domain", "spacings: NaN 1 1 1",
        "space directions: none (1,0,0) (0,1,0) (0,0,1)",
        "space: RAST\nspace directions: (0,0,0,1) (1,0,0,0) (0,1,0,0) (0,0,1,0)"}) {
    check_sample(scratch.write(
        "a.nrrd", fmt::format("{}sizes: 2 4 3 2\n{}\n\n{}", start, marks, interleaved_voxels())));
  }
  check_sample(scratch.write("a.nrrd", start + "sizes: 4 3 2 2\nkinds: space space time space\n\n" +
                                           voxels(0, 12) + voxels(24, 12) + voxels(12, 12) +
                                           voxels(36, 12)));
}

TEST_CASE("each header's world becomes right and front and up") {
  const Scratch scratch;
  const auto with = [&](const std::string& header) {
    return open(scratch.write("a", header + "\n" + voxels()));
  };
  const std::string directions =
      "encoding: raw\nspace directions: (0, 2, 0) (0,0,3) (4,0,0) none\n";
  CHECK(points(with(nrrd() + directions + "space: RAS\n"), {0, 1, 0}, {0, 0, 1}, {1, 0, 0}));
  CHECK(points(with(nrrd() + directions + "space: LAS\n"), {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}));
  CHECK(points(with(nrrd() + directions + "space: left-posterior-superior\n"), {0, -1, 0},
               {0, 0, 1}, {-1, 0, 0}));
  CHECK(with(nrrd() + directions).spacing == glm::dvec3(2, 3, 4));
  CHECK(with(nrrd() +
             "encoding: raw\naxis mins: 0 0 0 0\naxis maxs: 6 6 6 6\ncenters: node cell ??? cell\n")
            .spacing == glm::dvec3(2, 2, 3));

  const std::string start =
      "NDims = 3\nDimSize = 4 3 2\nElementType = MET_SHORT\nElementSize = 2 3 4\n";
  for (const char* field : {"TransformMatrix = 0 1 0 0 0 1 1 0 0", "AnatomicalOrientation = AIR"}) {
    const Volume volume = with(start + field + "\nElementDataFile = LOCAL");
    CHECK(points(volume, {0, -1, 0}, {0, 0, 1}, {-1, 0, 0}));
    CHECK(volume.spacing == glm::dvec3(2, 3, 4));
  }
  CHECK(!with(start + "ElementDataFile = LOCAL").oriented);

  const Volume turned =
      with(vtk("BINARY", "EXTENT -1 2 0 2 5 6\nSPACING 2 3 -4\nDIRECTION 0 0 1 1 0 0 0 1 0\n") +
           "POINT_DATA 24\nSCALARS a short");
  CHECK(points(turned, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}));
  CHECK(turned.spacing == glm::dvec3(2, 3, 4));
}

TEST_CASE("MetaImage reads the same in every encoding and place") {
  const Scratch scratch;
  for (const auto& [fields, data] : std::vector<std::pair<std::string, std::string>>{
           {"", voxels()},
           {"BinaryDataByteOrderMSB = True\n", voxels(0, 48, true)},
           {"ElementByteOrderMSB=true\n", voxels(0, 48, true)},
           {"BinaryData = False\nElementByteOrderMSB = True\n", voxels_as_text()},
           {"CompressedData = True\nCompressedDataSize = 5\n", zlib_stream(voxels())},
           {"HeaderSize = -1\n", "anything" + voxels()}}) {
    CAPTURE(fields);
    const std::string header = meta() + fields;
    check_sample(scratch.write(
        "a.mha", as_windows_saves(header + "ElementDataFile = Local\n").append(data)));
    scratch.write("a.raw", data);
    check_sample(scratch.write("a.mhd", header + "ElementDataFile = .\\a.raw\n"));
  }
  scratch.write("a.raw", "abc" + interleaved_voxels());
  check_sample(
      scratch.write("a.mhd",
                    "NDims = 3\nDimSize = 4 3 2\nElementNumberOfChannels = 2\nHeaderSize = 3\n"
                    "ElementType = MET_SHORT_ARRAY\nElementDataFile = a.raw"));
}

TEST_CASE("VTK's scalars are found behind whatever comes first") {
  const Scratch scratch;
  for (const bool binary : {false, true}) {
    const auto data = [&](int count) {
      return binary ? voxels(0, count, true) + "\n" : voxels_as_text(0, count) + "\n";
    };
    const std::string encoding = binary ? "BINARY" : "ascii";
    const std::string scalars = "SCALARS s short 1\nLOOKUP_TABLE default\n" + data(24);
    for (const std::string& body :
         {"POINT_DATA 24\n" + scalars, "point_data 24\nscalars s short\n" + data(24),
          "POINT_DATA 24\nVECTORS v short\n" + data(72) + "METADATA\nINFORMATION 0\n\n" + scalars,
          "FIELD f 2\ntime 1 1 short\n" + data(1) + "name 1 1 string\n" + (binary ? "\xc2" : "") +
              "ab\nPOINT_DATA 24\n" + scalars,
          "CELL_DATA 6\nPOINT_DATA 24\nFIELD f 1\ns 1 24 vtktypeint16\n" + data(24)}) {
      CAPTURE(body);
      check_sample(scratch.write("a.vtk", vtk(encoding) + body), 1);
    }
    check_sample(
        scratch.write("a.vtk", vtk(encoding, "DIMENSIONS 5 4 3\nCELL_DATA 24\n") + scalars), 1);
  }
  const auto pair = [&](const std::string& encoding, const std::string& body) {
    return values(
        open(scratch.write("a.vtk", vtk(encoding, "DIMENSIONS 2 1 1\nPOINT_DATA 2\n") + body)));
  };
  CHECK(pair("ASCII", "COLOR_SCALARS c 1\n0.2 1") == std::vector<double>{51, 255});
  CHECK(pair("BINARY", "SCALARS b bit\nLOOKUP_TABLE default\n\x40") == std::vector<double>{0, 1});
  CHECK(pair("ASCII", "SCALARS f double\n+1e3 -inf") == std::vector<double>{1000, -INFINITY});
  CHECK_THROWS_WITH(pair("ASCII", "SCALARS c char\n1 200"),
                    Contains("\"200\" as value 2, which is not a valid int8"));
  CHECK_THROWS_WITH(pair("ASCII", "SCALARS c char\n1"), Contains("expected 2 numbers, found 1"));
}

TEST_CASE("NumPy's last axis is x in either order") {
  const Scratch scratch;
  for (const int version : {1, 2, 3}) {
    check_sample(scratch.write(
        "a.npy", npy("{'descr': '>i2', 'fortran_order': False, 'shape': (2, 2, 3, 4), }",
                     voxels(0, 48, true), version)));
  }
  Random random(4);
  for (int round = 0; round < 40; ++round) {
    // The first is larger than the pieces in which it is transposed.
    const Dim3 size = round == 0 ? Dim3(170, 161, 157) : random.size(Dim3(9));
    const unsigned frames = round == 0 ? 1 : random.between(1, 3),
                   frame = random.between(0, frames - 1);
    const unsigned count = size.x * size.y * size.z;
    std::string data(std::size_t{4} * count * frames, '\0');
    for (unsigned i = 0; i < count * frames; ++i) {
      const unsigned at = i / frames;
      const Dim3 index(at / size.z / size.y, at / size.z % size.y, at % size.z);
      put(data, std::size_t{4} * i, i % frames * count + linear<unsigned>(index, size));
    }
    const std::string dictionary =
        fmt::format(R"({{"shape": ({}L, {}, {}, {}), "fortran_order": True, "descr": "<u4"}})",
                    frames, size.z, size.y, size.x);
    CHECK(values(open(scratch.write("a.npy", npy(dictionary, data)), nullptr, frame)) ==
          counting(frame * count, count));
  }
}

TEST_CASE("a header that cannot be followed says why") {
  const Scratch scratch;
  const auto array = [](const std::string& type, const std::string& shape) {
    return npy("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + "}", "12");
  };
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, const char*>>{
           {nrrd() + "encoding: raw\n\n" + voxels(0, 40), "expected 175 bytes, found 159"},
           {nrrd() + "encoding: gzip\n\n" + gzipped(voxels(0, 40)), "expected 96 bytes, found 80"},
           {nrrd() + "encoding: bzip2\n\n", "bzip2"},
           {nrrd() + "encoding: raw\nsizes: 1 1 1 1\n\n", "two different values of \"sizes\""},
           {nrrd() + "# " + std::string(std::size_t{17} << 20U, 'a'), "limit of 16 MB"},
           {"NRRD0004\ntype: short\ndimension: 1\nsizes: 1\nencoding: raw\n\n12", "no \"endian\""},
           {"NDims = 2\nDimSize = 4\nElementType = MET_CHAR\nElementDataFile = a",
            "should be 2 numbers"},
           {"NDims = 1\nDimSize = 16385\nElementType = MET_CHAR\nElementDataFile = a",
            "16384 on an axis"},
           {"ObjectType = Mesh\nNDims = 3\n", "a mesh"},
           {"# vtk DataFile Version 2.0\nt\nASCII\nDATASET POLYDATA\n", "a VTK mesh"},
           {vtk("ASCII") + "POINT_DATA 25\nSCALARS s int\n", "25 values for 4 × 3 × 2 voxels"},
           {array("'<c8'", "(1,)"), "not real numbers"},
           {array("'<U1'", "(1,)"), "not real numbers"},
           {array("[('a', '<i2')]", "(1,)"), "not real numbers"},
           {array("'|u1'", "(0, 4)"), "empty"},
           {array("'<f8'", "(16384, 16384, 16384)"), "half of this machine's memory"},
           {std::string("\x93NUMPY\x02\x00\xff\xff\xff\x7f", 12), "limit of 16 MB"}}) {
    const std::string path = scratch.write("a", bytes);
    CHECK_THROWS_WITH(open(path), Contains(cause));
  }
}

}  // namespace
}  // namespace dim3viz::test
