// Nothing here changes its size from step to step, so the listing and the arrays hold still.

#include "views/kernel/source_column.h"

#include "views/kernel/listing.h"
#include "views/kernel/variable_chips.h"

namespace dim3viz {

Box add_source_column(Page& page, const Subject& subject, const Instant& instant,
                      const std::vector<OwnTouch>& touches) {
  const KernelListing listing(subject, instant);
  const ThreadVariables variables(subject, instant);
  const bool listed = subject.scene.formulas && !listing.empty();
  const bool aside = listed && !page.narrow();
  Box area = page.remaining();
  const float across = area.size().x, down = area.size().y;
  if (aside) {
    // The three matrices of a product need more room than other arrays.
    const float share = subject.run->records[instant.pass].product ? 0.45F : 0.57F;
    area.max.x =
        area.min.x + std::min({std::max(listing.full_width(), 420.0F), share * across, 630.0F});
    page.take_left(area.size().x + 22);
  }
  float room = (aside ? 0.42F : 0.25F) * down;
  const VariableChips chips(variables, area.size().x - 2 * note_padding.x,
                            room - 2 * (note_pitch + note_padding.y));
  for (Note note : notes_of(subject, instant, touches, area.size().x)) {
    if (note.is_of_thread) {
      note.gap = chips.height();
      if (const std::string where = chips.whereabouts(); !where.empty()) note.lead += ", " + where;
    }
    const float height = note_height(note, room);
    if (height == 0) continue;
    const Box box{{area.min.x, area.max.y - height}, area.max};
    add_note(page, note, box);
    if (note.is_of_thread) chips.add_to(page, box.min + note_padding + glm::vec2(0, note_pitch));
    area.max.y -= height + 6;
    room -= height + 6;
    if (!aside) page.take_bottom(height + 6);
  }
  if (!listed) return {};
  if (!aside) area.max.y = area.min.y + 0.5F * area.size().y;
  const float used = listing.add_to(page, area, variables);
  if (!aside) page.take_top(used + 8);
  return aside ? Box{area.min + glm::vec2(0, used + 12), area.max} : Box{};
}

}  // namespace dim3viz
