#pragma once

#include "app/window/file_chooser.h"
#include "subject/subject.h"

namespace dim3viz {

/// Which of the file's kernels.
void kernel_choice(Scene& scene, const Subject& subject);

/// The section with its template arguments and macros, and a control for each argument.
void source_controls(Scene& scene, const Subject& subject, Status& status, FileChooser& files);

/// The section with how it is compiled, and what runs after it.
void compile_controls(Scene& scene, const Subject& subject, Status& status, FileChooser& files);

/// The section with the kernel that this one's outputs should match.
void comparison_controls(Scene& scene, const Subject& subject, Status& status, FileChooser& files);

/// What the kernel view draws of the run.
void trace_controls(Scene& scene, const Subject& subject, Status& status);

}  // namespace dim3viz
