#pragma once

#include <cstring>
#include <utility>

#include "raster/packet.h"

namespace dim3viz {

/// The numbers of the mask's lanes, followed by others.
inline Ints packing_of(Ints mask) {
#if DIM3VIZ_LANES == 16
  return std::bit_cast<Ints>(_mm512_maskz_compress_epi32(static_cast<__mmask16>(lanes_in(mask)),
                                                         std::bit_cast<__m512i>(lane_numbers())));
#else
  // Four bits to a lane.
  static constexpr auto table = [] {
    std::array<unsigned, 1U << packet_size> packings{};
    for (unsigned lanes = 1; lanes < packings.size(); ++lanes)
      packings[lanes] = packings[lanes & (lanes - 1)] << 4U | std::countr_zero(lanes);
    return packings;
  }();
  return std::bit_cast<Ints>(table[lanes_in(mask)] - Bits{}) >> 4 * lane_numbers() & 7;
#endif
}

/// Rays that wait for the same work, packed so that no lane is idle. `Packet` is made of `Floats`.
template <class Packet, int capacity>
class PacketQueue {
 public:
  bool empty() const { return size_ == 0; }

  void push(Ints mask, const Packet& packet) {
    const Ints packing = packing_of(mask);
    const auto fields = std::bit_cast<Fields>(packet);
#pragma GCC unroll 32
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Floats packed = permuted(fields[i], packing);
      std::memcpy(&columns_[i][size_], &packed, sizeof packed);
    }
    size_ += std::popcount(lanes_in(mask));
  }

  /// Empties it into `work(mask, packet)`, which may push those rays again. The lanes that are not
  /// in the mask repeat the first.
  template <class Work>
  void drain(const Work& work) {
    const int count = std::exchange(size_, 0);
    for (int first = 0; first < count; first += packet_size) {
      const Ints filled = lane_numbers() < count - first;
      Fields fields;
#pragma GCC unroll 32
      for (std::size_t i = 0; i < fields.size(); ++i) {
        std::memcpy(&fields[i], &columns_[i][first], sizeof(Floats));
        fields[i] = filled ? fields[i] : columns_[i][first];
      }
      work(filled, std::bit_cast<Packet>(fields));
    }
  }

 private:
  using Fields = std::array<Floats, sizeof(Packet) / sizeof(Floats)>;

  alignas(Floats) std::array<std::array<float, capacity + packet_size>, Fields().size()> columns_;
  int size_ = 0;
};

}  // namespace dim3viz
