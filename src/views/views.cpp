#include "views/views.h"

#include "views/facts/facts.h"
#include "views/interop/interop_view.h"
#include "views/kernel/kernel_view.h"
#include "views/latency/latency_view.h"
#include "views/layout/layout_view.h"
#include "views/mapping/mapping_view.h"
#include "views/mapping/territory.h"
#include "views/memory/memory_view.h"
#include "views/parts/annotations.h"
#include "views/parts/callouts.h"
#include "views/program/program_view.h"
#include "views/schedule/schedule_view.h"
#include "views/tensor/tensor_view.h"
#include "views/timeline/timeline_view.h"
#include "views/volume/volume_view.h"

namespace dim3viz {

std::span<const View* const> views() {
  static constexpr std::array all{&layout_view,   &volume_view,  &kernel_view, &program_view,
                                  &timeline_view, &mapping_view, &memory_view, &schedule_view,
                                  &latency_view,  &tensor_view,  &interop_view};
  return all;
}

namespace {

Viewport add_view(Page& page, const Subject& subject, const Box& area,
                  const std::optional<Size3>& hovered, float callout_room) {
  if (hovered) {
    Subject explained = subject;
    explained.scene.element = hovered;
    return add_view(page, explained, area, std::nullopt, callout_room);
  }
  page.confine(area);
  page.callout_room = callout_room;
  const Viewport viewport = subject.scene.view->draw(page, subject);
  if (subject.scene.words.callouts.empty()) return viewport;
  const Needs needs = needs_of(subject.scene);
  if (!page.locate_thread && page.locate_element && subject.data && !needs.allocation &&
      !needs.run) {
    // A view of data shows a thread at its first element.
    page.locate_thread = [locate = page.locate_element,
                          territory = Territory(subject, page.style())](const Thread& thread) {
      const auto element = territory.element_of(thread);
      return element ? locate(*element) : std::nullopt;
    };
  }
  // Labels stay out from among the headings.
  const float top = std::min(viewport.area.min.y, page.remaining().min.y);
  add_callouts(page, filled_words(subject).callouts, viewport.area, {{area.min.x, top}, area.max});
  return viewport;
}

/// Adds the subject's view, and the one beside it. Returns the viewport of the first.
Viewport add_views(Page& page, const Subject& subject, const std::optional<Size3>& hovered,
                   float callout_room) {
  Box area = page.remaining();
  if (subject.beside) {
    constexpr float gutter = 22;
    const float middle = area.centre().x;
    page.subheadings = true;
    if (!page.bare)
      page.add(Path{{{middle, area.min.y + 8}, {middle, area.max.y - 8}}, page.style().surface, 2});
    page.partner = &subject;
    add_view(page, *subject.beside, {{middle + gutter, area.min.y}, area.max}, hovered,
             callout_room);
    area.max.x = middle - gutter;
  }
  page.partner = subject.beside.get();
  return add_view(page, subject, area, hovered, callout_room);
}

}  // namespace

Figure draw(const Subject& subject, glm::ivec2 pixels, TextSize text,
            const std::optional<Size3>& hovered) {
  Page titled(page_size(pixels, text), subject.scene.theme);
  titled.bare = subject.scene.bare;
  add_title_and_caption(titled, filled_words(subject));
  Agreement agreement;
  if (subject.beside && subject.beside->scene.view == subject.scene.view)
    titled.agreement = &agreement;
  float callout_room = 0;
  for (int tries_left = 8;; --tries_left) {
    Page page = titled;
    agreement.settled = true;
    const Viewport viewport = add_views(page, subject, hovered, callout_room);
    if (tries_left > 0 && !agreement.settled) continue;
    if (tries_left <= 0 || callout_room > 0 || page.callout_room_wanted == 0)
      return std::move(page).finish(viewport);
    callout_room = page.callout_room_wanted;
    agreement = {};
  }
}

Track track_of(const Subject& subject) {
  const auto track = subject.scene.view->track;
  return track != nullptr ? track(subject) : Track{};
}

}  // namespace dim3viz
