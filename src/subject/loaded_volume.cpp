#include "subject/loaded_volume.h"

#include <fmt/format.h>

#include <cmath>

#include "subject/permitted_files.h"
#include "subject/texture_format.h"
#include "volume/generators.h"
#include "volume/open.h"

namespace dim3viz {
namespace {

/// The nearest rotation or reflection, which takes out any shear. It is the limit of averaging a
/// matrix with its inverse transpose.
glm::dmat3 orthonormal(glm::dmat3 axes) {
  if (!(std::abs(determinant(axes)) > 1e-3)) return glm::dmat3(1);
  for (int round = 0; round < 20; ++round) axes = (axes + transpose(inverse(axes))) / 2.0;
  return axes;
}

void find_levels(LoadedVolume& loaded) {
  const Histogram& histogram = loaded.histogram;
  const double label = histogram.first_label();
  loaded.surface = label > 0 ? label / 2 : histogram.otsu();
  // Opacity rises over the first part of the range above the threshold, so start short of the cut.
  const double background = histogram.quantile(0.05);
  loaded.threshold = glm::mix(std::min(background, loaded.surface), loaded.surface, 0.6);
  loaded.ceiling = histogram.quantile(0.95, loaded.threshold);
  // If that leaves a solid block with something much brighter inside, as in an angiogram, the
  // bright part is the subject.
  const bool solid = histogram.between(loaded.threshold, 1) > 0.6 * histogram.between(0, 1);
  const double brightest = histogram.quantile(0.999);
  if (!solid || brightest - background <= 1.7 * (loaded.ceiling - background)) return;
  const double halfway = (loaded.ceiling + brightest) / 2;  // The bright part may be of one value.
  loaded.threshold = std::min(histogram.quantile(0.975), halfway);
  loaded.surface = std::min(histogram.quantile(0.985), halfway);
  loaded.ceiling = histogram.quantile(0.95, loaded.threshold);
}

LoadedVolume prepared(Volume volume, std::string name, Progress& progress) {
  // Only the ratios matter. Past 1000 to 1 a voxel looks flat anyway, and floats would run out.
  const double longest = std::max({volume.spacing.x, volume.spacing.y, volume.spacing.z});
  constexpr glm::dmat3 half_turn(-1, 0, 0, 0, -1, 0, 0, 0, 1);
  const bool oriented = volume.oriented;
  LoadedVolume loaded{.name = std::move(name),
                      .spacing = max(volume.spacing / longest, 1e-3),
                      .axes = oriented ? half_turn * orthonormal(volume.directions) : glm::dmat3(1),
                      .oriented = oriented,
                      .frames = volume.frames,
                      .note = volume.note};
  Converted made = to_texels(std::move(volume), progress);
  loaded.min = made.min;
  loaded.max = made.max;
  loaded.slope = made.slope;
  loaded.intercept = made.intercept;
  loaded.missing = std::move(made.missing);
  loaded.histogram = Histogram(made.texels);
  find_levels(loaded);
  loaded.voxels = std::make_shared<Voxels>(std::move(made.texels));
  return loaded;
}

}  // namespace

std::string LoadedVolume::reading(Dim3 voxel) const {
  const auto index = linear<std::size_t>(voxel, voxels->size);
  if (!missing.empty() && missing[index]) return "NaN";
  return fmt::format("{:.6g}", voxels->at(index) * slope + intercept);
}

std::shared_ptr<const LoadedVolume> prepare_volume(Volume volume, std::string name) {
  Progress unwatched;
  return std::make_shared<LoadedVolume>(prepared(std::move(volume), std::move(name), unwatched));
}

Volume read_source(const Source& source, Progress& progress) {
  if (!source.file.empty()) {
    require_permitted_volume(source, progress);
    return open_volume(source.file, source.raw, progress, source.frame);
  }
  if (source.frame > 0) {
    throw std::invalid_argument(fmt::format(
        "A built-in volume has no frame {}. Leave out --frame, or name a 4D file.", source.frame));
  }
  if (source.builtin == Builtin::seeds) return scattered_seeds(Dim3(64));
  return source.builtin == Builtin::orbital ? hydrogen_orbital({112, 112, 144})
                                            : shepp_logan_phantom({128, 160, 160});
}

LoadedVolume prepare_source(Volume volume, const Source& source, Progress& progress) {
  constexpr std::array names{"Hydrogen 3d orbital", "Shepp-Logan phantom", "Seeds"};
  if (!source.file.empty()) {
    const auto name =
        (source.file.has_filename() ? source.file : source.file.parent_path()).filename();
    return prepared(std::move(volume), name.string(), progress);
  }
  LoadedVolume loaded =
      prepared(std::move(volume), names.at(static_cast<std::size_t>(source.builtin)), progress);
  if (source.builtin != Builtin::phantom) return loaded;
  // What is worth seeing is the soft tissue, between the ventricles at 0 and the tumours at 0.4.
  loaded.threshold = loaded.fraction_of(0.04);
  loaded.surface = loaded.fraction_of(0.1);
  loaded.ceiling = loaded.fraction_of(0.55);
  return loaded;
}

std::shared_ptr<const LoadedVolume> load_volume(const Source& source, Progress& progress) {
  return std::make_shared<LoadedVolume>(
      prepare_source(read_source(source, progress), source, progress));
}

}  // namespace dim3viz
