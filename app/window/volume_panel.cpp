#include "app/window/volume_panel.h"

#include "app/window/widgets.h"

namespace dim3viz {

void volume_controls(Scene& scene, const Subject& subject, Status& status) {
  double threshold =
      scene.volume.threshold.value_or(subject.volume ? subject.volume->threshold : 0);
  if (real_slider("Threshold", threshold, 0, 1)) scene.volume.threshold = threshold;
  section_widgets(Section::volume, scene, status);
}

}  // namespace dim3viz
