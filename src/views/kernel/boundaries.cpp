// Lines between the parts of an array that belong to different blocks.

#include "views/kernel/array_marks.h"
#include "views/kernel/array_settings.h"

namespace dim3viz {
namespace {

/// Which block an element belongs to.
struct Owners {
  const Sparse<Use>* uses = nullptr;
  Toucher Use::* side = nullptr;

  std::optional<Dim3> of(std::uint64_t index) const {
    const Toucher toucher = uses->at(index).*side;
    return toucher ? std::optional(toucher.block()) : std::nullopt;
  }
};

/// An output belongs to its writers, and an input to its readers. One that several blocks may read,
/// as a stencil's is, is divided as an output of its shape is.
std::optional<Owners> owners_of(const KernelRun& run, ArrayRef ref, bool is_factor) {
  const PassRecord& record = run.records[ref.pass];
  const ArraySummary& summary = record.summaries[ref.array];
  if (run.array(ref).shared || !summary.touched() || summary.only_atomics()) return std::nullopt;
  const Sparse<Use>* own = &record.usage[ref.array].elements;
  if (summary.stored > 0) return Owners{own, &Use::last_writer};
  if (is_factor || summary.most_accesses == 1) return Owners{own, &Use::first_reader};
  for (unsigned i = 0; i < record.summaries.size(); ++i) {
    if (!record.arrays[i].shared && record.summaries[i].stored > 0 &&
        record.arrays[i].size == run.array(ref).size)
      return Owners{&record.usage[i].elements, &Use::last_writer};
  }
  return std::nullopt;
}

/// Empty if they are too close to be told apart.
std::optional<std::vector<Path>> boundaries_in(const PanelPlace& place, std::uint64_t sheet,
                                               const Owners& owners) {
  const Box box = place.sheet_box(sheet);
  const glm::ivec2 size = place.samples();
  const glm::vec2 pitch = box.size() / glm::vec2(size);
  // Outside the array a sample has nothing, and inside it may have no owner.
  std::vector<std::optional<std::optional<Dim3>>> samples;
  for (int i = 0; i < size.x * size.y; ++i) {
    const auto index = place.sample_at(sheet, {i % size.x, i / size.x});
    samples.push_back(index ? std::optional(owners.of(*index)) : std::nullopt);
  }
  const auto parts = [&](glm::ivec2 at, int axis) {
    const int here = at.y * size.x + at.x, before = here - (axis == 0 ? 1 : size.x);
    const auto &a = samples[static_cast<std::size_t>(here)],
               &b = samples[static_cast<std::size_t>(before)];
    return a && b && *a != *b;
  };
  std::vector<Path> lines;
  float length = 0;
  for (const int axis : {0, 1}) {
    const int along = 1 - axis;
    for (glm::ivec2 at(1); at[axis] < size[axis]; ++at[axis]) {
      for (at[along] = 0; at[along] < size[along]; ++at[along]) {
        const glm::ivec2 start = at;
        while (at[along] < size[along] && parts(at, axis)) ++at[along];
        if (at == start) continue;
        lines.push_back({{box.min + glm::vec2(start) * pitch, box.min + glm::vec2(at) * pitch}});
        length += static_cast<float>(at[along] - start[along]) * pitch[along];
      }
    }
  }
  if (length > box.size().x * box.size().y / 3.5F) return std::nullopt;
  return lines;
}

}  // namespace

void add_block_boundaries(Page& page, const Subject& subject, const ArrayBoard& board,
                          const std::vector<PanelPlace>& places, Legend& legend) {
  if (!array_settings(subject.scene).boundaries) return;
  bool drawn = false, crowded = false;
  for (std::size_t i = 0; i < std::min(places.size(), board.states.size()); ++i) {
    const auto owners = owners_of(*subject.run, board.states[i]->ref, board.is_product && i < 2);
    const bool is_fine = std::min(places[i].pitch.x, places[i].pitch.y) < 12;
    const float width = is_fine ? 1.0F : 2.5F;
    for (std::uint64_t sheet = 0; owners && sheet < places[i].sheets; ++sheet) {
      const auto lines = boundaries_in(places[i], sheet, *owners);
      crowded |= !lines;
      if (!lines) continue;
      drawn = true;
      for (const Path& line : *lines)
        page.add(Path{line.points, page.style().background, is_fine ? 2.6F : 5.0F});
      for (const Path& line : *lines) page.add(Path{line.points, page.style().ink, width});
      page.add(
          Rect{.box = places[i].sheet_box(sheet), .colour = page.style().ink, .stroke = width});
    }
  }
  if (drawn) legend.add_swatch(page.style().ink, "blocks", true);
  if (crowded) legend.add_note("Zoom in to see the blocks.");
}

}  // namespace dim3viz
