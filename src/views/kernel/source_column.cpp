#include "views/kernel/source_column.h"

#include "views/kernel/listing.h"

namespace dim3viz {

Box add_source_column(Page& page, const Subject& subject, const Instant& instant,
                      const std::vector<OwnTouch>& touches) {
  const KernelRun& run = *subject.run;
  const Listing listing(*subject.code, run.passes[instant.pass], run.records[instant.pass]);
  const Moment* moment = instant.moment(run);
  const unsigned current = moment != nullptr ? moment->line : 0;
  const bool listed = subject.scene.formulas && !listing.empty();
  Box area = page.remaining();
  const float across = area.size().x, down = area.size().y;
  if (listed && !page.narrow()) {
    area.max.x =
        area.min.x + std::min({std::max(listing.full_width(), 420.0F), 0.57F * across, 630.0F});
    page.take_left(area.size().x + 22);
  }
  const bool aside = listed && !page.narrow();
  for (float room = (aside ? 0.42F : 0.25F) * down;
       const Note& note : notes_of(subject, instant, touches, area.size().x)) {
    const float height = note_height(note, room);
    if (height == 0) break;
    add_note(page, note, {{area.min.x, area.max.y - height}, area.max});
    area.max.y -= height + 6;
    room -= height + 6;
    if (!aside) page.take_bottom(height + 6);
  }
  if (!listed) return {};
  if (!aside) area.max.y = area.min.y + 0.5F * area.size().y;
  const float used = listing.add_to(page, area, current);
  if (!aside) page.take_top(used + 8);
  return aside ? Box{area.min + glm::vec2(0, used + 12), area.max} : Box{};
}

}  // namespace dim3viz
