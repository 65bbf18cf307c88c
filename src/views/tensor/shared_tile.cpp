#include "views/tensor/shared_tile.h"

#include <deque>

#include "launch/swizzle.h"
#include "subject/requests.h"

namespace dim3viz {
namespace {

constexpr unsigned most_tile_lines = 36;

std::uint64_t address_in(TileLayout layout, unsigned row_bytes, glm::uvec2 place) {
  const unsigned row = place.y, byte = place.x * chunk_bytes;
  if (layout == TileLayout::plain) return row * row_bytes + byte;
  if (layout == TileLayout::padded) return row * (row_bytes + chunk_bytes) + byte;
  if (layout == TileLayout::xored) return row * row_bytes + (byte ^ row * chunk_bytes % row_bytes);
  // A box is as wide as its swizzle, so a wider tile takes several.
  const unsigned span = 32U << (static_cast<int>(layout) - static_cast<int>(TileLayout::tma32));
  return swizzled((byte / span * 8 + row) * span + byte % span, span);
}

/// Among equals, a load comes before a store, and the first before later ones.
std::optional<unsigned> worst_shared_event(const TensorCase& shown) {
  const Trace& trace = shown.pass->trace;
  std::optional<unsigned> worst;
  std::tuple<double, bool, bool> most{};
  for (unsigned event = 0; event < trace.timeline.events.size(); ++event) {
    const auto* access = std::get_if<sim::Access>(&trace.timeline.events[event]);
    if (access == nullptr || access->space != sim::Space::shared || access->lanes == 0 ||
        access->size > chunk_bytes || !shown.is_chosen(access->line))
      continue;
    const bool in_bulk = access->route == sim::Access::bulk_copy;
    const WorstRequest cost =
        in_bulk ? WorstRequest{access, 1, 1} : judge_request(*access, trace.state.device.memory);
    const std::tuple rank{1.0 * cost.cost / std::max(cost.least, 1U),
                          access->kind == sim::Access::load, access->moves_matrices()};
    if (rank > most) most = rank, worst = event;
  }
  return worst;
}

/// A region, and an offset in it.
using Whereabouts = std::pair<unsigned, std::uint64_t>;

/// The load among `recent` whose lane read what this lane stores.
std::optional<Whereabouts> source_of(const TensorCase& shown, unsigned event, unsigned lane,
                                     const std::deque<const sim::Access*>& recent) {
  const BlockTimeline& timeline = shown.pass->trace.timeline;
  const auto& store = std::get<sim::Access>(timeline.events[event]);
  const auto stored =
      std::span(timeline.stored.at(event)).subspan(std::size_t{lane} * store.size, store.size);
  for (const sim::Access* load : recent) {
    if (!sim::has(load->lanes, lane) || !shown.record->arrays.of_region(load->regions[lane]))
      continue;
    const auto bytes = shown.record->before.device.memory.bytes(load->regions[lane]);
    for (unsigned part = 0; part + store.size <= load->size; part += store.size) {
      const std::uint64_t offset = load->offsets[lane] + part;
      if (offset + store.size <= bytes.size() &&
          std::ranges::equal(bytes.subspan(offset, store.size), stored))
        return Whereabouts{load->regions[lane], offset};
    }
  }
  return std::nullopt;
}

/// Where the pieces of a shared array came from, by their offset, as they are from `event` until
/// they are next read.
std::map<std::uint64_t, std::optional<Whereabouts>> contents_at(const TensorCase& shown,
                                                                unsigned event, unsigned region,
                                                                unsigned unit) {
  const auto& events = shown.pass->trace.timeline.events;
  std::map<std::uint64_t, std::optional<Whereabouts>> contents;
  std::array<std::deque<const sim::Access*>, 32> loads;  // Each warp's, from the latest.
  for (unsigned i = 0; i < events.size(); ++i) {
    const auto* access = std::get_if<sim::Access>(&events[i]);
    if (access == nullptr) continue;
    auto& recent = loads.at(access->warp);
    if (access->space == sim::Space::global && access->kind == sim::Access::load) {
      recent.push_front(access);
      if (recent.size() > 16) recent.pop_back();
    }
    for (const unsigned lane : sim::Lanes{access->lanes}) {
      if (access->regions[lane] != region) continue;
      if (access->kind == sim::Access::load && i >= event) return contents;
      if (access->kind == sim::Access::load) break;
      const auto source = source_of(shown, i, lane, recent);
      for (unsigned part = 0; part < access->size; ++part) {
        if ((access->offsets[lane] + part) % unit != 0) continue;
        contents[access->offsets[lane] + part] =
            source ? std::optional(Whereabouts{source->first, source->second + part}) : source;
      }
    }
  }
  return contents;
}

/// The bytes from one row of a matrix to the next, and an offset at which a row starts, told from
/// the runs of the tile's `offsets` in it.
std::pair<std::uint64_t, std::uint64_t> rows_among(const std::set<std::uint64_t>& offsets,
                                                   unsigned unit, const TracedArray& matrix) {
  std::vector<std::uint64_t> starts;
  for (const std::uint64_t offset : offsets) {
    if (!offsets.contains(offset - unit)) starts.push_back(offset);
  }
  const std::uint64_t known = matrix.size.y > 1 ? matrix.size.x * matrix.element.size : line_bytes;
  if (starts.size() == 1) return {known, 0};
  // The first run may lack its start.
  return {starts.size() > 2 ? starts[2] - starts[1] : std::max(known, starts[1] - starts[0]),
          starts[1]};
}

void place_pieces(SharedTile& tile, const std::vector<std::optional<Whereabouts>>& sources,
                  const TracedArrays& arrays) {
  const auto first =
      std::ranges::find_if(sources, [](const auto& each) { return each.has_value(); });
  if (first == sources.end()) return;
  const unsigned region = (*first)->first;
  std::set<std::uint64_t> offsets;
  for (const auto& source : sources) {
    if (source && source->first == region) offsets.insert(source->second);
  }
  const TracedArray& matrix = arrays[arrays.of_region(region).value()];
  const auto [pitch, start] = rows_among(offsets, tile.unit, matrix);
  const std::uint64_t shift = pitch - start % pitch, top = (*offsets.begin() + shift) / pitch;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto& source = sources[i];
    if (!source || source->first != region) continue;
    const std::uint64_t x = (source->second + shift) % pitch / tile.unit,
                        y = (source->second + shift) / pitch - top;
    if (x < 64 && y < 64) tile.pieces[i].place = {x, y};
  }
  tile.source = matrix.name;
}

/// The addresses of the lanes that are served together and wait longest.
std::set<std::uint64_t> worst_turn(const Request& request, unsigned unit) {
  const BankService service = serve_from_banks(request);
  const auto worst =
      static_cast<unsigned>(service.wavefronts > service.phases
                                ? std::ranges::max_element(service.wait) - service.wait.begin()
                                : std::countr_zero(request.lanes));
  const unsigned together = lanes_at_a_time(request);
  std::set<std::uint64_t> asked;
  for (const unsigned lane : sim::Lanes{request.lanes}) {
    if (lane / together == worst / together) asked.insert(request.address.at(lane) / unit * unit);
  }
  return asked;
}

}  // namespace

unsigned SharedTile::ways() const {
  std::array<unsigned, bank_count> turns{};
  for (const Piece& piece : pieces)
    turns.at(piece.address / bank_bytes % bank_count) += piece.asked ? 1 : 0;
  return std::ranges::max(turns);
}

unsigned row_bytes_of(const TensorSettings& settings) { return 32U << settings.row_size; }

SharedTile tile_with(TileLayout layout, const TensorSettings& settings) {
  const unsigned columns = row_bytes_of(settings) / chunk_bytes;
  SharedTile tile;
  for (unsigned i = 0; i < 8 * columns; ++i) {
    const glm::uvec2 place(i % columns, i / columns);
    tile.pieces.push_back({address_in(layout, row_bytes_of(settings), place), place,
                           place.x == std::min(settings.chunk, columns - 1)});
  }
  return tile;
}

std::optional<SharedTile> shared_tile_of(const TensorCase& shown) {
  if (shown.pass == nullptr) return tile_with(shown.settings.layout, shown.settings);
  const std::optional<unsigned> event = worst_shared_event(shown);
  if (!event) return std::nullopt;
  const Trace& trace = shown.pass->trace;
  const auto& access = std::get<sim::Access>(trace.timeline.events[*event]);
  const Request request = request_of(access, trace.state.device.memory);
  const unsigned lane = sim::first_of(access.lanes);
  const std::uint64_t base = request.address.at(lane) - access.offsets[lane];
  SharedTile tile{.unit = std::max(access.size, bank_bytes), .request = &access};
  const std::set<std::uint64_t> asked = worst_turn(request, tile.unit);
  const std::uint64_t from = *asked.begin() / line_bytes * line_bytes;
  const std::uint64_t lines =
      std::max<std::uint64_t>(*asked.rbegin() / line_bytes + 1 - from / line_bytes, 8);

  std::map<std::uint64_t, std::optional<Whereabouts>> shown_pieces;
  std::set<std::uint64_t> asked_lines;
  for (const std::uint64_t address : asked) {
    shown_pieces[address];
    asked_lines.insert(address / line_bytes);
  }
  for (const auto& [offset, source] : contents_at(shown, *event, access.regions[lane], tile.unit)) {
    const std::uint64_t address = base + offset;
    if (lines <= most_tile_lines ? address - from < lines * line_bytes
                                 : asked_lines.contains(address / line_bytes))
      shown_pieces[address] = source;
  }
  std::vector<std::optional<Whereabouts>> sources;
  for (const auto& [address, source] : shown_pieces) {
    tile.pieces.push_back(
        {address, {}, asked.contains(address) && access.route != sim::Access::bulk_copy});
    sources.push_back(source);
  }
  place_pieces(tile, sources, shown.record->arrays);
  return tile;
}

}  // namespace dim3viz
