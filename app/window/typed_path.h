#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace dim3viz {

/// A path as people paste it: perhaps with spaces around it, in quotes, or starting with `~`.
inline std::filesystem::path typed_path(std::string text) {
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.size() >= 2 && text.front() == text.back() &&
      (text.front() == '"' || text.front() == '\'')) {
    text = text.substr(1, text.size() - 2);
  }
  if (const char* home = std::getenv("HOME");
      home != nullptr && (text == "~" || text.starts_with("~/")))
    text.replace(0, 1, home);
  return text;
}

}  // namespace dim3viz
