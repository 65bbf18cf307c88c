// The reports of Compute Sanitizer's four tools, and of cuda-memcheck before it.

#include "base/pattern.h"
#include "base/text.h"
#include "launch/notation.h"
#include "scene/tool_log.h"

namespace dim3viz {
namespace {

/// Reads `k(int *)+0x70 in a.cu:4`, or the older `0x70 in /path/a.cu:4:k(int *)`.
void take_location(LogEntry& entry, std::string_view text) {
  static const Pattern older(R"(^(.*?:\d+):(?!:))");
  constexpr auto none = std::string_view::npos;
  std::string_view place;
  if (const auto offset = text.rfind("+0x"); offset != none) {
    if (const auto in = text.find(" in ", offset); in != none) place = text.substr(in + 4);
    text = text.substr(0, offset);
  } else {
    if (const auto in = text.find(" in "); in != none && text.starts_with("0x"))
      text.remove_prefix(in + 4);
    if (const auto match = older.first_in(std::string(text.substr(0, 400)))) {
      place = text.substr(0, match->end - 1);
      text.remove_prefix(match->end);
    } else if (const auto in = text.rfind(" in "); in != none) {
      place = text.substr(in + 4);
      text = text.substr(0, in);
    }
    if (const auto repeat = text.find(") ("); repeat != none) text = text.substr(0, repeat + 1);
    text = text.substr(0, text.find(" [0x"));
  }
  entry.function = trimmed(text);
  entry.place = trimmed(place.substr(place.find_last_of("/\\") + 1));
}

class SanitizerReader {
 public:
  std::vector<LogEntry> read(std::string_view text) && {
    // The mark starts each line, so it parts them even where a text box has dropped their ends.
    constexpr std::string_view mark = "=========";
    for (std::string_view line : log_lines(text)) {
      for (auto at = line.find(mark); at != std::string_view::npos; at = line.find(mark)) {
        take(trimmed(line.substr(0, at)));
        line.remove_prefix(at + mark.size());
        marked_ = true;
      }
      take(trimmed(line));
      marked_ = false;
    }
    return std::move(entries_);
  }

 private:
  void take(std::string_view line) {
    if (line.empty() || take_thread(line) || take_hazard(line) || take_race(line)) return;
    if (line.starts_with("at ")) {
      take_location(next_, line.substr(3));
      in_report_ = false;
    } else if (line.starts_with("Device Frame:")) {
      // The last frame is the kernel's, and the place stays that of the fault.
      LogEntry frame;
      take_location(frame, trimmed(line.substr(13)));
      if (in_report_) entries_.back().function = frame.function;
    } else if (marked_) {
      next_ = {.what = std::string(line.substr(0, 120))};
    }
  }

  bool take_thread(std::string_view line) {
    static const Pattern form(R"(^by\s+thread\s*(\([\d,\s]+\))\s*in\s+block\s*(\([\d,\s]+\)))");
    const auto match = match_from(line, "by thread", form);
    if (!match) return false;
    next_.thread = Thread{.block = parse_index((*match)[2]), .thread = parse_index((*match)[1])};
    entries_.push_back(std::exchange(next_, {}));
    in_report_ = true;
    return true;
  }

  /// Its first line names the block, and the next two the threads.
  bool take_hazard(std::string_view line) {
    static const Pattern head(R"(^hazard detected at .*? in block\s*(\([\d,\s]+\)))");
    static const Pattern access(R"(^Thread\s*(\([\d,\s]+\))[^:]*? at )");
    if (const auto match = match_from(line, "hazard detected at", head)) {
      const auto end = line.find(" detected at");
      const auto start = end < 10 ? 0 : end - 10;  // "RAW hazard"
      next_ = {.what = std::string(line.substr(start, end - start)) + " in shared memory"};
      hazard_block_ = parse_index((*match)[1]);
      return true;
    }
    const auto match = hazard_block_ ? match_from(line, "Thread", access) : std::nullopt;
    if (!match) return false;
    if (next_.what.empty() && !entries_.empty()) {
      entries_.back().rival = parse_index((*match)[1]);
      hazard_block_.reset();
      return true;
    }
    take_location(next_, line.substr(line.find("Thread") + match->end));
    next_.thread = Thread{.block = *hazard_block_, .thread = parse_index((*match)[1])};
    entries_.push_back(std::exchange(next_, {}));
    in_report_ = false;
    return true;
  }

  /// Racecheck's usual report names lines, and no thread.
  bool take_race(std::string_view line) {
    constexpr std::string_view before_location = " access at ";
    const auto at = line.find(before_location);
    if (at == std::string_view::npos || line.find("Race reported between") > at) return false;
    const std::string_view location = line.substr(at + before_location.size());
    take_location(entries_.emplace_back(LogEntry{.what = "A race in shared memory"}),
                  location.substr(0, location.find(" and ")));
    in_report_ = false;
    return true;
  }

  /// A pattern is slow, so it is shown only a little of a line that has the words.
  static std::optional<Match> match_from(std::string_view line, std::string_view words,
                                         const Pattern& pattern) {
    const auto at = line.find(words);
    if (at == std::string_view::npos) return std::nullopt;
    return pattern.first_in(std::string(line.substr(at, 160)));
  }

  std::vector<LogEntry> entries_;
  LogEntry next_;
  std::optional<Dim3> hazard_block_;
  bool marked_ = false;     ///< The line is the tool's, and not the program's own.
  bool in_report_ = false;  ///< A device frame belongs to the last entry.
};

}  // namespace

std::vector<LogEntry> sanitizer_entries(std::string_view text) {
  return SanitizerReader().read(text);
}

}  // namespace dim3viz
