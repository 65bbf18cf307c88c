#include "tests/support/legibility.h"

#include "views/parts/page.h"

namespace dim3viz::test {

std::string first_fault(const Figure& figure) {
  std::vector<std::pair<Box, const Text*>> seen;
  for (const Figure::Item& item : figure.items) {
    const auto* text = std::get_if<Text>(&item.primitive);
    if (text == nullptr) continue;
    const Box box = text->box();
    if (text->font.size < smallest_text) return "tiny: " + text->text;
    if (!item.clip.contains(box)) return "clipped: " + text->text;
    for (const auto& [other_box, other] : seen) {
      if (other_box.overlaps(box)) return "overlap: " + text->text + " and " + other->text;
    }
    seen.emplace_back(box, text);
  }
  return "";
}

}  // namespace dim3viz::test
