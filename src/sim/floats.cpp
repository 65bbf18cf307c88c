#include "sim/floats.h"

namespace dim3viz::sim {
namespace {

struct Format {
  unsigned fraction_bits;
  int least_exponent;
  unsigned infinity;
};

Format format_of(Type half) {
  return half.kind == Type::brain_float ? Format{7, -126, 0x7f80} : Format{10, -14, 0x7c00};
}

double decode_half(unsigned bits, Type type) {
  const auto value =
      std::bit_cast<float>(type.kind == Type::brain_float ? bits << 16U : single_of_half(bits));
  return std::isnan(value) ? NAN : value;
}

unsigned encode_half(double value, Format format) {
  if (std::isnan(value)) return 0x7fff;
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | format.infinity;
  const int exponent = std::max(std::ilogb(value), format.least_exponent);
  // A fraction that rounds up to the next power of two carries into the exponent by itself.
  const double fraction =
      std::nearbyint(std::ldexp(value, static_cast<int>(format.fraction_bits) - exponent));
  const unsigned magnitude =
      (static_cast<unsigned>(exponent - format.least_exponent) << format.fraction_bits) +
      static_cast<unsigned>(std::abs(fraction));
  if (magnitude < format.infinity) return sign | magnitude;
  const int mode = std::fegetround();
  const bool away = mode == FE_TONEAREST || mode == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  return sign | (away ? format.infinity : format.infinity - 1);
}

}  // namespace

double decode(std::uint64_t bits, Type type) {
  if (type.is_half()) return decode_half(bits & 0xffffU, type);
  if (type.size == 8) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

std::uint64_t encode(double value, Type type) {
  if (type.is_half()) return encode_half(value, format_of(type));
  if (type.size == 8) return std::bit_cast<std::uint64_t>(value);
  return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace dim3viz::sim
