#pragma once

// A volume or a photo that a kernel is run on, and how it lies in one of the kernel's buffers.

#include "guess/arguments.h"
#include "volume/volume.h"

namespace dim3viz {

/// Its points are the voxels or the pixels.
struct Dataset {
  std::string name;
  Size3 size{1};
  std::optional<Volume> volume;
  std::vector<std::uint32_t> pixels;  ///< Of a photo: bytes R, G, B, A.

  double low = 0, high = 1;  ///< The range of a volume's values.
  bool is_grey = true;

  /// The parameter that was given it as `@FILE`, if any, and that value.
  std::string parameter, value;

  std::uint64_t count() const { return size.x * size.y * size.z; }
};

/// Where each point's numbers are in a buffer, and what they stand for.
struct Layout {
  enum Channels : std::uint8_t { together, in_planes };

  /// For elements that each hold one point.
  explicit Layout(const ptx::Element& element);

  /// For a buffer that has `elements` elements for each of the data's points.
  Layout(const ptx::Element& element, const Dataset& data, unsigned elements, Channels channels);

  ptx::Type type;
  std::uint64_t stride = 1;            ///< Bytes from one point to the next.
  std::vector<std::uint64_t> offsets;  ///< Of the first point's numbers, in bytes.
  unsigned elements = 1;
  Channels channels = together;
  double slope = 1, intercept = 0;  ///< value = number * slope + intercept; a photo's white is 1.
  bool is_exact = true;             ///< The type is sure to hold a volume's values as they are.

  bool has_colour() const { return offsets.size() >= 3; }

  /// In elements.
  Size3 buffer_size(Size3 points) const;

  /// The point that a byte of the buffer belongs to. There are `count` of them.
  std::uint64_t point_at(std::uint64_t byte, std::uint64_t count) const {
    return channels == in_planes ? byte / stride % count : byte / stride;
  }

  bool operator==(const Layout&) const = default;
};

/// A buffer with one number for each pixel gets this `colour`, or with none the brightness.
void write_dataset(const Dataset& data, const Layout& layout, std::optional<unsigned> colour,
                   std::span<std::byte> buffer);

/// The number at `offsets[channel]` of each point, without the slope.
void read_numbers(const Layout& layout, std::span<const std::byte> buffer, unsigned channel,
                  std::span<float> numbers);

}  // namespace dim3viz
