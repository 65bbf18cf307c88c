#include "volume/foreign.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.h"

namespace dim3viz {
namespace {

struct Foreign {
  std::string_view what, fix;
  std::vector<std::string_view> signatures, extensions;
};

const std::vector<Foreign>& foreign_kinds() {
  static const std::vector<Foreign> kinds{
      {"a mesh (a surface or its cells)",
       "Open the scan that it was made from, or voxelise it",
       {"ply\n", "ply\r", "solid ", "glTF", "OFF\n", "OFF\r", "Kaydara FBX", "$MeshFormat"},
       {".stl", ".obj", ".ply", ".off", ".gltf", ".glb", ".fbx", ".dae", ".3ds", ".3mf", ".vtp",
        ".vtu", ".msh", ".gii", ".mz3", ".usdz"}},
      {"VTK's XML format",
       "Save it as legacy .vtk or as .mha",
       {"<VTKFile"},
       {".vti", ".vtr", ".vts"}},
      {"a zip archive (as .npz is)", "Unpack it, and open what is inside", {"PK\x03\x04"}, {}},
      {"an archive",
       "Unpack it, and open what is inside",
       {"\xfd"
        "7zXZ",
        "7z\xbc\xaf", "\x28\xb5\x2f\xfd", "Rar!\x1a"},
       {".tar", ".tgz", ".bz2"}},
      {"an HDF5 file", "Save one of its arrays as .npy", {"\x89HDF"}, {}},
      {"a picture",
       "Save a stack of pictures as TIFF",
       {"\x89PNG", "GIF87a", "GIF89a"},
       {".jpg", ".jpeg", ".bmp"}},
  };
  return kinds;
}

}  // namespace

void refuse_foreign(std::string_view start, std::string_view extension) {
  if (const std::string text = folded(start.substr(0, 64));
      text.starts_with("<!doctype html") || text.starts_with("<html")) {
    throw std::runtime_error(
        "it is a web page, not a volume. Download the raw file that it shows.");
  }
  for (const Foreign& kind : foreign_kinds()) {
    const auto begins = [&](std::string_view signature) { return start.starts_with(signature); };
    if (std::ranges::any_of(kind.signatures, begins) ||
        std::ranges::count(kind.extensions, extension) > 0) {
      throw std::runtime_error(
          fmt::format("it is {}, not a volume that dim3viz reads. {}.", kind.what, kind.fix));
    }
  }
}

}  // namespace dim3viz
