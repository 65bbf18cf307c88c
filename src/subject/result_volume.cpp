#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <cmath>

#include "subject/kernel_result.h"

namespace dim3viz {
namespace {

/// A result whose values span less than this part of the data's range is on another scale.
constexpr double least_spread = 0.02;

/// In ranges of the data. No value is drawn as further off, so that no gradient overflows.
constexpr double furthest = 1e6;

struct NumberRange {
  float low = HUGE_VALF, high = -HUGE_VALF;
  bool has_nan = false;
};

NumberRange range_of(std::span<const float> numbers) {
  return tbb::parallel_reduce(
      tbb::blocked_range<std::size_t>(0, numbers.size(), 1U << 18U), NumberRange{},
      [&](const auto& part, NumberRange range) {
        for (std::size_t i = part.begin(); i < part.end(); ++i) {
          range.low = numbers[i] < range.low ? numbers[i] : range.low;
          range.high = numbers[i] > range.high ? numbers[i] : range.high;
          range.has_nan |= std::isnan(numbers[i]);
        }
        return range;
      },
      [](NumberRange a, NumberRange b) {
        return NumberRange{std::min(a.low, b.low), std::max(a.high, b.high),
                           a.has_nan || b.has_nan};
      });
}

Volume numbers_of(const Iterated& iterated, unsigned array, const sim::Device& device) {
  const Layout layout = iterated.layout_of(array);
  Volume volume = plan_volume(iterated.size_of(array), VoxelType::float32);
  volume.slope = layout.slope;
  volume.intercept = layout.intercept;
  const std::span bytes = volume.grow(volume.voxel_count() * sizeof(float));
  read_numbers(layout, device.memory.bytes(iterated.iteration().arrays()[array].buffer.region), 0,
               {reinterpret_cast<float*>(bytes.data()), volume.voxel_count()});
  return volume;
}

/// The texels are the buffer's own numbers, which is also what a GPU puts in their place.
void put_in_window(LoadedVolume& loaded, Volume volume, NumberRange range) {
  loaded.slope = volume.slope;
  loaded.intercept = volume.intercept;
  const double low = (loaded.min - volume.intercept) / volume.slope,
               span = (loaded.max - loaded.min) / volume.slope;
  const auto least = static_cast<float>(low - furthest * span),
             most = static_cast<float>(low + furthest * span);
  const std::span numbers(reinterpret_cast<float*>(volume.bytes.data()), volume.voxel_count());
  loaded.missing.assign(range.has_nan ? numbers.size() : 0, false);
  if (range.has_nan || range.low < least || range.high > most) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (std::isnan(numbers[i])) loaded.missing[i] = true;
      numbers[i] =
          std::isnan(numbers[i]) ? static_cast<float>(low) : std::clamp(numbers[i], least, most);
    }
  }
  loaded.voxels = std::make_shared<Voxels>(Texels{.size = volume.size,
                                                  .type = Texel::single,
                                                  .scale = static_cast<float>(1 / span),
                                                  .offset = static_cast<float>(-low / span),
                                                  .bytes = std::move(volume.bytes)});
}

/// With no file, the window is that of the input as the first step finds it.
const LoadedVolume& first_look(const Iterated& iterated, unsigned array) {
  const std::scoped_lock lock(iterated.looks_mutex);
  const unsigned source = iterated.source_of(array);
  if (const auto found = iterated.looks.find(source); found != iterated.looks.end())
    return found->second;
  Progress progress;
  const auto launches = iterated.iteration().launches();
  const bool is_first = iterated.iteration().arrays()[source].writer == 0;
  const DeviceState state = load_arguments(is_first ? launches.front() : launches.back(), progress);
  const bool has_it =
      iterated.iteration().arrays()[source].buffer.region < state.device.memory.regions().size();
  LoadedVolume look = *prepare_volume(
      numbers_of(iterated, source, has_it ? state.device : launches.back().trace.state.device), "");
  look.voxels.reset();
  return iterated.looks[source] = std::move(look);
}

}  // namespace

std::shared_ptr<const LoadedVolume> result_volume(const Iterated& iterated, unsigned array,
                                                  const sim::Device& device, unsigned step) {
  const bool of_file = iterated.holds_data(array);
  LoadedVolume loaded = of_file ? feed_of(*iterated.binding()).look : first_look(iterated, array);
  loaded.name = iterated.iteration().arrays()[array].name;
  Volume volume = numbers_of(iterated, array, device);
  const NumberRange range =
      range_of({reinterpret_cast<const float*>(volume.bytes.data()), volume.voxel_count()});
  const double low = loaded.fraction_of(range.low * volume.slope + volume.intercept),
               high = loaded.fraction_of(range.high * volume.slope + volume.intercept);
  // Over many steps, values that fade or blow up are the very thing to see.
  const bool is_elsewhere = step <= 1 && (high <= loaded.threshold || high > 1 / least_spread);
  if (high > low && (high - low < least_spread || is_elsewhere)) {
    const auto own = prepare_volume(volume, "");
    std::tie(loaded.min, loaded.max, loaded.histogram) =
        std::tie(own->min, own->max, own->histogram);
    std::tie(loaded.threshold, loaded.surface, loaded.ceiling) =
        std::tie(own->threshold, own->surface, own->ceiling);
    loaded.note += fmt::format(
        "{}The values of {} are on another scale than the data's, so they have a window of their "
        "own.",
        loaded.note.empty() ? "" : " ", loaded.name);
  } else if (volume.slope != 1) {
    loaded.note += fmt::format(
        "{}The type of {} cannot hold the volume's values, so they are stretched over 0 to {:.0f}.",
        loaded.note.empty() ? "" : " ", loaded.name, (loaded.max - loaded.min) / volume.slope);
  }
  put_in_window(loaded, std::move(volume), range);
  return std::make_shared<const LoadedVolume>(std::move(loaded));
}

}  // namespace dim3viz
