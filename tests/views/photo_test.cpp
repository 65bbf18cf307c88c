#include <doctest/doctest.h>
#include <turbojpeg.h>

#include <nlohmann/json.hpp>
#include "export/png_file.h"
#include "export/saved_scene.h"
#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/process.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

constexpr Pixel red = 0xff0000ffU, blue = 0xffff0000U;

/// 76 x 62, blue but for a red top left corner.
std::vector<Pixel> marked_pixels() {
  std::vector<Pixel> pixels;
  pixels.reserve(std::size_t{76} * 62);
  for (int i = 0; i < 76 * 62; ++i) pixels.push_back(i % 76 < 32 && i / 76 < 32 ? red : blue);
  return pixels;
}

std::string jpeg_bytes(char orientation) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(jpeg.get(), TJPARAM_QUALITY, 95);
  tj3Set(jpeg.get(), TJPARAM_SUBSAMP, TJSAMP_444);
  unsigned char* bytes = nullptr;
  std::size_t length = 0;
  REQUIRE(tj3Compress8(jpeg.get(), reinterpret_cast<const unsigned char*>(marked_pixels().data()),
                       76, 0, 62, TJPF_RGBA, &bytes, &length) == 0);
  std::string file(bytes, bytes + length);
  tj3Free(bytes);
  using namespace std::string_literals;
  return file.insert(2, "\xff\xe1\0\x22"s +
                            "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                            orientation + std::string(6, '\0'));
}

TEST_CASE("a JPEG stands as its EXIF orientation says") {
  const Scratch scratch;
  // Where the stored top left corner goes, as fractions, for orientations 1 to 8.
  const std::array<glm::ivec2, 8> corners{
      {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const Photo::Level level =
        read_photo(scratch.write("a.jpg", jpeg_bytes(orientation))).levels.front();
    CHECK(level.size == (orientation < 5 ? glm::ivec2(76, 62) : glm::ivec2(62, 76)));
    CHECK(unpack(level.at(corners.at(orientation - 1) * (level.size - 1))).x > 0.9F);
  }
}

TEST_CASE("a picture is the data and its scene finds it after the folder has moved") {
  const Scratch scratch;
  create_directories(scratch.path() / "talk");
  const auto png = encode_png({76, 62}, marked_pixels());
  const std::string photo = scratch.write("talk/photo.png", {png.begin(), png.end()});
  CHECK(run_headless({"check", "--json", "--picture", photo}).json()["idle_threads"] == "408");
  CHECK(run_headless({"check", "--json", scratch.write("b.JPG", jpeg_bytes(1))})
            .json()["idle_threads"] == "408");
  CHECK(scene_for_file({}, photo).picture == photo);

  REQUIRE(run_headless({"export", "--picture", photo, "-o", scratch / "talk/a.json"}).status == 0);
  std::filesystem::rename(scratch / "talk", scratch / "moved");
  const Figure figure = draw(examine(read_scene(scratch / "moved/a.json")), {1280, 720});
  const Box box = first<Mosaic>(figure).box;
  const Image image = paint_on_cpu(prepare_frame(without_marks(figure), {1280, 720}));
  CHECK(image.at(mix(box.min, box.max, 0.1F)) == red);
  CHECK(image.at(mix(box.min, box.max, 0.7F)) == blue);

  for (const std::string& bytes :
       {std::string(), jpeg_bytes(1).substr(0, 700), std::string(png.begin(), png.begin() + 90)})
    CHECK_THROWS_WITH(read_photo(scratch.write("cut.png", bytes)),
                      doctest::Contains("not a whole PNG or JPEG"));
}

}  // namespace

}  // namespace dim3viz::test
