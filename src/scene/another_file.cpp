#include "scene/another_file.h"

namespace dim3viz {

bool is_same_source(const CompileOptions& a, const CompileOptions& b) {
  return a.file == b.file && (!a.file.empty() || a.example == b.example);
}

bool shows_another_file(const Scene& shown, const Scene& next) {
  const ProgramSource &was = shown.program.source, &now = next.program.source;
  return !is_same_source(shown.kernel.source, next.kernel.source) || was.files != now.files ||
         was.recording != now.recording || was.example != now.example ||
         shown.source.file != next.source.file || shown.source.builtin != next.source.builtin ||
         shown.picture != next.picture;
}

void forget_words(Scene& scene) {
  scene.words = {};
  scene.sliders.clear();
}

}  // namespace dim3viz
