#include "views/mapping/territory.h"

#include "launch/index_machine.h"
#include "views/parts/colours.h"

namespace dim3viz {

Territory::Territory(const Subject& subject, const Style& style)
    : launch_(subject.launch),
      data_(*subject.data),
      assignment_(launch_, data_),
      split_(assignment_, data_.size) {
  roles_ = {style.background,
            hex(0x6cbdec),
            hex(0xf2b134),
            hex(0x5b2a86),
            hex(0xc4161c),
            mix(style.surface, style.rule, 0.3F),
            mix(style.rule, style.muted, 0.2F),
            hex(0x009e73)};
  other_working_ = hex(0xa9d8f4);
}

Occupant Territory::typed_at(Size3 element) const {
  const Census& census = *data_.census;
  const std::uint64_t address = row_major(element, data_.size);
  if (!census.taken(address)) return {Role::unreached};
  if (census.repeated(address)) return {Role::repeated, census.taker(address)};
  return {census.by_split_warp(address) ? Role::split : Role::working, census.taker(address)};
}

Occupant Territory::at(Size3 element) const {
  const bool on_data = all(lessThan(element, data_.size));
  if (data_.census) return on_data ? typed_at(element) : Occupant{};

  const auto [thread, exists] = assignment_.taker(element);
  if (!exists || (!on_data && !all(lessThan(element, assignment_.reach()))))
    return {on_data ? Role::unreached : Role::nothing};
  const bool split = split_.has(thread.block, warp_of(launch_, thread));
  if (!on_data) return {split ? Role::guarded_split : Role::guarded, thread};
  if (halo_tile_) {
    // Before the tile's start, the subtraction wraps to an offset that is too large.
    const Size3 offset = element - *halo_tile_;
    if (all(lessThan(offset + Size3(assignment_.halo), Size3(launch_.block))) &&
        !all(lessThan(offset, assignment_.tile())))
      return {Role::halo, thread};
  }
  return {split ? Role::split : Role::working, thread};
}

std::optional<Size3> Territory::element_of(const Thread& thread) const {
  if (!contains(launch_, thread)) return std::nullopt;
  if (!data_.census) return assignment_.first_element(thread);
  IndexMachine machine(data_.census->program(), launch_, data_.size);
  machine.run({&thread, 1});
  const auto address = machine.address(0);
  return address ? std::optional(unravel(*address, data_.size)) : std::nullopt;
}

void Territory::show_halo_of(Dim3 block) { halo_tile_ = Size3(block) * assignment_.tile(); }

void Territory::choose_colours(const Scene& scene, double scale, const Launch* beside) {
  const Size3 tile = assignment_.tile();
  const double block =
      scale * static_cast<double>(data_.size.y > 1 ? std::min(tile.x, tile.y) : tile.x);

  chequered_ = block >= 6 && scale >= 0.05;
  if (shades_by_role(scene) || (data_.census && data_.census->takers().empty())) return;
  // A grid-stride loop repeats the global ids too, which would only shimmer.
  const Quantity by = visible_quantity(
      scene.colour, launch_, {.thread = scale, .block = chequered_ ? block : 0, .slice = 1e9});
  if (by == Quantity::global_id && scene.mapping == Mapping::grid_stride && !chequered_) return;
  colouring_ = make_colouring(by, launch_, by == scene.colour ? beside : nullptr);
  // Paler categories, and a ramp without its purple end, so that the colours of trouble stand out.
  const Ramp full = colouring_->colours;
  for (unsigned i = 0; i < Ramp::size; ++i) {
    colouring_->colours.stops.at(i) = colouring_->period > 0
                                          ? mix(full.stops.at(i), Colour(1), 0.3F)
                                          : full.at(0.3F + 0.07F * static_cast<float>(i));
  }
}

Colour Territory::colour_of(const Occupant& occupant) const {
  const auto& [role, thread] = occupant;
  if (thread && colouring_ && (role == Role::working || role == Role::split))
    return colouring_->of(*thread);
  const bool odd = thread && (thread->block.x + thread->block.y + thread->block.z) % 2 == 1;
  return role == Role::working && chequered_ && odd ? other_working_ : colour_of(role);
}

}  // namespace dim3viz
