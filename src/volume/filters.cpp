#include "volume/filters.h"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/numbers.h"
#include "base/text.h"

namespace dim3viz {
namespace {

constexpr std::string_view gzip_signature = "\x1f\x8b";

class Inflater : public Input::Source {
 public:
  explicit Inflater(Input packed) : packed_(std::move(packed)) {
    // Adding 32 accepts both gzip's and zlib's wrapping.
    if (inflateInit2(&stream_, MAX_WBITS + 32) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> into) override {
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = static_cast<uInt>(into.size());
    while (stream_.avail_out > 0 && !ended_) step();
    return into.size() - stream_.avail_out;
  }

  bool cut_short() const override { return cut_short_; }

 private:
  void step() {
    const std::string_view next = packed_.peek();
    stream_.next_in = reinterpret_cast<const Bytef*>(next.data());
    stream_.avail_in = static_cast<uInt>(next.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    packed_.skip(next.size() - stream_.avail_in);
    if (status == Z_STREAM_END) {
      // Parallel compressors write several members.
      ended_ = !packed_.starts_with(gzip_signature);
      inflateReset(&stream_);
    } else if (status == Z_BUF_ERROR) {
      ended_ = cut_short_ = true;
    } else if (status != Z_OK) {
      throw std::runtime_error(packed_.subject() +
                               " has damaged compressed data. Copy or download it again.");
    }
  }

  Input packed_;
  z_stream stream_{};
  bool ended_ = false;
  bool cut_short_ = false;
};

template <class T>
std::optional<T> value_of(std::string_view word, double scale) {
  if constexpr (std::is_integral_v<T>) {
    if (const auto exact = to_number<T>(word); exact && scale == 1) return exact;
    // Some writers print whole numbers as 1.000e+00.
    const double real = to_number<double>(word).value_or(NAN) * scale;
    const double whole = std::round(real);
    using Limits = std::numeric_limits<T>;
    const bool fits = whole >= static_cast<double>(Limits::min()) &&
                      whole < static_cast<double>(Limits::max()) + 1;
    if (fits && (whole == real || scale != 1)) return static_cast<T>(whole);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (const auto real = to_number<double>(word)) return static_cast<T>(*real * scale);
  }
  return std::nullopt;
}

class Numbers : public Input::Source {
 public:
  Numbers(Input text, VoxelType type, std::uint64_t count, double scale)
      : text_(std::move(text)), type_(type), count_(count), scale_(scale) {}

  std::size_t read(std::span<char> into) override {
    return with_type(type_, [&](auto zero) {
      std::size_t at = 0;
      constexpr std::size_t width = sizeof zero;
      for (; done_ < count_ && at + width <= into.size(); at += width, ++done_) {
        const auto value = next<decltype(zero)>();
        std::memcpy(&into[at], &value, sizeof value);
      }
      return at;
    });
  }

 private:
  template <class T>
  T next() {
    const std::string_view word = next_word(text_);
    if (word.empty()) truncated(text_.subject(), counted(count_, "number"), done_);
    if (const auto value = value_of<T>(word, scale_)) return *value;
    throw std::runtime_error(fmt::format(
        "{} has {} as value {}, which is not a valid {}. Correct the value or the type.",
        text_.subject(), excerpt(word), grouped(done_ + 1), name_of(type_)));
  }

  Input text_;
  VoxelType type_;
  std::uint64_t count_;
  double scale_;
  std::uint64_t done_ = 0;
};

class Hex : public Input::Source {
 public:
  explicit Hex(Input text) : text_(std::move(text)) {}

  std::size_t read(std::span<char> into) override {
    for (std::size_t i = 0; i < into.size(); ++i) {
      const auto high = digit(), low = digit();
      if (!high || !low) return i;
      into[i] = static_cast<char>(*high * 16 + *low);
    }
    return into.size();
  }

 private:
  std::optional<unsigned> digit() {
    for (char c = 0; text_.read({&c, 1}) == 1;) {
      if (is_space(c)) continue;
      if (unsigned value = 0; std::from_chars(&c, &c + 1, value, 16).ec == std::errc{})
        return value;
      throw std::runtime_error(
          fmt::format("{} has {} among its hexadecimal digits. Correct it or the encoding.",
                      text_.subject(), excerpt({&c, 1})));
    }
    return std::nullopt;
  }

  Input text_;
};

class Bits : public Input::Source {
 public:
  explicit Bits(Input bits) : bits_(std::move(bits)) {}

  std::size_t read(std::span<char> into) override {
    std::size_t at = 0;
    for (char byte = 0; at + 8 <= into.size() && bits_.read({&byte, 1}) == 1;) {
      for (int bit = 7; bit >= 0; --bit) into[at++] = static_cast<char>(byte >> bit & 1);
    }
    return at;
  }

 private:
  Input bits_;
};

template <class Filter, class... Arguments>
Input filtered(Input input, Arguments... arguments) {
  Progress& progress = input.progress();
  std::string subject = input.subject();
  return {std::make_unique<Filter>(std::move(input), arguments...), progress, std::move(subject)};
}

}  // namespace

Input inflated(Input packed) { return filtered<Inflater>(std::move(packed)); }

Input unpacked(Input input) {
  return input.starts_with(gzip_signature) ? inflated(std::move(input)) : std::move(input);
}

Input from_text(Input text, VoxelType type, std::uint64_t count, double scale) {
  if (text.starts_with(byte_order_mark)) text.skip(byte_order_mark.size());
  return filtered<Numbers>(std::move(text), type, count, scale);
}

Input from_hex(Input text) { return filtered<Hex>(std::move(text)); }

Input from_bits(Input bits) { return filtered<Bits>(std::move(bits)); }

std::string_view next_word(Input& text) {
  constexpr std::size_t longest = 400;  // The largest double, written in full.
  const auto separates = [](char c) { return is_space(c) || c == ',' || c == ';'; };
  while (!text.peek().empty() && separates(text.peek().front())) text.skip(1);
  const std::string_view rest = text.peek(longest).substr(0, longest);
  const std::string_view word(rest.begin(), std::ranges::find_if(rest, separates));
  text.skip(word.size());
  return word;
}

}  // namespace dim3viz
