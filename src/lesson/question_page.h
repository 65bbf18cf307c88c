#pragma once

#include "lesson/lesson.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Fills the page with a question and its code, as large as they fit.
void add_question(Page& page, const std::string& lesson_title, const Question& question);

}  // namespace dim3viz
