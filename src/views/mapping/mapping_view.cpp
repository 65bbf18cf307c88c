#include "views/mapping/mapping_view.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "launch/code.h"
#include "launch/notation.h"
#include "views/mapping/address_strip.h"
#include "views/mapping/cells.h"
#include "views/mapping/mapping_code.h"
#include "views/mapping/sheet_axes.h"
#include "views/parts/captions.h"
#include "views/parts/colours.h"
#include "views/parts/framing.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

/// What the figure explains.
struct Focal {
  std::optional<Size3> element;  ///< It may be past the data's edge.
  std::optional<Thread> thread;
  Role role = Role::nothing;
};

Focal focal_of(const Subject& subject, const Territory& territory) {
  if (const auto& element = subject.scene.element) {
    if (const Occupant found = territory.at(*element); found.role != Role::nothing)
      return {element, found.thread, found.role};
  }
  if (!subject.selected) return {};
  const auto element = territory.element_of(*subject.selected);
  if (element) return {element, subject.selected, territory.at(*element).role};
  return {std::nullopt, subject.selected, subject.data->census ? Role::guarded : Role::halo};
}

std::string explanation(const Subject& subject, const Focal& focal) {
  if (focal.role == Role::nothing) return "Each thread works out its element from its indices:";
  const std::string element =
      focal.element ? "Element " + tuple(*focal.element, std::max(rank(subject.data->size),
                                                                  rank(*focal.element + Size3(1))))
                    : "";
  if (focal.role == Role::unreached) return element + ": no thread reaches it";
  if (!focal.thread)
    return element +
           (focal.role == Role::repeated ? ": several threads take it" : ": one thread takes it");
  const std::string thread = thread_identity(subject.launch, *focal.thread);
  if (focal.role == Role::guarded || focal.role == Role::guarded_split)
    return "Stopped by the guard: " + thread;
  if (focal.role == Role::halo) return "Only loads the halo: " + thread;
  return fmt::format("{}: {}{}", element, thread,
                     focal.role == Role::repeated ? " · and others" : "");
}

std::vector<Statistic> statistics(const Subject& subject, const Coverage& counts,
                                  const Territory& territory, bool by_role) {
  const auto key = [&](Role role) { return std::optional(territory.colour_of(role)); };
  const auto noun = [](Count count, std::string_view one, std::string_view rest) {
    return fmt::format("{}{} {}", one, count == 1 ? "" : "s", rest);
  };
  std::vector<Statistic> list{
      {grouped(counts.working_threads), noun(counts.working_threads, "thread", "working"),
       by_role && !subject.photo ? key(Role::working) : std::nullopt},
      {grouped(counts.split_warps), noun(counts.split_warps, "warp", "split by the edge"),
       by_role ? key(Role::split) : std::nullopt},
      {grouped(counts.idle_threads), "stopped by the guard",
       subject.data->census ? std::nullopt : key(Role::guarded)},
      {grouped(counts.uncovered_elements), noun(counts.uncovered_elements, "element", "unreached"),
       key(Role::unreached)}};
  if (subject.data->mapping == Mapping::halo)
    list.push_back({grouped(counts.halo_threads), "only load a halo", key(Role::halo)});
  if (subject.data->census)
    list.push_back({grouped(counts.repeated_elements),
                    noun(counts.repeated_elements, "element", "hit twice"), key(Role::repeated)});
  return list;
}

Bounds bounds_of(const Sheet& sheet, Size3 first, Size3 size) {
  const Size3 last = sheet.extent() - Size3(1);
  first = min(first, last);
  const glm::dvec2 a(sheet.cell_of(first)),
      b(sheet.cell_of(
          min(first + Size3(max(size, Size3(1)).x - 1, max(size, Size3(1)).y - 1, 0), last)));
  if (sheet.wraps() && a.y != b.y) return {{0, a.y, 0}, {sheet.size().x, b.y + 1, 1}};
  return {{a, 0}, {b + 1.0, 1}};
}

/// Beside another line of about its length, a line wraps where that one does.
Sheet sheet_of(Page& page, const Territory& territory) {
  const Sheet alone(territory.assignment(), territory.size());
  if (rank(alone.extent()) > 1) return alone;
  const auto own = static_cast<double>(alone.panel().x);
  const double longest = page.most("longest row", own), shortest = page.least("shortest row", own);
  if (longest > 4 * shortest) return alone;
  return {territory.assignment(), territory.size(), static_cast<std::uint64_t>(longest)};
}

Viewport frame_sheet(Page& page, const Subject& subject, const Sheet& sheet,
                     const Territory& territory, Legend& legend) {
  page.line_up();
  Stage stage{
      .area = page.remaining(), .margin = {2, 3}, .extent = {sheet.size(), 1}, .max_scale = 240};
  stage.area.min = min(stage.area.min + sheet_axes_margin(sheet), stage.area.max - 10.0F);
  stage.shown.high = stage.extent;
  if (subject.selected) {
    const Size3 tile = territory.assignment().tile(),
                corner = Size3(subject.selected->block) * tile;
    const Size3 element = territory.element_of(*subject.selected).value_or(corner);
    stage.block = bounds_of(sheet, subject.data->census ? element : corner, tile);
    stage.thread = bounds_of(sheet, element, Size3(1));
  }
  if (!share_scale(page, subject.scene.camera, stage)) legend.add_title(scales_differ);
  return frame(subject.scene.camera, stage);
}

/// Rings around one element of each kind of trouble, which may be too small to see.
void add_trouble_marks(Page& page, const Subject& subject, const Territory& territory,
                       const SheetWindow& window) {
  const auto& census = subject.data->census;
  if (window.scale().x >= 3) return;
  const Size3 size = subject.data->size;
  const auto last = static_cast<std::uint64_t>(product(size) - 1);
  for (const auto address : {census ? census->first_uncovered() : last,
                             census ? census->first_repeated() : std::nullopt}) {
    const Role role = address ? territory.at(unravel(*address, size)).role : Role::nothing;
    if (role != Role::unreached && role != Role::repeated) continue;
    const glm::vec2 at = window.box_of(unravel(*address, size)).centre();
    page.add(Rect{.box = Box{at, at}.grown(8),
                  .colour = territory.colour_of(role),
                  .radius = 8,
                  .stroke = 3},
             window.area().grown(10));
  }
}

}  // namespace

Viewport draw_mapping(Page& page, const Subject& subject) {
  const Scene& scene = subject.scene;
  const Data& data = *subject.data;
  const Coverage counts = coverage(subject.launch, data);
  Territory territory(subject, page.style());
  const Sheet sheet = sheet_of(page, territory);
  const Focal focal = focal_of(subject, territory);
  if (data.mapping == Mapping::halo)
    territory.show_halo_of(focal.thread ? focal.thread->block
                                        : min(Dim3(1), subject.launch.grid - 1U));

  add_heading(page, subject, launch_title(subject), mapping_summary(subject));
  // Sized for the last thread's long numbers, so that the picture holds still under the mouse.
  const Size3 corner =
      min(sheet.extent(), max(territory.assignment().reach(), Size3(1))) - Size3(1);
  const Focal longest{corner, territory.at(corner).thread, Role::repeated};
  const float card = page.narrow()
                         ? 0
                         : code_card_height(page, explanation(subject, longest),
                                            mapping_formulas(subject, longest.thread, corner));
  if (card > 0)
    add_code_card(page, scene, explanation(subject, focal),
                  mapping_formulas(subject, focal.thread, focal.element), card);
  const Box strip =
      page.take_bottom(!page.bare && page.remaining().size().y > 380 ? address_strip_height : 0);
  Legend legend(page, 32);
  add_statistics_aside(page, statistics(subject, counts, territory, shades_by_role(scene)));

  const Viewport viewport = frame_sheet(page, subject, sheet, territory, legend);
  const SheetWindow window(sheet, viewport);
  territory.choose_colours(scene, window.scale().x, launch_alike(page, scene));
  const bool on_sheet = focal.element && all(lessThan(*focal.element, sheet.extent()));
  const Box mark = on_sheet ? window.box_of(*focal.element) : Box{};
  if (on_sheet) page.reserve(mark);
  const std::string note = add_cells(page, subject, territory, window, focal.thread);
  add_sheet_axes(page, window, territory.assignment().tile());
  add_trouble_marks(page, subject, territory, window);
  if (on_sheet)
    page.add_highlight(mark.grown(max(glm::vec2(0), 5.0F - mark.size() / 2.0F)), 3,
                       viewport.area.grown(6));
  if (!strip.empty())
    add_address_strip(
        page, strip, territory,
        on_sheet && all(lessThan(*focal.element, data.size)) ? focal.element : std::nullopt);

  if (territory.colouring()) legend.add_colouring(*territory.colouring(), subject.launch);
  if (sheet.extent().z > 1) legend.add_note("Each panel is a slice; z counts along the rows.");
  if (sheet.cropped()) legend.add_note("The grid goes on past the picture.");
  if (data.census && data.census->takers().empty())
    legend.add_note("There are too many elements to record each one's thread.");
  if (counts.split_warps > 0 && !data.census && window.shows_each_element())
    legend.add_swatch(territory.colour_of(Role::guarded_split), "idle lanes of split warps");
  legend.add_note(note);
  if (data.mapping == Mapping::halo) legend.add_note("One block's halo is shown.");
  page.locate_element = [window](Size3 element) {
    return all(lessThan(element, window.sheet().extent()))
               ? std::optional(window.box_of(element).centre())
               : std::nullopt;
  };
  return viewport;
}

}  // namespace dim3viz
