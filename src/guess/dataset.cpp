#include "guess/dataset.h"

#include <tbb/parallel_for.h>

#include "sim/floats.h"

namespace dim3viz {
namespace {

using ptx::Type;

constexpr std::size_t most_channels_of_point = 4;

/// A float of 16 bits, of either kind.
template <Type::Kind kind>
struct ShortFloat {
  ShortFloat() = default;
  explicit ShortFloat(double value) : bits(sim::encode(value, {kind, 2})) {}
  explicit operator float() const { return static_cast<float>(sim::decode(bits, {kind, 2})); }

  std::uint16_t bits = 0;
};

/// Calls `function` with a zero of the C++ type.
template <class Function>
void with_number(Type type, const Function& function) {
  const bool is_signed = type.kind == Type::signed_int;
  if (type.kind == Type::brain_float) return function(ShortFloat<Type::brain_float>());
  if (type.is_half()) return function(ShortFloat<Type::floating>());
  if (type.is_float()) return type.size == 4 ? function(float{}) : function(double{});
  if (type.size == 1) return is_signed ? function(std::int8_t{}) : function(std::uint8_t{});
  if (type.size == 2) return is_signed ? function(std::int16_t{}) : function(std::uint16_t{});
  if (type.size == 4) return is_signed ? function(std::int32_t{}) : function(std::uint32_t{});
  is_signed ? function(std::int64_t{}) : function(std::uint64_t{});
}

template <class Work>
void in_stretches(std::uint64_t count, const Work& work) {
  constexpr std::uint64_t stretch = 1U << 18U;
  tbb::parallel_for(std::uint64_t{0}, count, stretch,
                    [&](std::uint64_t first) { work(first, std::min(count, first + stretch)); });
}

/// An integer is the nearest that its type has, and 0 for a NaN.
template <class Number>
Number nearest_number(double value) {
  if constexpr (std::is_integral_v<Number>) {
    constexpr auto least = static_cast<double>(std::numeric_limits<Number>::min());
    constexpr double most = std::min<double>(std::numeric_limits<Number>::max(), 0x1p62);
    return std::isnan(value)
               ? 0
               : static_cast<Number>(std::floor(std::clamp(value, least, most) + 0.5));
  } else {
    return static_cast<Number>(value);
  }
}

/// Integers keep a volume's values, rounded, if they can hold them and still tell enough apart.
void fit_range(Layout& layout, const Dataset& data) {
  const Volume& volume = *data.volume;
  const Type type = layout.type;
  const double span = type == ptx::pred ? 2 : std::ldexp(1.0, 8 * type.size),
               least = type.kind == Type::signed_int ? -span / 2 : 0, most = least + span - 1;
  const bool is_whole = data.low == std::floor(data.low) && data.high == std::floor(data.high) &&
                        volume.slope == std::floor(volume.slope) &&
                        (volume.type < VoxelType::float32 || volume.type == VoxelType::boolean);
  const bool fits = data.low >= least && data.high <= most;
  layout.is_exact = fits && is_whole && type.size < 8;
  if ((fits && (is_whole || data.high - data.low >= 100)) || !data.parameter.empty()) return;
  layout.intercept = data.low;
  layout.slope = (data.high - data.low) / std::min(most, 255.0);
}

}  // namespace

Layout::Layout(const ptx::Element& element)
    : type(element.components.at(0).type), stride(element.size) {
  for (const auto& part : element.components) {
    if (part.type == type && offsets.size() < most_channels_of_point)
      offsets.push_back(part.offset);
  }
}

Layout::Layout(const ptx::Element& element, const Dataset& data, unsigned count, Channels order)
    : Layout(element) {
  if (data.volume) {
    if (!type.is_float()) fit_range(*this, data);
    return;
  }
  elements = count;
  channels = order;
  for (unsigned i = 1; i < elements; ++i)
    offsets.push_back(i * stride * (channels == in_planes ? data.count() : 1));
  if (channels == together) stride *= elements;
  // NVIDIA's samples keep a pixel's four bytes in an unsigned int.
  if (type == ptx::u32 && offsets.size() == 1) {
    offsets = {0, 1, 2, 3};
    type = ptx::u8;
  }
  if (type.is_float() || type == ptx::pred) return;
  if (type.size == 1) type = ptx::u8;
  slope = 1.0 / 255;
}

Size3 Layout::buffer_size(Size3 points) const {
  points[channels == in_planes ? 2 : 0] *= elements;
  return points;
}

void write_dataset(const Dataset& data, const Layout& layout, std::optional<unsigned> colour,
                   std::span<std::byte> buffer) {
  with_number(layout.type, [&]<class Number>(Number) {
    const double gain = 1 / layout.slope, intercept = layout.intercept;
    for (std::size_t channel = 0; channel < layout.offsets.size(); ++channel) {
      in_stretches(data.count(), [&](std::uint64_t first, std::uint64_t end) {
        std::byte* place = &buffer[first * layout.stride + layout.offsets[channel]];
        const auto put = [&, stride = layout.stride](double value) {
          const auto number = nearest_number<Number>((value - intercept) * gain);
          std::memcpy(std::exchange(place, place + stride), &number, sizeof number);
        };
        if (data.volume) return data.volume->for_each(first, end, put);
        // The weights of the brightness are those of JPEG.
        glm::dvec4 weights(0.299, 0.587, 0.114, 0);
        if (layout.has_colour() || colour)
          weights = glm::dmat4(1)[static_cast<int>(layout.has_colour() ? channel : *colour)];
        for (const std::uint32_t pixel : std::span(data.pixels).subspan(first, end - first)) {
          const glm::dvec4 bytes(pixel & 255U, pixel >> 8U & 255U, pixel >> 16U & 255U,
                                 pixel >> 24U);
          put(dot(bytes, weights) / 255);
        }
      });
    }
  });
}

void read_numbers(const Layout& layout, std::span<const std::byte> buffer, unsigned channel,
                  std::span<float> numbers) {
  with_number(layout.type, [&]<class Number>(Number) {
    in_stretches(numbers.size(), [&](std::uint64_t first, std::uint64_t end) {
      const std::byte* start = &buffer[layout.offsets[channel]];
      for (std::uint64_t i = first, stride = layout.stride; i < end; ++i) {
        Number number;
        std::memcpy(static_cast<void*>(&number), start + i * stride, sizeof number);
        numbers[i] = static_cast<float>(number);
      }
    });
  });
}

}  // namespace dim3viz
