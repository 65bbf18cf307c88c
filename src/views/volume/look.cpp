#include "views/volume/look.h"

#include <fmt/format.h>

#include <cmath>

#include "launch/census.h"
#include "subject/explanation.h"
#include "views/parts/colours.h"
#include "views/volume/transfer.h"

namespace dim3viz {
namespace {

bool is_warm(ColourMap map) { return map != ColourMap::viridis && map != ColourMap::grey; }

Technique technique_of(Rendering rendering) {
  // In the order of `Rendering`.
  constexpr std::array techniques{Technique::lit, Technique::brightest, Technique::isosurface,
                                  Technique::slice, Technique::steps};
  return techniques.at(static_cast<std::size_t>(rendering));
}

void paint_walls(VolumeLook& look, const Style& style) {
  look.wall_colour = mix(style.surface, style.background, 0.45F);
  look.rule_colour = mix(style.rule, look.wall_colour, 0.6F);
  if (look.technique != Technique::brightest) return;
  // A projection's colours start from the map's darkest, so they need that behind them.
  look.wall_colour = look.colours.at(0);
  look.rule_colour = mix(look.wall_colour, Colour(1), 0.14F);
}

void add_value_key(Legend& legend, const LoadedVolume& volume, const VolumeLook& look) {
  const double low = volume.value_at(look.threshold), high = volume.value_at(look.ceiling);
  if (look.technique == Technique::isosurface) {
    legend.add_swatch(look.colours.at(0), "Surface at " + value_label(low, high - low));
    return;
  }
  legend.add_ramp(look.technique == Technique::brightest ? "Maximum" : "Value", look.colours,
                  value_label(low, high - low),
                  value_label(high, high - low) + (look.ceiling < 1 ? " and up" : ""));
}

/// In a sequence, it need not be the first.
const Launch& writing_launch(const Subject& subject) {
  if (!subject.checked) return subject.result ? subject.result->launch : subject.launch;
  const Iterated& iterated = *subject.iterated;
  const unsigned output = iterated.array_named(subject.scene.kernel.buffer);
  return subject.checked->launches[iterated.iteration().arrays()[output].writer];
}

/// Null unless each voxel's thread is listed.
std::shared_ptr<const Census> census_of(const Subject& subject) {
  const auto& census = subject.result ? division_of(subject).census : subject.data->census;
  return census && !census->takers().empty() ? census : nullptr;
}

bool reaches_all(const Subject& subject) {
  if (subject.result) return division_of(subject).unwritten == 0;
  return coverage(subject.launch, *subject.data).uncovered_elements == 0;
}

}  // namespace

const Division& division_of(const Subject& subject) {
  return subject.checked ? subject.checked->division : subject.result->division;
}

Ownership box_ownership(const Subject& subject) {
  const Data& data = subject.result ? *division_of(subject).boxes : *subject.data;
  Ownership owners{.assignment = {writing_launch(subject), data}, .size = data.size};
  owners.tile = clamp(owners.assignment.tile(), Size3(1), Size3(1U << 20U));
  return owners;
}

Ownership ownership_of(const Subject& subject) {
  const auto census = census_of(subject);
  const bool has_boxes =
      subject.result ? division_of(subject).boxes.has_value()
                     : !needs_of(subject.scene).run && subject.data->mapping != Mapping::typed;
  Ownership owners = has_boxes
                         ? box_ownership(subject)
                         : Ownership{{writing_launch(subject), *subject.data}, subject.data->size};
  // A kernel need follow no mapping, so the volume claims only what has been seen.
  if (!has_boxes || census) owners.assignment.mapping = Mapping::typed;
  if (census) owners.takers = census->takers().data();
  return owners;
}

Box take_inset(Page& page) {
  const glm::vec2 size = page.remaining().size();
  return page.narrow() && size.x < 1.5F * size.y ? page.take_bottom(0.45F * size.y)
                                                 : page.take_right(0.343F * size.x);
}

VolumePicture picture_of(const Subject& subject, const Style& style) {
  const VolumeSettings& settings = subject.scene.volume;
  const LoadedVolume& volume = *subject.volume;
  TransferFunction transfer = transfer_function(settings, volume);
  const Ownership owners = ownership_of(subject);
  const bool warm = is_warm(settings.colour_map);
  VolumeLook look{
      .technique = technique_of(settings.rendering),
      .spacing = volume.spacing,
      .shown = {{0, 0, 0}, volume.voxels->size},
      .colours = transfer.colours,
      .threshold = static_cast<float>(transfer.low),
      .ceiling = static_cast<float>(transfer.high),
      .opacity = static_cast<float>(settings.opacity),
      .shadows = settings.shadows,
      .owners = owners,
      .all_reached = !owners.known() || reaches_all(subject),
      .tint = make_colouring(Quantity::block, writing_launch(subject)),
      .tint_strength = owners.known() ? static_cast<float>(settings.tint) : 0,
      .ruled = settings.boundaries && owners.known() ? owners.tile : Dim3(0),
      .ruled_by_block = owners.typed() && !(subject.result && division_of(subject).boxes),
      // Both are far from every colour of the map.
      .unreached_colour = hex(warm ? 0x1f6feb : 0xd7263d),
      .halo_colour = hex(warm ? 0x56b4e9 : 0xcc79a7),
      .ray_block = settings.ray_block};
  if (look.technique == Technique::steps) {
    look.colours = ramp_of(ColourMap::viridis);
    look.step_range = {
        8, std::clamp(std::exp2(std::floor(std::log2(length(look.shown.high)))), 32.0, 512.0)};
  } else if (subject.scene.time < 1 && owners.known() && !subject.result) {
    look.blocks_done =
        std::floor(subject.scene.time * static_cast<double>(subject.launch.blocks()));
  }
  paint_walls(look, style);
  return {look, std::move(transfer.curve), volume.voxels, census_of(subject)};
}

std::array<BoxAxis, 3> axes_of(const VolumeLook& look, glm::dvec3 pitch, glm::dvec3 start,
                               Dim3 count, std::string_view variable) {
  std::array<BoxAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    axes[a] = {fmt::format("{}{}", variable, axis_name(a)),
               (start[a] + pitch[a] / 2) * look.spacing[a], pitch[a] * look.spacing[a], count[a]};
  }
  return axes;
}

std::array<BoxAxis, 3> whole_axes(const VolumeLook& look) {
  const Ownership& owners = look.owners;
  return look.ruled_by_block
             ? axes_of(look, owners.tile, {0, 0, 0}, owners.size, "")
             : axes_of(look, owners.tile, {0, 0, 0}, owners.assignment.grid, "blockIdx.");
}

bool lifts_block(const Subject& subject, const VolumeLook& look) {
  return subject.selected && !look.ruled_by_block && (!subject.result || subject.explanation) &&
         product(look.owners.assignment.tile()) > 0 && look.technique != Technique::steps &&
         look.technique != Technique::slice;
}

Bounds block_bounds(const Ownership& owners, Dim3 block) {
  // All blocks past the data look alike, and a float could not place a distant one.
  block = min(block, covering_grid(owners.size, owners.tile));
  const glm::dvec3 first = glm::dvec3(block) * glm::dvec3(owners.tile);
  return {first, first + glm::dvec3(owners.tile)};
}

Dim3 halo_of(const Subject& subject, const VolumeLook& look) {
  if (subject.explanation) return min(subject.explanation->halo, Dim3(4 * widest_stencil));
  const Assignment& assignment = look.owners.assignment;
  if (assignment.mapping == Mapping::halo) return assignment.halo;
  return Dim3(greaterThan(look.owners.size, Dim3(1))) * subject.scene.volume.stencil;
}

void fill_legend(Legend& legend, const Subject& subject, const VolumeLook& look) {
  if (look.technique == Technique::steps) {
    legend.add_ramp("Steps", look.colours, fmt::format("{}", look.step_range.x),
                    fmt::format("{} and up", look.step_range.y));
    legend.add_note("of each warp's slowest ray, on a logarithmic scale");
    return;
  }
  if (!look.owners.known() && !needs_of(subject.scene).run)
    legend.add_note("There are too many voxels to show typed indices");
  if (!look.all_reached)
    legend.add_stripes(look.unreached_colour, subject.result ? "no thread writes it" : "no thread");
  if (lifts_block(subject, look) && halo_of(subject, look) != Dim3(0))
    legend.add_swatch(look.halo_colour, "halo");
  if (look.tint_strength > 0) legend.add_colouring(look.tint, subject.launch);
  if (look.tint_strength < 1) add_value_key(legend, *subject.volume, look);
  if (lifts_block(subject, look) && subject.explanation && subject.explanation->source_count > 1)
    legend.add_note("Dots: the voxel's inputs");
  if (look.ruled.x > 0) legend.add_note("Lines: block boundaries");
}

}  // namespace dim3viz
