#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace dim3viz {

/// Some of the bytes of a region. A page that is wholly in or out takes no room for its bits, and
/// copies share their pages.
class ByteSet {
 public:
  static constexpr std::uint64_t page_size = 16U << 10U;
  using Bits = std::array<std::uint64_t, page_size / 64>;

  /// The end is left out.
  struct Range {
    std::uint64_t start = 0, end = 0;
  };

  void add(Range range);
  void add(const ByteSet& other);
  void add_page(std::uint64_t page, std::shared_ptr<Bits> bits);
  void remove(Range range);

  bool empty() const { return pages_.empty(); }
  bool has(std::uint64_t byte) const;
  bool covers(const ByteSet& other) const;
  std::uint64_t size() const;

  /// From its first byte to just past its last.
  Range hull() const;

  std::optional<std::uint64_t> first_in_common(const ByteSet& other) const;

  /// Null for a page of which it has nothing.
  const Bits* bits_of(std::uint64_t page) const;
  static bool is_full(const Bits* bits);

  void for_each_page(const std::function<void(std::uint64_t page)>& visit) const;

  /// Visits each longest run of its bytes within a range, in order.
  void for_each_run(Range within, const std::function<void(Range)>& visit) const;

  /// Likewise for the bytes that it lacks.
  void for_each_gap(Range within, const std::function<void(Range)>& visit) const;

  /// Calls `use(word, mask)` for each word of bits that has some of a range.
  template <class Use>
  static void for_each_word(Range range, const Use& use) {
    for (std::uint64_t at = range.start; at < range.end; at = (at / 64 + 1) * 64) {
      const std::uint64_t count = std::min(64 - at % 64, range.end - at);
      use(at / 64, ~std::uint64_t{0} >> (64 - count) << at % 64);
    }
  }

 private:
  Bits& own_page(std::uint64_t page);
  void tidy(std::uint64_t page);

  std::map<std::uint64_t, std::shared_ptr<Bits>> pages_;
};

}  // namespace dim3viz
