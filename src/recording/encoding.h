#pragma once

// Values as bytes. A number takes seven bits to a byte, lowest first, but a double has its own
// eight bytes. A list is its length and then its items, and a struct is the fields that its
// `describe` names, in that order.

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "launch/finding.h"

namespace dim3viz::recorded {

/// The bytes are not what a `Writer` would have made. It says what is wrong, as a clause.
struct Damaged : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// `T`, with or without const.
template <class V, class T>
concept Is = std::is_same_v<std::remove_const_t<V>, T>;

/// An enumeration's value, and the last one that it has.
template <class Enum>
struct UpTo {
  Enum& value;
  std::remove_const_t<Enum> last;
};
template <class Enum>
UpTo(Enum&, std::remove_const_t<Enum>) -> UpTo<Enum>;

class Writer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  static constexpr bool has_clusters = true;

  std::string bytes;

 private:
  void put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
    bytes += static_cast<char>(number);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      put_number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, float>) {
      put_number(std::bit_cast<std::uint32_t>(value));
    } else {
      describe(*this, value);
    }
  }
  void put(double number) {
    bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
  }
  void put(int number) { put_number(static_cast<unsigned>(number)); }
  /// By its name, since codes are added in the middle of their list.
  void put(Code code) { put(name_of(code)); }
  template <class Enum>
  void put(const UpTo<Enum>& choice) {
    put_number(static_cast<std::uint64_t>(choice.value));
  }

  void put(std::string_view text) {
    put_number(text.size());
    bytes += text;
  }
  void put(const std::string& text) { put(std::string_view(text)); }
  void put(const std::vector<std::byte>& raw) {
    put(std::string_view(reinterpret_cast<const char*>(raw.data()), raw.size()));
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T, std::size_t count>
  void put(const std::array<T, count>& items) {
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put_number(items.size());
    for (const T& item : items) put(item);
  }
  template <class Key, class T>
  void put(const std::map<Key, T>& items) {
    put_number(items.size());
    for (const auto& [key, item] : items) (*this)(key, item);
  }
};

/// Throws Damaged. Whatever the bytes say, the values that it makes take a bounded amount of
/// memory.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&&... values) {
    (get(values), ...);
  }

  std::string_view rest() const { return rest_; }

  bool has_clusters = true;  ///< The launches of version 1 had none.

 private:
  std::uint64_t get_number(std::uint64_t most);
  /// The length of a list whose items take this much memory each.
  std::size_t get_count(std::size_t item_size);

  template <class T>
  void get(T& value) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(get_number(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_same_v<T, float>) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(get_number(~0U)));
    } else {
      describe(*this, value);
    }
  }
  void get(int& number) { number = static_cast<int>(get_number(~0U)); }
  void get(double& number);
  void get(Code& code);
  template <class Enum>
  void get(UpTo<Enum>& choice) {
    choice.value = static_cast<Enum>(get_number(static_cast<std::uint64_t>(choice.last)));
  }

  void get(std::string_view& text);
  void get(std::string& text);
  void get(std::vector<std::byte>& raw);
  void get(std::vector<bool>& flags);

  template <class T>
  void get(std::optional<T>& value) {
    if (get_number(1) == 1) get(value.emplace());
  }
  template <class T, std::size_t count>
  void get(std::array<T, count>& items) {
    for (T& item : items) get(item);
  }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(get_count(sizeof(T)));
    for (T& item : items) get(item);
  }
  template <class Key, class T>
  void get(std::map<Key, T>& items) {
    for (std::size_t left = get_count(sizeof(Key) + sizeof(T)); left > 0; --left) {
      Key key{};
      get(key);
      get(items[key]);
    }
  }

  std::string_view rest_;
  std::size_t room_ = std::size_t{1} << 30U;  ///< What is left of the memory that lists may take.
};

}  // namespace dim3viz::recorded
