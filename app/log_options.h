#pragma once

#include "scene/scene.h"

namespace dim3viz {

/// Another tool's log, as the command line gives it.
struct LogOptions {
  std::optional<std::string> text;
  std::string origin;             ///< Its file's name, or `--select`.
  std::optional<unsigned> entry;  ///< From 1.

  /// Takes the log out of the command's files or out of `--select`, if one of them gives it.
  void take(std::vector<std::string>& files, FieldValues& values);

  /// Applies it after the `stated` options, and tells the user on the terminal.
  void apply(Scene& scene, const FieldValues& stated) const;
};

}  // namespace dim3viz
