#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// One 2D image: a whole file, or a frame of a multi-frame file. Vectors are in DICOM's world.
struct DicomImage {
  std::uint32_t index = 0;  ///< In its file.
  std::optional<glm::dvec3> position;
  std::optional<glm::dmat2x3> orientation;  ///< Along a row, and down a column.
  glm::dvec3 spacing{1};                    ///< z is only what the file claims.
  double slope = 1, intercept = 0;
  double time = 0;  ///< Orders the images at one position.
};

struct DicomHeader {
  std::string series, description, instance;
  double number = 0;
  Size3 size{1};
  std::optional<VoxelType> type;   ///< None for colour.
  std::vector<DicomImage> images;  ///< None in a report or a directory.
};

/// Reads no pixels. `subject` is what messages call the file.
DicomHeader read_dicom_header(const std::filesystem::path& path, const std::string& subject);

/// The images of a file, decoded one at a time by DCMTK.
class DicomPixels {
 public:
  DicomPixels(const std::filesystem::path& path, std::string subject, Progress& progress);
  ~DicomPixels();

  /// As stored, without the unused bits. Images must be asked for in rising order.
  void read(std::uint32_t index, std::span<std::byte> into);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace dim3viz
