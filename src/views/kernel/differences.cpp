// The elements in which a run differs from its reference, or from the unedited source.

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>
#include "base/numbers.h"
#include "subject/comparison.h"
#include "views/kernel/array_marks.h"

namespace dim3viz {
namespace {

constexpr Colour differs_colour = hex(0xd50000);

const Comparison::Output* differing_output(const Subject& subject, const ArrayState& state) {
  if (!subject.comparison || subject.run->array(state.ref).shared) return nullptr;
  const Comparison::Output* output = subject.comparison->output(subject.run->name(state.ref));
  return output != nullptr && output->count > 0 ? output : nullptr;
}

bool is_final(const Subject& subject, const Instant& instant) {
  return instant.whole && instant.pass + 1 == subject.run->records.size();
}

bool differs_at(const Comparison::Output& output, std::uint64_t index) {
  return index < output.differs.size() && output.differs[index];
}

/// A spot for each small square that holds such an element, and rings if those are few. A slice
/// that is not drawn counts for the one before it.
void add_spots(Page& page, const PanelPlace& place, const Comparison::Output& output) {
  constexpr float spot = 4;
  constexpr std::size_t most_rings = 12;
  std::vector<Mosaic> sheets;
  for (std::uint64_t sheet = 0; sheet < place.sheets; ++sheet) {
    const Box box = place.sheet_box(sheet);
    const glm::ivec2 size(
        clamp(box.size() / spot, glm::vec2(1), glm::vec2(place.columns, place.rows)));
    sheets.push_back(
        {box, size, std::vector<std::uint32_t>(static_cast<std::size_t>(size.x * size.y))});
  }
  std::vector<glm::vec2> centres;
  const std::uint32_t colour = glm::packUnorm4x8({differs_colour, 1});
  for (std::uint64_t index = output.first; index < output.differs.size(); ++index) {
    if (!output.differs[index]) continue;
    const Size3 at = place.position_of(index);
    const std::uint64_t slice = at.z - place.shown.first.z;
    if (slice >= place.shown.count.z) continue;
    const auto centre =
        place.centre_of(index - slice % place.slice_step * place.size.x * place.size.y);
    if (!centre) continue;
    Mosaic& sheet = sheets[slice / place.slice_step];
    const glm::ivec2 cell =
        min(glm::ivec2((*centre - sheet.box.min) / sheet.pitch()), sheet.size - 1);
    const int number = cell.y * sheet.size.x + cell.x;
    if (std::exchange(sheet.cells[static_cast<std::size_t>(number)], colour) == 0)
      centres.push_back(*centre);
  }
  for (Mosaic& sheet : sheets) page.add(std::move(sheet));
  if (centres.size() > most_rings) return;
  for (const glm::vec2 centre : centres)
    page.add(Rect{.box = Box{centre, centre}.grown(11),
                  .colour = differs_colour,
                  .radius = 11,
                  .stroke = 2.5F});
}

}  // namespace

void tint_differences(ArrayBoard& board, const Subject& subject, const Instant& instant,
                      const Style& style) {
  for (std::size_t i = 0; i < board.states.size(); ++i) {
    const Comparison::Output* output = differing_output(subject, *board.states[i]);
    if (output == nullptr) continue;
    Panel& panel = board.panels[i];
    const bool edited = subject.comparison->with_original;
    panel.alarm = fmt::format("{} {}{}{}", grouped(output->count),
                              edited               ? "changed"
                              : output->count == 1 ? "differs"
                                                   : "differ",
                              panel.alarm.empty() ? "" : "; ", panel.alarm);
    if (!is_final(subject, instant)) continue;
    panel.colour = [output, &style, plain = panel.colour](std::uint64_t index) {
      return differs_at(*output, index) ? differs_colour
                                        : mix(*plain(index), style.background, 0.7F);
    };
    // The figure's links outlive the subject.
    panel.target = [kept = subject.comparison, output, plain = panel.target](std::uint64_t index) {
      Link::Target target = plain(index);
      if (differs_at(*output, index))
        target.hint.insert(
            std::min(target.hint.find('\n'), target.hint.size()),
            fmt::format(kept->with_original ? fmt::runtime("\nBefore the edit it was {:.7g}")
                                            : fmt::runtime("\nThe reference has {:.7g}"),
                        output->expected(index)));
      return target;
    };
  }
}

void add_differences(Page& page, const Subject& subject, const ArrayBoard& board,
                     const std::vector<PanelPlace>& places, const Instant& instant,
                     Legend& legend) {
  bool any = false;
  for (std::size_t i = 0; i < std::min(places.size(), board.states.size()); ++i) {
    const Comparison::Output* output = differing_output(subject, *board.states[i]);
    any |= output != nullptr;
    const PanelPlace& place = places[i];
    if (output != nullptr && is_final(subject, instant) &&
        (std::min(place.pitch.x, place.pitch.y) < 8 || place.sampled()))
      add_spots(page, place, *output);
  }
  if (!any) return;
  if (!is_final(subject, instant)) return legend.add_note("The last step marks what differs.");
  legend.add_swatch(differs_colour, subject.comparison->with_original
                                        ? "changed by the edit"
                                        : "differs from the reference");
}

}  // namespace dim3viz
