#pragma once

// Whole numbers: rounding them up, reading them and writing them.

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "base/host_device.h"

namespace dim3viz {

/// The largest legal launch has 9.4e21 threads, which 64 bits cannot count.
using Count = __uint128_t;

template <class T>
HOST_DEVICE constexpr T ceil_div(T a, T b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

template <class T>
constexpr T round_up(T a, T multiple) {
  return ceil_div(a, multiple) * multiple;
}

/// The whole word as a number. Reals include `nan` and `inf`.
template <class T>
std::optional<T> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

/// "1,048,576"
std::string grouped(Count count);

/// "1 block", "1,024 blocks"
std::string counted(Count count, std::string_view noun);

}  // namespace dim3viz
