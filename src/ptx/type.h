#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace dim3viz::ptx {

/// One of PTX's fundamental types, such as `.u32` or `.f16x2`.
struct Type {
  enum Kind : std::uint8_t { bits, unsigned_int, signed_int, floating, brain_float, predicate };

  Kind kind = bits;
  std::uint8_t size = 4;  ///< In bytes.
  bool pair = false;      ///< Two 16-bit floats side by side.

  bool is_float() const { return kind == floating || kind == brain_float; }
  bool is_integer() const { return kind <= signed_int; }
  bool is_half() const { return is_float() && (size == 2 || pair); }

  bool operator==(const Type&) const = default;
};

inline constexpr Type pred{Type::predicate, 1}, u8{Type::unsigned_int, 1},
    u32{Type::unsigned_int, 4}, u64{Type::unsigned_int, 8}, f16{Type::floating, 2},
    bf16{Type::brain_float, 2}, f32{Type::floating, 4}, f64{Type::floating, 8};

/// By its name without the dot.
std::optional<Type> find_type(std::string_view name);
std::string_view name_of(Type type);

enum class Space : std::uint8_t { generic, global, shared, constant, local, parameter };

std::optional<Space> find_space(std::string_view name);

}  // namespace dim3viz::ptx
