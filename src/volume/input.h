#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "launch/dim3.h"

namespace dim3viz {

inline constexpr std::size_t longest_header = std::size_t{16} << 20U;
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Bytes read from start to end: a file's, or what a filter makes of another input's. Errors say
/// what is wrong with the `subject`; the caller puts the name of what was opened in front.
class Input {
 public:
  class Source {
   public:
    virtual ~Source() = default;
    /// Returns how many bytes it gave, which is 0 only at the end.
    virtual std::size_t read(std::span<char> into) = 0;
    /// Passes up to `count` bytes if that is cheaper than reading them, and returns how many.
    virtual std::uint64_t leap(std::uint64_t /*count*/) { return 0; }
    /// If it is known without reading.
    virtual std::optional<std::uint64_t> length() const { return std::nullopt; }
    /// Whether the end came before a checksum that was due.
    virtual bool cut_short() const { return false; }
  };

  /// A file as it is stored. Throws if it is missing, a device or a Git LFS pointer.
  Input(const std::filesystem::path& path, Progress& progress, const std::string& subject = "it");
  Input(std::unique_ptr<Source> source, Progress& progress, std::string subject);

  /// The next bytes, which stay unread: at least `count` (a few hundred at most), unless the end is
  /// nearer.
  std::string_view peek(std::size_t count = 1);
  bool starts_with(std::string_view text) { return peek(text.size()).starts_with(text); }

  /// These return how many bytes there were.
  std::size_t read(std::span<char> into);
  std::uint64_t skip(std::uint64_t count);

  /// The next `count` bytes of a binary header.
  std::string header(std::uint64_t count);

  /// The next line of a text header, without its ending or a byte order mark.
  std::optional<std::string> line();

  /// Throws if there are known to be fewer than `length` bytes in all.
  void expect(std::uint64_t length) const;

  /// Reads on, to make sure that there are `length` bytes in all and that any checksum holds.
  void finish(std::uint64_t length);

  std::uint64_t position() const { return position_; }
  std::optional<std::uint64_t> length() const { return source_->length(); }
  Progress& progress() const { return *progress_; }
  const std::string& subject() const { return subject_; }

 private:
  void count_header(std::uint64_t bytes);

  std::unique_ptr<Source> source_;
  Progress* progress_;
  std::string subject_;
  std::vector<char> buffer_;
  std::string_view unread_;  ///< In `buffer_`.
  std::uint64_t position_ = 0;
  std::uint64_t header_bytes_ = 0;
};

/// `expected` is a count with its unit, such as "448 bytes".
[[noreturn]] void truncated(std::string_view subject, std::string_view expected,
                            std::uint64_t found);

}  // namespace dim3viz
