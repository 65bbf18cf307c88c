#include "subject/differences.h"

#include <fmt/format.h>

#include <cstring>

#include "launch/notation.h"
#include "trace/values.h"

namespace dim3viz {
namespace {

/// The median size of a sample of its finite numbers.
double typical_size(const Components& numbers) {
  std::vector<double> sizes;
  for (std::uint64_t i = 0; i < numbers.size(); i += numbers.size() / 4096 + 1) {
    if (const double value = numbers.get(i); std::isfinite(value)) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

std::string number_text(const Components& numbers, std::uint64_t index) {
  const ptx::Type type = numbers.type(index);
  const double value = numbers.get(index);
  if (type.is_float())
    return type.size == 8 ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
  if (type.size < 8) return fmt::format("{:.0f}", value);
  const std::uint64_t bits = numbers.bits(index);
  return value < 0 ? fmt::to_string(static_cast<std::int64_t>(bits)) : fmt::to_string(bits);
}

}  // namespace

bool differ_by_rounding(double a, double b, ptx::Type type, double typical) {
  const int digits = type.kind == ptx::Type::brain_float ? 8
                     : type.is_half()                    ? 11
                     : type.size == 4                    ? 24
                                                         : 53;
  const double last_place = std::ldexp(1.0, 1 - digits),
               larger = std::max(std::abs(a), std::abs(b));
  if (!std::isfinite(a - b)) return false;
  // Whole numbers that are this small were worked out exactly.
  if (a == std::trunc(a) && b == std::trunc(b) && larger * last_place < 1.0 / 8) return false;
  const double places = digits < 24 ? 4 : digits == 24 ? 84 : 4500;
  // A sum that nearly cancels keeps the errors of its terms.
  return std::abs(a - b) <= last_place * std::max(places * larger, places / 8 * typical);
}

Comparison::Output find_differences(const std::string& name, const HeldBuffer& own,
                                    const HeldBuffer& other, std::optional<double> tolerance) {
  const ptx::Element& element = own.buffer->input.element;
  const std::uint64_t count = own.bytes.size() / element.size, each = element.components.size();
  const Components ours(element, own.bytes), theirs(element, other.bytes);
  const double typical = each == 0 ? 0 : typical_size(theirs);
  Comparison::Output output{.name = name, .differs = std::vector<bool>(count)};
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t at = index * element.size;
    const bool missing = at + element.size > other.bytes.size();
    if (!missing && std::memcmp(&own.bytes[at], &other.bytes[at], element.size) == 0) continue;
    bool differs = missing || each == 0, rounded = false;
    for (std::uint64_t i = index * each; i < (index + 1) * each && !differs; ++i) {
      const double a = ours.get(i), b = theirs.get(i);
      const ptx::Type type = ours.type(i);
      if (type.is_float() ? a == b || (std::isnan(a) && std::isnan(b))
                          : ours.bits(i) == theirs.bits(i))
        continue;
      rounded = type.is_float() && std::isfinite(a - b) &&
                (tolerance ? std::abs(a - b) <= *tolerance * std::max(std::abs(b), typical)
                           : differ_by_rounding(a, b, type, typical));
      differs = !rounded;
    }
    output.differs[index] = differs;
    if (differs && output.count++ == 0) output.first = index;
    output.rounded += rounded && !differs ? 1 : 0;
  }
  output.expected = [theirs, each](std::uint64_t index) {
    return index * each < theirs.size() ? theirs.get(index * each) : std::nan("");
  };
  return output;
}

std::string first_difference(const Comparison::Output& output, const HeldBuffer& own,
                             const HeldBuffer& other, std::string_view others_verb) {
  const Size3 size = own.buffer->size;
  const Size3 at{output.first % size.x, output.first / size.x % size.y,
                 output.first / size.x / size.y};
  std::string place = output.name;
  for (int axis = std::max(rank(size), 1) - 1; axis >= 0; --axis)
    place += fmt::format("[{}]", at[axis]);
  const ptx::Element& element = own.buffer->input.element;
  const std::uint64_t each = element.components.size();
  if (each == 0 || (output.first + 1) * element.size > other.bytes.size())
    return place + " is the first";
  const auto text_in = [&](const HeldBuffer& held) {
    std::vector<std::string> parts;
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(each, 8); ++i)
      parts.push_back(number_text({element, held.bytes}, output.first * each + i));
    return each == 1 ? parts[0]
                     : fmt::format("({}{})", fmt::join(parts, ", "), each > 8 ? ", …" : "");
  };
  return fmt::format("{} is {}, but {} {}", place, text_in(own), others_verb, text_in(other));
}

}  // namespace dim3viz
