#pragma once

#include <functional>
#include <memory>
#include <span>

#include "launch/dim3.h"
#include "ptx/kernel.h"

namespace dim3viz {

/// Memory that an earlier launch has left, and that an argument stands for.
struct Held {
  unsigned region = 0;
  /// The argument cannot be that memory itself, so it gets its bytes, as if the host had copied
  /// them.
  bool copied = false;
  std::uint64_t start = 0;  ///< The byte of it that a recorded pointer points to.
};

/// A buffer's contents that are already at hand, as those of a volume that is open.
struct Supplied {
  Size3 size{1};
  std::function<void(std::span<std::byte>)> write;
};

/// Where a value comes from.
enum class Origin : std::uint8_t {
  given,    ///< By the user.
  read,     ///< From the source file.
  earlier,  ///< From an earlier launch.
  guessed,
  recorded  ///< The program's own host code has set it.
};

/// "user", "file", "earlier", "guess" or "recording".
std::string_view name_of(Origin origin);

/// An input of the kernel, and what it is set to.
struct Argument {
  ptx::Input input;
  std::string value;  ///< As `--arg` takes it. Empty for a variable that keeps its value.
  Origin origin = Origin::guessed;
  bool grows = false;       ///< It is a buffer whose size is a guess.
  bool lacks_fill = false;  ///< It is a buffer whose values are a guess.
  std::optional<Held> held;
  std::shared_ptr<const Supplied> supplied;  ///< In place of the file that `value` names.

  Origin size_origin() const { return grows ? Origin::guessed : origin; }
  Origin fill_origin() const { return lacks_fill ? Origin::guessed : origin; }

  /// Whether the host code states it, in the source or as it ran.
  bool is_from_host() const { return origin == Origin::read || origin == Origin::recorded; }

  /// Its value, if it is an integer that could be the size of a buffer.
  std::optional<std::uint64_t> as_size() const;
};

const Argument& argument_named(const std::vector<Argument>& arguments, std::string_view name);

/// The value of a pointer: `22:iota+3` or `&in+3`.
struct PointerValue {
  explicit PointerValue(std::string_view text);

  bool is_alias() const { return buffer.starts_with('&'); }
  std::string text() const;

  /// The parts of `64x64:iota`. The fill is empty if there is none.
  std::string size() const { return buffer.substr(0, buffer.find(':')); }
  std::string fill() const { return buffer.substr(std::min(size().size() + 1, buffer.size())); }

  std::string buffer;
  std::uint64_t offset = 0;  ///< In elements.
};

/// One for each of the kernel's inputs: as `stated` says (`NAME=VALUE`; the last counts), or else a
/// default that suits data of `size`. Those of `stated` that are also in `from_file` are marked as
/// read. Throws std::invalid_argument for a name that the kernel lacks.
std::vector<Argument> choose_arguments(const ptx::Kernel& kernel,
                                       const std::vector<std::string>& stated, Size3 size,
                                       const std::vector<std::string>& from_file = {});

/// No default buffer is larger.
inline constexpr std::uint64_t largest_default_buffer = std::uint64_t{1} << 31U;

}  // namespace dim3viz
