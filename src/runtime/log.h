#pragma once

#include <set>

#include "recording/journal.h"
#include "runtime/call.h"

namespace dim3viz::runtime {

/// Writes events and findings to the journal. A finding belongs to the next event.
class Log {
 public:
  explicit Log(const std::filesystem::path& file) : journal(file) {}

  /// A finding that differs from an earlier one in neither its code, its line nor `detail` is only
  /// counted. Returns whether it is new.
  bool report(Finding finding, const std::string& detail = "");

  /// For one that is about an earlier event, or about none.
  void report_late(Finding finding, std::optional<unsigned> event);

  /// Whether there is a new finding that waits for its event.
  bool has_new_finding() const { return !waiting_.empty(); }

  /// Whether it keeps ordinary events, or only counts them.
  bool is_listing() const { return events_ < recorded::most_events; }

  /// Gives its number, if it is kept.
  std::optional<unsigned> add(const recorded::Event& event, bool essential = false);

  /// Writes what is left: the findings that have no event, and the counts.
  void flush();

  Journal journal;

 private:
  void write_waiting(std::optional<unsigned> event);

  std::vector<recorded::Remark> remarks_;
  std::map<std::tuple<Code, std::string, unsigned, std::string>, unsigned> known_;
  std::set<unsigned> waiting_, recounted_;
  unsigned events_ = 0;
  recorded::Counts counts_;
};

/// With no reads or writes yet.
recorded::Event event_at(recorded::Event::Kind kind, const Site& site, unsigned stream = 0);

Finding::Related related(const recorded::Place& place, std::string what);

/// "saxpy.cu:12"
std::string short_name(const recorded::Place& place);

/// "line 12", or "util.cu:12" if that is not the file of `from`.
std::string name_of(const recorded::Place& place, const recorded::Place& from);

}  // namespace dim3viz::runtime
