#include "launch/notation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <stdexcept>
#include <vector>
#include "base/pattern.h"
#include "base/text.h"

namespace dim3viz {
namespace {

constexpr std::uint64_t largest_unsigned = std::numeric_limits<unsigned>::max();
constexpr std::uint64_t most_elements = std::uint64_t{1} << 63U;
constexpr std::size_t longest_text = 200;

[[noreturn]] void refuse(std::string_view text, std::string_view why) {
  throw std::invalid_argument(fmt::format("\"{}\" {}", text, why));
}

std::uint64_t parse_component(std::string_view text, const std::string& word, std::uint64_t most) {
  static const Pattern whole(R"(\+?(\d+)u?)");
  static const Pattern negative(R"((-|−)\s*[\d.]+)");
  static const Pattern fractional(R"(\d*\.\d+|\d+\.)");
  if (negative.match(word)) refuse(text, "has a negative number. Use 0 or more.");
  if (fractional.match(word)) {
    refuse(text, "has a decimal point. Use whole numbers, rounding a grid's size up.");
  }
  const auto match = whole.match(word);
  if (!match) {
    refuse(text, "is not made of whole numbers. Write digits, such as 256, 16,16 or 8x8x4.");
  }
  const std::string digits = (*match)[1];
  if (digits.size() > 1 && digits.front() == '0') {
    refuse(text, "is ambiguous. Leave out thousands separators and leading zeros: 1024 or 1,24.");
  }
  std::uint64_t value = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (result.ec != std::errc{} || value > most) {
    refuse(text, fmt::format("is too large. Use numbers up to {}.", most));
  }
  return value;
}

std::vector<std::uint64_t> parse_components(std::string_view text, std::uint64_t most) {
  if (text.size() > longest_text) {
    refuse(text.substr(0, 20), "and what follows is too long. Give one to three whole numbers.");
  }
  // Slides and web pages put no-break and thin spaces into pasted text.
  static const Pattern odd_space("\u00a0|\u2009|\u202f");
  static const Pattern wrapped(
      R"((?:(?:dim3|uint3)\s*\w*\s*)?(?:\((.*)\)|\[(.*)\]|\{(.*)\})\s*;?)");
  static const Pattern hexadecimal(R"((^|[^\dx])0x\w)");
  static const Pattern separator(R"(\s*(?:[,;x*]|×)\s*|\s+)");
  std::string list = folded(odd_space.replace_in(std::string(text), " "));
  if (const auto match = wrapped.match(list)) {
    list = folded((*match)[1] + (*match)[2] + (*match)[3]);
  }
  if (hexadecimal.first_in(list)) {
    refuse(text, "is ambiguous. Write hexadecimal numbers in decimal, or use commas: 0,16.");
  }
  list += ',';  // So that a separator ends each word, even the empty last one of "16x".
  std::vector<std::uint64_t> values;
  std::size_t start = 0;
  for (const Match& gap : separator.all_in(list)) {
    values.push_back(parse_component(text, list.substr(start, gap.start - start), most));
    start = gap.end;
  }
  return values;
}

Size3 parse_triple(std::string_view text, std::uint64_t most, std::uint64_t missing) {
  auto values = parse_components(text, most);
  if (values.size() > 3) refuse(text, "has more than three numbers. Give x, x,y or x,y,z.");
  values.resize(3, missing);
  return {values[0], values[1], values[2]};
}

}  // namespace

Dim3 parse_dim3(std::string_view text) { return parse_triple(text, largest_unsigned, 1); }

Dim3 parse_block(std::string_view text) {
  const Dim3 block = parse_dim3(text);
  if (product(glm::max(block, 1U)) > largest_unsigned) {
    refuse(text, "is too large: over 4294967295 threads, where a block holds at most 1024.");
  }
  return block;
}

Dim3 parse_index(std::string_view text) { return parse_triple(text, largest_unsigned, 0); }

Size3 parse_element(std::string_view text) { return parse_triple(text, most_elements, 0); }

Size3 parse_size(std::string_view text) {
  const Size3 size = parse_triple(text, most_elements, 1);
  if (size.x == 0 || size.y == 0 || size.z == 0) refuse(text, "has a zero. Use sizes from 1 up.");
  if (Count{size.x} * size.y > most_elements || product(size) > most_elements) {
    refuse(text, "is too large. Use at most 2^63 elements in all.");
  }
  return size;
}

unsigned parse_unsigned(std::string_view text) {
  const auto values = parse_components(text, largest_unsigned);
  if (values.size() != 1) refuse(text, "is not one number. Write it without separators.");
  return static_cast<unsigned>(values.front());
}

std::string join(Size3 value, int components, std::string_view separator) {
  std::string text = std::to_string(value.x);
  for (int axis = 1; axis < components; ++axis) {
    text += separator;
    text += std::to_string(value[axis]);
  }
  return text;
}

std::string shape(Size3 size) { return join(size, rank(size), " × "); }

std::string tuple(Size3 value, int components) {
  const std::string list = join(value, components, ", ");
  return components == 1 ? list : "(" + list + ")";
}

}  // namespace dim3viz
