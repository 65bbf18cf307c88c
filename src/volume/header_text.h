#pragma once

// What headers have in common.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace dim3viz {

[[noreturn]] void damaged(std::string_view format, std::string_view what);

/// A binary header's field.
template <class T>
T decoded(std::string_view bytes, std::size_t at, bool swap) {
  std::array<char, sizeof(T)> raw{};
  bytes.copy(raw.data(), raw.size(), at);
  if (swap) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

/// A header's values by name. Names match whatever their case and spaces.
class Fields {
 public:
  /// `format` names the format in messages.
  explicit Fields(std::string_view format) : format_(format) {}

  void add(std::string_view name, std::string_view value);

  bool has(std::string_view name) const;

  /// These throw if the field is absent, malformed, or there twice with different values.
  const std::string& text(std::string_view name) const;
  std::vector<double> reals(std::string_view name, std::size_t count) const;
  std::vector<std::int64_t> integers(std::string_view name, std::size_t count,
                                     std::int64_t least) const;

  std::int64_t integer_or(std::string_view name, std::int64_t absent, std::int64_t least) const {
    return has(name) ? integers(name, 1, least).front() : absent;
  }

  /// Says what the field is, and what it should be.
  [[noreturn]] void refuse(std::string_view name, std::string_view wanted) const;

 private:
  struct Value {
    std::string text;
    bool contradicted = false;
  };

  std::string_view format_;
  std::map<std::string, Value> values_;
};

}  // namespace dim3viz
