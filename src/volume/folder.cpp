#include "volume/folder.h"

#include <algorithm>
#include <cctype>

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// Takes a number without its leading zeros off the front, or else one character.
std::string_view take_token(std::string_view& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  std::string_view token = text.substr(0, std::max<std::size_t>(digits, 1));
  text.remove_prefix(token.size());
  while (token.size() > 1 && token.front() == '0') token.remove_prefix(1);
  return token;
}

int lower(char c) { return std::tolower(static_cast<unsigned char>(c)); }

}  // namespace

bool naturally_before(std::string_view a, std::string_view b) {
  std::string_view rest_a = a, rest_b = b;
  while (!rest_a.empty() && !rest_b.empty()) {
    const std::string_view x = take_token(rest_a), y = take_token(rest_b);
    const bool numbers = std::isdigit(lower(x.front())) != 0 && std::isdigit(lower(y.front())) != 0;
    if (numbers && x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
    if (lower(x.front()) != lower(y.front())) return lower(x.front()) < lower(y.front());
  }
  return rest_a.empty() && rest_b.empty() ? a < b : rest_a.empty();
}

std::vector<fs::path> files_in(const fs::path& folder, Subfolders subfolders, Progress& progress) {
  std::vector<fs::path> files;
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    progress.check();
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden || subfolders == Subfolders::no) entry.disable_recursion_pending();
    if (!hidden && entry->is_regular_file(ignored)) files.push_back(entry->path());
  }
  if (error) {
    throw std::runtime_error("the folder cannot be listed: " + error.message() +
                             ". Check its permissions.");
  }
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    return naturally_before(a.native(), b.native());
  });
  return files;
}

}  // namespace dim3viz
