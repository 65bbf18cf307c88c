#include "volume/array.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace dim3viz {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A multiple of every voxel's size, small enough to stay in the cache.
constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

/// Enough for a cache line of each row when a 512³ volume is transposed.
constexpr std::size_t transposed_piece_bytes = std::size_t{16} << 20U;

/// The bytes of one frame in the order of the file, without whatever lies between them.
class FrameReader {
 public:
  FrameReader(Input& input, const Placement& placement, const Volume& volume)
      : input_(input), at_(placement), size_(volume.size), run_(size_of(volume.type)) {
    if (at_.reversed) {
      std::swap(size_.x, size_.z);
      std::swap(at_.stride.x, at_.stride.z);
    }
    // Axes without gaps join into one run.
    for (int axis = 0; axis < 3 && (size_[axis] == 1 || at_.stride[axis] == run_); ++axis)
      run_ *= std::exchange(size_[axis], 1);
  }

  void read(std::span<std::byte> into) {
    while (!into.empty()) {
      if (left_ == 0) start_run();
      const std::size_t count = std::min<std::uint64_t>(left_, into.size());
      if (input_.read(as_chars(into.first(count))) < count) input_.finish(at_.end);
      into = into.subspan(count);
      left_ -= count;
    }
    report();
  }

  /// In steps, since a compressed file has to be inflated on the way.
  void skip_to(std::uint64_t position) {
    constexpr std::uint64_t step = std::uint64_t{16} << 20U;
    while (position - input_.position() > step && input_.skip(step) == step) report();
    input_.skip(position - input_.position());
  }

 private:
  void start_run() {
    const Size3 along = next_ * at_.stride;
    skip_to(at_.first + along.x + along.y + along.z);
    left_ = run_;
    for (int axis = 0; axis < 3 && ++next_[axis] == size_[axis]; ++axis) next_[axis] = 0;
  }

  void report() const { input_.progress().report(input_.position(), at_.end); }

  Input& input_;
  Placement at_;
  Size3 size_;
  Size3 next_{0};
  std::uint64_t run_;
  std::uint64_t left_ = 0;
};

/// Puts voxels that came with z fastest, from the `first` on, where they belong.
template <std::size_t width>
void transpose(std::span<const std::byte> piece, std::size_t first, Volume& volume) {
  const Size3 size = volume.size;
  const std::size_t plane = size.y * size.z, count = piece.size() / width;
  for (std::size_t start = 0; start < std::min(plane, count); ++start) {
    const std::size_t x = (first + start) / plane, within = (first + start) % plane;
    std::byte* to =
        &volume.bytes[((within % size.z * size.y + within / size.z) * size.x + x) * width];
    for (std::size_t i = start; i < count; i += plane, to += width)
      std::memcpy(to, &piece[i * width], width);
  }
}

void read_transposed(FrameReader& reader, bool swap, Volume& volume) {
  const std::size_t width = size_of(volume.type);
  volume.bytes.resize(volume.voxel_count() * width);
  std::vector<std::byte> piece;
  for (std::size_t done = 0; done < volume.bytes.size(); done += piece.size()) {
    piece.resize(std::min(transposed_piece_bytes, volume.bytes.size() - done));
    reader.read(piece);
    if (swap) swap_bytes(piece, width);
    with_type(volume.type, [&](auto zero) { transpose<sizeof zero>(piece, done / width, volume); });
  }
}

void read_in_order(FrameReader& reader, bool swap, Volume& volume) {
  const std::size_t length = volume.voxel_count() * size_of(volume.type);
  // Reserved pages cost nothing until they are filled, so a false header takes no memory.
  volume.bytes.reserve(length);
  while (volume.bytes.size() < length) {
    const auto piece = volume.grow(std::min(piece_bytes, length - volume.bytes.size()));
    reader.read(piece);
    if (swap) swap_bytes(piece, size_of(volume.type));
  }
}

template <std::size_t width>
void swap_each(std::span<std::byte> bytes) {
  for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
    for (std::size_t i = 0; i < width / 2; ++i) std::swap(bytes[at + i], bytes[at + width - 1 - i]);
  }
}

}  // namespace

void swap_bytes(std::span<std::byte> bytes, std::size_t width) {
  if (width == 2) swap_each<2>(bytes);
  if (width == 4) swap_each<4>(bytes);
  if (width == 8) swap_each<8>(bytes);
}

std::uint64_t Array::elements() const {
  std::uint64_t count = 1;
  for (const Axis& axis : axes) count *= axis.length;
  return count;
}

Volume plan_volume(const Array& array) {
  constexpr Count too_many = Count{1} << 32U;
  Size3 size{1};
  Count frames = 1;
  for (int spatial = 0; const Axis& axis : array.axes) {
    if (axis.length == 0)
      throw std::runtime_error("it is empty: an axis has no voxels. Export it again.");
    if (axis.spatial && spatial < 3) {
      size[spatial++] = axis.length;
    } else {
      frames = std::min(frames * axis.length, too_many);
    }
  }
  Volume volume = plan_volume(size, array.type);
  if (frames == too_many || frames * product(size) >= Count{1} << 56U) {
    throw std::runtime_error("it declares more frames than a file can hold. Export it again.");
  }
  volume.frames = static_cast<std::uint64_t>(frames);
  return volume;
}

void read_array(Input& input, const Array& array, std::uint64_t frame, Volume& volume) {
  require_frame(volume, frame);
  Placement placement{.first = input.position(),
                      .end = input.position() + array.bytes(),
                      .big_endian = array.big_endian,
                      .reversed = array.reversed};
  std::uint64_t faster = 1;
  for (int spatial = 0; const Axis& axis : array.axes) {
    const std::uint64_t stride =
        size_of(array.type) * (array.reversed ? array.elements() / (faster * axis.length) : faster);
    faster *= axis.length;
    if (axis.spatial && spatial < 3) {
      placement.stride[spatial++] = stride;
    } else {
      placement.first += frame % axis.length * stride;
      frame /= axis.length;
    }
  }
  read_voxels(input, placement, volume);
}

void read_voxels(Input& input, const Placement& placement, Volume& volume) {
  input.expect(placement.end);
  FrameReader reader(input, placement, volume);
  (placement.reversed ? read_transposed : read_in_order)(reader, placement.big_endian, volume);
  reader.skip_to(placement.end);
  input.finish(placement.end);
}

}  // namespace dim3viz
