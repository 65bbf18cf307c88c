#pragma once

// The part of a scene that is about a whole program.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace dim3viz {

/// Where the account of a program's run comes from: one of its first three members, or none.
struct ProgramSource {
  std::vector<std::string> files;  ///< Its source. No scene can make it run.
  std::filesystem::path recording;
  std::string example;  ///< One whose recording is built in.

  std::vector<std::string> arguments;  ///< For the program that `files` make.
  /// Where the scene that names these lies. Empty if the user has named them, or allowed them.
  std::filesystem::path scene_folder;

  bool empty() const { return files.empty() && recording.empty() && example.empty(); }
  bool operator==(const ProgramSource&) const = default;
};

/// In microseconds from the start of a run.
struct TimeRange {
  double from = 0, to = 0;

  double length() const { return to - from; }
  bool operator==(const TimeRange&) const = default;
};

struct ProgramSettings {
  /// What the scene has yet to take from the recording, since nothing else has stated it.
  struct Open {
    bool grid = false, block = false, shared = false, gpu = false;

    bool operator==(const Open&) const = default;
  };

  ProgramSource source;
  /// How many events have happened, in the program view. If empty, `Scene::time` tells.
  std::optional<unsigned> step;
  /// The one that the views of a kernel replay, counted from 1. With 0, they take the first.
  unsigned launch = 0;
  Open open;
  /// What the timeline view has in sight. If empty, the view chooses.
  std::optional<TimeRange> range;
  std::string span;  ///< The one that is selected there, by its number or its name.

  bool operator==(const ProgramSettings&) const = default;
};

}  // namespace dim3viz
