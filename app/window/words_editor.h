#pragma once

#include "app/window/placement.h"
#include "app/window/status.h"
#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz {

/// A callout with no text yet, on the selected element or thread, if there is one.
std::optional<Callout> callout_on_selection(const Scene& scene, const Subject& subject);

/// The title, caption or callout at a point of the figure, or null.
const WordsPlace* words_at(const Figure& figure, glm::vec2 point);

/// A text box that lies on the figure, over the words that it changes.
class WordsEditor {
 public:
  void edit(const Scene& scene, WordsPlace::Kind kind, std::size_t callout = 0);

  /// `near` is a place in the window. Without one, the box is in the figure's middle.
  void add_callout(const Callout& empty, std::optional<glm::vec2> near = std::nullopt);

  /// Marks the words under the mouse, and edits them on a click. The figure is the item just drawn.
  /// Returns whether there are any.
  bool offer(const Scene& scene, const Figure& figure, const Placement& placement);

  void draw(Scene& scene, const Figure& figure, const Placement& placement);
  void close() { place_.reset(); }
  bool is_open() const { return place_.has_value(); }

 private:
  Box box_in(const Figure& figure, const Placement& placement) const;
  void commit(Scene& scene) const;

  std::optional<WordsPlace> place_;  ///< While the box is open.
  std::optional<Callout> added_;
  std::optional<glm::vec2> near_;
  std::string draft_;
  Status problem_;
  bool wants_keyboard_ = false;
  bool fresh_ = true;
};

}  // namespace dim3viz
