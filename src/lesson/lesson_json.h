#pragma once

// The lesson format, which docs/lessons.md describes. Paths in it are relative to `folder`.

#include "lesson/lesson.h"

namespace dim3viz {

/// Raise this when a key changes its meaning or a key is added, and keep reading the older ones.
inline constexpr int lesson_version = 2;

std::string lesson_to_json(const Lesson& lesson, const std::filesystem::path& folder);

/// Throws std::invalid_argument, with the step, the cause and the fix.
Lesson lesson_from_json(std::string_view text, const std::filesystem::path& folder);

}  // namespace dim3viz
