#pragma once

// A running program's account of itself. Each entry reaches the file before its call returns, so a
// crash loses nothing that came before it.

#include <filesystem>
#include <functional>

#include "recording/command.h"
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

  /// These two reach the file with the next entry of another kind, or with `flush`.
  void set(const recorded::Counts& counts);
  void add(const timed::Command& command);
  void flush();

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
/// does not exist has none. Its commands go to `take`, in their order.
void read_journal(const std::filesystem::path& file, Recording& recording,
                  const std::function<void(const timed::Command&)>& take = {});

}  // namespace dim3viz
