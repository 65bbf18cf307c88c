#pragma once

#include "app/window/raw_preview.h"
#include "app/window/status.h"

namespace dim3viz {

/// Controls for how a headerless file is laid out, beside a preview.
class RawForm {
 public:
  /// Starts from what the file's name or length suggests.
  void start(const std::filesystem::path& file);

  /// Returns whether Enter was pressed in the notation, which takes the keyboard if `focus` is set.
  bool draw(const std::filesystem::path& file, bool focus);

  /// None if it is known not to suit the file.
  std::optional<RawFormat> format() const;

 private:
  bool draw_controls();
  void draw_slice_control();

  RawPreview::Request request_;
  RawPreview preview_;
  std::string notation_;
  Status typing_;
};

}  // namespace dim3viz
