#pragma once

// The text of a trace's file, a piece at a time.

#include <filesystem>
#include <memory>
#include <string>

#include "base/progress.h"

struct gzFile_s;

namespace dim3viz::profiled {

/// A file that may be gzipped. Errors are std::invalid_argument, and leave naming it to the caller.
class TraceText {
 public:
  explicit TraceText(const std::filesystem::path& path);

  /// Refuses a text of more than this many gibibytes, in much less time than parsing would take.
  void require_at_most(unsigned gibibytes, Progress& progress);

  /// The next piece, which is empty only at the end, and valid until the next call. Lines that
  /// PyTorch is known to write as invalid JSON have been mended.
  std::string_view next();

  /// How much of the file has been read, from 0 to 1.
  double fraction() const;

 private:
  /// Appends up to one block of the text, and returns its size.
  std::size_t read_block(std::string& into);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uintmax_t size_ = 0;
  int error_ = 0;           ///< zlib's. It is thrown once the text before it has been given.
  std::string unfinished_;  ///< The start of a line that the next block continues.
  std::string piece_;
};

}  // namespace dim3viz::profiled
