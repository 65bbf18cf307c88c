#include "scene/tool_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/input_file.h"
#include "base/pattern.h"
#include "base/text.h"
#include "scene/assert_message.h"

namespace dim3viz {
namespace {

/// Without a terminal's colours, a BOM or no-break spaces. Dropping the zero bytes also reads the
/// UTF-16 that PowerShell's `>` writes, since all that matters in a log is ASCII.
std::string plain_log(std::string_view text) {
  constexpr std::pair<std::string_view, char> odd[] = {{"\xc2\xa0", ' '},     {"\xe2\x80\xaf", ' '},
                                                       {"\xef\xbb\xbf", ' '}, {"\xff\xfe", ' '},
                                                       {"\xfe\xff", ' '},     {"\r", '\n'}};
  std::string plain;
  while (!text.empty()) {
    const auto* found =
        std::ranges::find_if(odd, [&](const auto& each) { return text.starts_with(each.first); });
    std::size_t length = 1;
    if (found != std::end(odd)) {
      plain += found->second;
      length = found->first.size();
    } else if (text.starts_with("\x1b[")) {
      length = std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1) + 1;
    } else if (text[0] != '\0') {
      plain += text[0];
    }
    text.remove_prefix(length);
  }
  return plain;
}

/// A failed assert ends its launch, so all the messages are of one function.
std::vector<LogEntry> assert_entries(std::string_view text) {
  static const Pattern start(R"(([^\s/\\]+:\d+): (.+?): block:)");
  LogEntry common{.what = "An assert failed"};
  for (const std::string_view line : log_lines(text)) {
    if (line.find(": block:") == std::string_view::npos) continue;
    if (const auto match = start.first_in(std::string(line.substr(0, 600)))) {
      common.place = (*match)[1];
      common.function = (*match)[2].substr(0, (*match)[2].find(" [with"));
    }
    break;
  }
  std::vector<LogEntry> entries;
  for (const Thread& thread : asserted_threads(text)) entries.emplace_back(common).thread = thread;
  return entries;
}

}  // namespace

std::vector<std::string_view> log_lines(std::string_view text) {
  std::vector<std::string_view> lines = lines_of(text);
  std::ranges::transform(lines, lines.begin(), trimmed);
  std::erase(lines, "");
  return lines;
}

ToolLog read_log(std::string_view text) {
  using enum ToolLog::Tool;
  const std::string plain = plain_log(text);
  if (auto entries = sanitizer_entries(plain); !entries.empty())
    return {sanitizer, std::move(entries)};
  if (auto entries = assert_entries(plain); !entries.empty())
    return {device_assert, std::move(entries)};
  if (auto entries = profiler_entries(plain); !entries.empty())
    return {profiler, std::move(entries)};
  const auto has = [&](const char* mark) { return plain.find(mark) != std::string::npos; };
  if (has("COMPUTE-SANITIZER") || has("CUDA-MEMCHECK") || has("========= ERROR SUMMARY"))
    return {sanitizer};
  return {has("==PROF==") ? profiler : none};
}

bool is_log(std::string_view text) { return read_log(text).tool != ToolLog::Tool::none; }

bool is_log_file(const std::filesystem::path& path) {
  constexpr std::array extensions{".txt", ".log", ".out", ".err", ".csv"};
  // These may quote a log.
  constexpr std::array others{".cu",  ".cuh", ".cpp", ".cc",  ".c",    ".h",      ".hpp",
                              ".ptx", ".png", ".svg", ".pdf", ".html", ".lesson", ".json"};
  const std::string extension = folded(path.extension().string());
  if (std::ranges::count(extensions, extension) > 0) return true;
  std::error_code ignored;
  if (std::ranges::count(others, extension) > 0 || !is_regular_file(path, ignored)) return false;
  std::string head(16384, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return is_log(head);
}

std::string read_log_file(const std::filesystem::path& path) try {
  return read_text(path, 64, "log");
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
}

}  // namespace dim3viz
