#pragma once

#include <filesystem>
#include <string>

#include "base/folders.h"

namespace dim3viz {

/// A path as people paste it: perhaps with spaces around it, in quotes, or starting with `~`.
inline std::filesystem::path typed_path(std::string text) {
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.size() >= 2 && text.front() == text.back() &&
      (text.front() == '"' || text.front() == '\'')) {
    text = text.substr(1, text.size() - 2);
  }
  if (!home_folder().empty() && (text == "~" || text.starts_with("~/")))
    text.replace(0, 1, home_folder().string());
  return text;
}

}  // namespace dim3viz
