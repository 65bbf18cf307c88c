#pragma once

// Writers for the formats that keep a volume as 2D images.

#include <string>
#include <vector>

namespace dim3viz::test {

struct TiffOptions {
  std::string mode = "w";
  std::string description;
  int compression = 1;
  bool tiled = false;
  bool planar = false;
  bool thumbnails = false;
  int width = 4, height = 3, bits = 16, samples = 1;
};

/// Returns the path. Pixels of 16 bits are signed.
std::string write_tiff(const std::string& path, const std::vector<std::string>& pages,
                       const TiffOptions& options = {});

struct DicomOptions {
  std::string syntax = "1.2.840.10008.1.2.1";
  bool preamble = true;
  /// By DCMTK's path notation. They replace those of a 4 x 3 int16 axial image.
  std::vector<std::string> attributes;
};

/// Returns the path.
std::string write_dicom(const std::string& path, const std::string& pixels,
                        const DicomOptions& options);

}  // namespace dim3viz::test
