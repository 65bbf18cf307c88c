#pragma once

// Where lessons come from, and where they go. Errors name the lesson, the cause and the fix.

#include "lesson/lesson.h"

namespace dim3viz {

/// In the order of a course.
std::vector<std::string> builtin_lesson_names();

/// The files in the user's own folder of lessons, by name.
std::vector<std::filesystem::path> own_lesson_files();

/// By its name: `.lesson` or `.lesson.json`.
bool is_lesson_file(const std::filesystem::path& path);

/// Such a file, or a web page that carries a lesson.
bool holds_lesson(const std::filesystem::path& path);

/// What its scenes name is marked as foreign. A web page's lesson has no file of its own.
Lesson read_lesson(const std::filesystem::path& path);

/// A built-in lesson; else one of the user's own, or a file.
Lesson find_lesson(const std::string& name);

/// Replaces the file.
void write_lesson(const Lesson& lesson, const std::filesystem::path& path);

/// To its file or, if it has none, among the user's own. A file that has changed since it was read
/// stays as it is, and the lesson gets a new one beside it. Updates the name, file and digest.
void store_lesson(Lesson& lesson);

/// Writes a new file among the user's own, named after the title, and returns its path.
std::filesystem::path keep_lesson(Lesson lesson);

}  // namespace dim3viz
