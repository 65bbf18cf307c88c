#include "lesson/library.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <ranges>

#include "assets/lessons.h"
#include "base/folders.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "base/text.h"
#include "export/format.h"
#include "export/html_file.h"
#include "lesson/lesson_json.h"
#include "scene/permission.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_mebibytes = 32;

fs::path own_folder() { return data_folder() / "lessons"; }

std::string name_of(const fs::path& file) {
  return (is_lesson_file(file.stem()) ? file.stem() : file).stem().string();
}

/// "Week 3: Warps" becomes "week-3-warps".
std::string file_name_for(const std::string& title) {
  std::string name;
  for (const unsigned char c : folded(title)) {
    if (c >= 128 || std::isalnum(c) != 0) {
      name += static_cast<char>(c);
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return (name.empty() ? "untitled" : name) + ".lesson";
}

std::size_t digest_of(const std::string& text) { return std::hash<std::string>()(text); }

/// A file that has been deleted holds nothing to lose.
bool changed_on_disk(const Lesson& lesson) {
  if (std::error_code ignored; !exists(lesson.file, ignored)) return false;
  try {
    return digest_of(read_text(lesson.file, most_mebibytes, "lesson")) != lesson.digest;
  } catch (const std::invalid_argument&) {
    return true;
  }
}

/// Returns the digest, once the draft is on the disk.
std::size_t draft_lesson(const Lesson& lesson, OutputFile& file) {
  const std::string text = lesson_to_json(lesson, file.folder());
  if (text.size() > most_mebibytes << 20U) {
    throw std::invalid_argument(fmt::format(
        "With its kernels' sources, the lesson would pass {} MiB. Split it, or remove some steps.",
        most_mebibytes));
  }
  file.write(text);
  file.finished_draft();
  return digest_of(text);
}

void save_as_new(Lesson& lesson, const fs::path& path) {
  OutputFile file(path, OutputFile::IfTaken::number);
  const std::size_t digest = draft_lesson(lesson, file);
  lesson.file = file.commit();
  lesson.name = name_of(lesson.file);
  lesson.digest = digest;
}

}  // namespace

std::vector<std::string> builtin_lesson_names() {
  const auto names = embedded::lessons() | std::views::transform(&embedded::LessonFile::name);
  return {names.begin(), names.end()};
}

std::vector<fs::path> own_lesson_files() {
  std::vector<fs::path> files;
  try {
    for (const auto& entry : fs::directory_iterator(own_folder())) {
      if (is_lesson_file(entry.path())) files.push_back(entry.path());
    }
  } catch (const std::runtime_error&) {
    return files;  // There is no such folder until the first one is saved.
  }
  std::ranges::sort(files);
  return files;
}

bool is_lesson_file(const fs::path& path) {
  const std::string name = folded(path.string());
  return name.ends_with(".lesson") || name.ends_with(".lesson.json");
}

bool holds_lesson(const fs::path& path) {
  return is_lesson_file(path) || enclosed_in(path) == Enclosed::lesson;
}

Lesson read_lesson(const fs::path& path) try {
  const bool in_page = format_of(path) == Format::html;
  const std::string text =
      in_page ? read_enclosed(path, Enclosed::lesson) : read_text(path, most_mebibytes, "lesson");
  const fs::path folder = canonical(path).parent_path();
  Lesson lesson = lesson_from_json(text, folder);
  for (Step& step : lesson.steps) mark_as_foreign(step.scene, folder);
  lesson.digest = digest_of(text);
  lesson.name = name_of(path);
  if (!in_page) lesson.file = absolute(path);
  if (lesson.title.empty()) lesson.title = lesson.name.substr(0, Lesson::most_title);
  return lesson;
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
}

Lesson find_lesson(const std::string& name) {
  for (const embedded::LessonFile& file : embedded::lessons()) {
    if (file.name != folded(name)) continue;
    Lesson lesson = lesson_from_json(file.text, {});
    lesson.name = file.name;
    return lesson;
  }
  if (std::error_code ignored; is_lesson_file(name) || fs::is_regular_file(name, ignored))
    return read_lesson(name);
  std::vector<std::string> names = builtin_lesson_names();
  for (const fs::path& file : own_lesson_files()) {
    names.push_back(name_of(file));
    if (folded(names.back()) == folded(name)) return read_lesson(file);
  }
  throw std::invalid_argument(fmt::format("\"{:.60}\" is not a lesson. Name a file, or one of {}.",
                                          name, fmt::join(names, ", ")));
}

void write_lesson(const Lesson& lesson, const fs::path& path) {
  OutputFile file(path);
  draft_lesson(lesson, file);
  file.commit();
}

void store_lesson(Lesson& lesson) {
  if (lesson.file.empty()) {
    create_directories(own_folder());
    return save_as_new(lesson, own_folder() / file_name_for(lesson.title));
  }
  OutputFile file(lesson.file);
  const std::size_t digest = draft_lesson(lesson, file);
  // As late as can be, since drafting takes time.
  if (changed_on_disk(lesson))
    return save_as_new(lesson, lesson.file.parent_path() / (name_of(lesson.file) + "-mine.lesson"));
  file.commit();
  lesson.digest = digest;
}

fs::path keep_lesson(Lesson lesson) {
  lesson.file.clear();
  store_lesson(lesson);
  return lesson.file;
}

}  // namespace dim3viz
