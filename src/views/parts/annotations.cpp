#include "views/parts/annotations.h"

#include "views/parts/paragraph.h"

namespace dim3viz {

void add_title_and_caption(Page& page, const Annotations& words) {
  const float most = page.remaining().size().x;
  if (!words.title.empty()) {
    Paragraph title(most);
    title.append(words.title, fitted(words.title, {32, Face::bold}, most, 24), page.style().ink);
    const Box box = page.set_aside(page.take_top(title.height()));
    title.add_to(page, box.min);
    page.add_words_place({.kind = WordsPlace::Kind::title, .box = box});
    page.subheadings = true;
  }
  if (!words.caption.empty()) {
    Paragraph caption(most);
    caption.append(words.caption, {18}, page.style().ink);
    const Box box = page.set_aside(page.take_bottom(caption.height() + 8));
    caption.add_to(page, box.min + glm::vec2(0, 8));
    page.add_words_place({.kind = WordsPlace::Kind::caption, .box = box});
  }
}

}  // namespace dim3viz
