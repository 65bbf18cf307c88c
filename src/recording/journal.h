#pragma once

// A running program's account of itself. Each entry reaches the file at once, so a crash loses
// nothing that came before it.

#include <filesystem>

#include "recording/recording.h"

namespace dim3viz {

class Journal {
 public:
  /// Throws std::runtime_error.
  explicit Journal(const std::filesystem::path& file);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Modules and events are numbered in the order that they are added.
  void add(const recorded::Module& module);
  void add(const recorded::Event& event);

  /// These add the entry if the number is the next one, and otherwise replace it.
  void set(unsigned number, const recorded::Buffer& buffer);
  void set(unsigned number, const recorded::Remark& remark);

  void set(const recorded::Counts& counts);

  /// The program needs something that dim3viz lacks, and is about to be ended.
  void refuse(const std::string& reason);

  /// Keeps these regions as they were at `memory`'s checkpoint. Once the recording has reached its
  /// bound it gives nothing, unless the launch is `essential`.
  std::optional<recorded::Snapshot> snapshot(const sim::Memory& memory,
                                             const std::vector<unsigned>& regions, bool essential);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Adds a journal's entries to `recording`. An unfinished last entry is left out, and a file that
/// does not exist has none.
void read_journal(const std::filesystem::path& file, Recording& recording);

}  // namespace dim3viz
