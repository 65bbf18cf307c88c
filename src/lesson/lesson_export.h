#pragma once

#include "lesson/slide.h"

namespace dim3viz {

/// Whether a picture's name has a place for the page's number: `%d`, or `%02d` and the like.
bool is_numbered(const std::filesystem::path& path);

/// A whole lesson, as one PDF, as one web page or as numbered pictures.
struct LessonExport {
  Lesson lesson;
  FieldValues options;  ///< Over each step's scene.
  Format format = Format::pdf;
  ExportSettings settings;
  std::filesystem::path output;
  bool numbered = false;  ///< `output` has a place for the page's number. Else it is one file.
  OutputFile::IfTaken if_taken = OutputFile::IfTaken::replace;
};

struct ExportedLesson {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notices;
};

/// No file appears until every page has been drawn.
ExportedLesson export_lesson(const LessonExport& job, const Hardware& hardware,
                             BandPainter& painter, Progress& progress);

}  // namespace dim3viz
