#pragma once

#include "figure/figure.h"
#include "views/parts/style.h"

namespace dim3viz {

struct Subject;

/// No text in a figure is smaller than this, so that it can be read from the back row.
inline constexpr float smallest_text = 14;

namespace anchor {
// The point of a text's box that is put in place, as fractions of that box.
inline constexpr glm::vec2 left{0, 0.5}, centre{0.5, 0.5}, right{1, 0.5};
}  // namespace anchor

Text placed(std::string text, glm::vec2 at, glm::vec2 anchor, Font font, Colour colour,
            bool upward = false);

/// Lines no wider than `most`, broken at spaces, and between Chinese or Japanese characters.
std::vector<std::string> wrapped(std::string_view text, Font font, float most);

/// The text, or as much of its start as fits with an ellipsis.
std::string shortened(std::string text, Font font, float most);

/// The smallest of 1, 2, 5, 10, 20, ... that is at least `least`.
std::uint64_t round_step(double least);

/// For a picture that has no camera.
Viewport fixed_viewport(const Box& area);

/// The measures that two figures side by side have in common.
struct Agreement {
  std::map<std::string, double, std::less<>> least;
  bool settled = true;  ///< Or a figure was drawn with a measure that has changed since.
};

/// A figure in the making. Headings and legends take strips from its edges, and the picture gets
/// what is left.
class Page {
 public:
  Page(glm::vec2 size, Theme theme);

  const Style& style() const { return *style_; }
  const Box& remaining() const { return remaining_; }

  /// Half of a page, for one of two figures.
  bool narrow() const { return view_width_ < 700; }

  /// Starts a view, which has only `area` to draw in.
  void confine(const Box& area);

  Box take_top(float height);
  Box take_bottom(float height);
  Box take_left(float width);
  Box take_right(float width);

  /// Marks a strip as words or keys that only go with the picture. See `Figure::asides`.
  Box set_aside(const Box& strip) { return figure_.asides.emplace_back(strip); }

  /// The smaller, or the larger, of this figure's value and its partner's, if that is of the same
  /// view and names the same measure. Both figures are drawn again until they agree.
  double least(std::string_view measure, double mine);
  double most(std::string_view measure, double mine) { return -least(measure, -mine); }

  /// Gives what remains the same top and bottom as the partner's picture has.
  void line_up();

  /// What has been drawn so far.
  const Figure& figure() const { return figure_; }

  void add(Primitive primitive) { add(std::move(primitive), {{0, 0}, figure_.size}); }
  void add(Primitive primitive, const Box& clip) {
    figure_.items.push_back({std::move(primitive), clip});
  }

  void add_link(Link link) { figure_.links.push_back(std::move(link)); }

  void add_words_place(const WordsPlace& place) { figure_.words.push_back(place); }

  /// Claims room for a label, unless it would crowd one that has claimed room already.
  bool reserve(const Box& box);

  /// Adds the text if it lies inside `area` and can `reserve` its room.
  bool add_if_clear(Text text, const Box& area);

  void erase_text_under(const Box& box);

  /// An outline that shows on any colour: ink with a rim of background.
  void add_highlight(const Box& box, float width, const Box& clip);

  Figure finish(const Viewport& viewport) &&;

  std::size_t hidden_callouts = 0;
  bool bare = false;         ///< Headings, statistics and timelines are left out.
  bool subheadings = false;  ///< The views' headings are not the page's main one.

  const Subject* partner = nullptr;  ///< The other one of two figures side by side.
  Agreement* agreement = nullptr;

  // Where callouts find no free space, they ask for a strip of this height, and the figure is drawn
  // again. The legend then leaves it free, under the picture.
  float callout_room_wanted = 0;
  float callout_room = 0;

  // Where the view drew a thread or an element of the data, if it can say. Callouts point there.
  std::function<std::optional<glm::vec2>(const Thread&)> locate_thread;
  std::function<std::optional<glm::vec2>(Size3)> locate_element;
  std::function<std::optional<glm::vec2>(const std::string& array, Size3)> locate_in_array;

 private:
  const Style* style_;
  Figure figure_;
  Box remaining_;
  float view_width_;
  std::vector<Box> taken_;
};

}  // namespace dim3viz
