#include "profile/trace_text.h"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/input_file.h"
#include "base/text.h"

namespace dim3viz::profiled {
namespace {

constexpr unsigned text_block_bytes = 1U << 18U;

/// No gzipped file grows by more than this.
constexpr unsigned greatest_inflation = 1032;

/// PyTorch has written names and paths as they are, with whatever quotes, backslashes and stray
/// bytes they hold. The text from `start` to `end` stands between a string's quotes.
void append_with_escapes(std::string_view line, std::size_t start, std::size_t end,
                         std::string& text) {
  const std::string_view inside = line.substr(start, end - start);
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(inside, is_plain) ||
      nlohmann::json::accept(line.substr(start - 1, inside.size() + 2))) {
    text += line;
    return;
  }
  text += line.substr(0, start - 1);
  text += nlohmann::json(inside).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text += line.substr(end + 1);
}

/// Only lines that are laid out as PyTorch's own are changed. A file that another tool has written
/// again is valid, and has other lines.
void append_mended(std::string_view line, std::string& text) {
  constexpr std::string_view event = R"("ph": "X", "cat": ")", name = R"(", "name": ")",
                             path = R"("traceName": ")", rate = R"json((GB/s)": )json";
  constexpr auto nowhere = std::string_view::npos;
  const std::string_view rest = trimmed(line);
  if (rest.starts_with(event) && line.find(R"("ts": )") == nowhere) {
    const std::size_t start = line.find(name), end = line.rfind(R"(", "pid": )");
    if (start != nowhere && end != nowhere && start + name.size() <= end)
      return append_with_escapes(line, start + name.size(), end, text);
  }
  if (rest.starts_with(path) && std::ranges::count(rest, '"') == 4)
    return append_with_escapes(line, line.find(path) + path.size(), line.rfind('"'), text);
  // The bandwidth of a copy that took no time.
  for (const std::string_view word : {"inf", "nan", "-nan"}) {
    if (rest.ends_with(word) && rest.substr(0, rest.size() - word.size()).ends_with(rate)) {
      text += line.substr(0, line.rfind(word));
      text += "0\n";
      return;
    }
  }
  text += line;
}

}  // namespace

TraceText::TraceText(const std::filesystem::path& path)
    : file_(gzdopen(dup(fileno(open_input(path).get())), "rb"), gzclose), size_(file_size(path)) {
  if (!file_) throw std::bad_alloc();
}

std::size_t TraceText::read_block(std::string& into) {
  if (error_ == Z_OK) {
    const std::size_t before = into.size();
    into.resize(before + text_block_bytes);
    const int count = gzread(file_.get(), &into[before], text_block_bytes);
    into.resize(before + static_cast<std::size_t>(std::max(count, 0)));
    gzerror(file_.get(), &error_);
    if (count > 0 || error_ == Z_OK) return into.size() - before;
  }
  throw std::invalid_argument(
      fmt::format("the trace {}. Copy or download it again, or profile the program again.",
                  error_ == Z_BUF_ERROR ? "is cut short"
                  : error_ == Z_ERRNO   ? "cannot be read from its disk"
                                        : "is damaged (it cannot be unzipped)"));
}

void TraceText::require_at_most(unsigned gibibytes, Progress& progress) {
  const std::uintmax_t most = std::uintmax_t{gibibytes} << 30U;
  std::uintmax_t length = size_;
  if (size_ <= most && size_ > most / greatest_inflation && gzdirect(file_.get()) == 0) {
    length = 0;
    for (; length <= most && read_block(piece_) > 0; piece_.clear()) {
      progress.check();
      length += piece_.size();
    }
    gzrewind(file_.get());
  }
  if (length <= most) return;
  throw std::invalid_argument(
      fmt::format("the trace has over {} GiB of text. Profile fewer steps, and leave out "
                  "with_stack=True.",
                  gibibytes));
}

std::string_view TraceText::next() {
  piece_.clear();
  while (piece_.empty()) {
    const bool ended = read_block(unfinished_) == 0;
    std::string_view rest = unfinished_;
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1))
      append_mended(rest.substr(0, end + 1), piece_);
    // A whole trace may be one line.
    if (ended || rest.size() >= text_block_bytes) piece_ += std::exchange(rest, {});
    unfinished_.erase(0, unfinished_.size() - rest.size());
    if (ended) break;
  }
  return piece_;
}

double TraceText::fraction() const {
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_ + 1);
}

}  // namespace dim3viz::profiled
