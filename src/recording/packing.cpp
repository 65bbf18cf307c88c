#include "recording/packing.h"

#include <zlib.h>

#include "recording/encoding.h"

namespace dim3viz::recorded {
namespace {

std::string deflated(std::string_view bytes, int strategy, int level = Z_DEFAULT_COMPRESSION) {
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS, 8, strategy) != Z_OK)
    throw std::bad_alloc();
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

/// A page is packed as the differences between bytes that lie this far apart, taken in that stride.
/// The high bytes of neighbouring numbers then make long runs.
constexpr std::size_t plane_stride = 8;

}  // namespace

std::string pack(std::string_view bytes) {
  // The times of a million spans would take many seconds at the usual level, and gain little.
  constexpr std::size_t large = 4U << 20U;
  return deflated(bytes, Z_DEFAULT_STRATEGY,
                  bytes.size() < large ? Z_DEFAULT_COMPRESSION : Z_BEST_SPEED);
}

std::string unpack(std::string_view packed, std::size_t size) {
  constexpr std::size_t best_ratio = 1032;
  if (size / best_ratio > packed.size()) throw Damaged("compressed data is too short");
  std::string bytes(size, '\0');
  uLongf length = size;
  if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length,
                 reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK ||
      length != size)
    throw Damaged("compressed data cannot be read");
  return bytes;
}

std::string pack_page(std::span<const std::byte> page) {
  std::string planes(page.size(), '\0');
  char* next = planes.data();
  for (std::size_t plane = 0; plane < plane_stride; ++plane) {
    unsigned last = 0;
    for (std::size_t i = plane; i < page.size(); i += plane_stride) {
      const auto byte = std::to_integer<unsigned>(page[i]);
      *next++ = static_cast<char>(byte - last);
      last = byte;
    }
  }
  return deflated(planes, Z_RLE);
}

void unpack_page(std::string_view packed, std::span<std::byte> page) {
  const std::string planes = unpack(packed, page.size());
  const char* next = planes.data();
  for (std::size_t plane = 0; plane < plane_stride; ++plane) {
    unsigned last = 0;
    for (std::size_t i = plane; i < page.size(); i += plane_stride) {
      last += static_cast<unsigned char>(*next++);
      page[i] = static_cast<std::byte>(last);
    }
  }
}

}  // namespace dim3viz::recorded
