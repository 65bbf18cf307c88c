// What follows from the user's change to a scene, beyond the change itself.

#include "scene/another_file.h"
#include "subject/code.h"
#include "subject/following.h"
#include "workspace/workspace.h"

namespace dim3viz {

void Workspace::take_along() {
  const Scene& shown = subject_.scene;
  if (scene_.view == shown.view) {
    if (scene_.words == shown.words && shows_another_file(shown, scene_)) forget_words(scene_);
    return;
  }
  // In the kernel's own view, a size of data would replace the sizes that its file gives.
  if (lent_data_ && scene_.data == lent_data_) scene_.data.reset();
  lent_data_.reset();
  if (!kernel_data_ || !takes_kernel_data(scene_)) return;
  scene_.data = lent_data_ = kernel_data_;
}

void Workspace::follow_new_code() {
  const Scene& shown = subject_.scene;
  if (whole_ || !subject_.code || subject_.code->replay || scene_.kernel.own_launch ||
      scene_.launch != shown.launch || scene_.program != shown.program ||
      !is_same_source(scene_.kernel.source, shown.kernel.source))
    return;
  const auto found =
      std::ranges::find(stock_, Need(code_question(scene_)), &Stock::value_type::first);
  if (found == stock_.end()) return;
  const auto& code = std::get<std::shared_ptr<const LoadedCode>>(found->second);
  const bool same_name = scene_.kernel.call.name == shown.kernel.call.name;
  if (code == subject_.code && same_name) return;
  if (same_name && scene_.kernel.source.edits != shown.kernel.source.edits)
    forget_what_is_gone(scene_.kernel.call, *code);
  follow_code(scene_, subject_, *code);
}

}  // namespace dim3viz
