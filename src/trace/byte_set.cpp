#include "trace/byte_set.h"

#include <algorithm>
#include <bit>

namespace dim3viz {
namespace {

constexpr std::uint64_t all_ones = ~std::uint64_t{0};

/// Shared by every page that is wholly in a set, and never changed.
const std::shared_ptr<ByteSet::Bits>& full_page() {
  static ByteSet::Bits ones = [] {
    ByteSet::Bits bits;
    bits.fill(all_ones);
    return bits;
  }();
  static const std::shared_ptr<ByteSet::Bits> unowned(std::shared_ptr<void>(), &ones);
  return unowned;
}

/// Calls `use(page, part)` for the part of the range in each page, counted from that page's start.
template <class Use>
void for_each_page_of(ByteSet::Range range, const Use& use) {
  constexpr std::uint64_t size = ByteSet::page_size;
  for (std::uint64_t at = range.start; at < range.end; at = (at / size + 1) * size)
    use(at / size, ByteSet::Range{at % size, std::min(size, range.end - at / size * size)});
}

/// The first bit from `at` on that has this value, or `end`.
std::uint64_t find_bit(const ByteSet::Bits& bits, std::uint64_t at, std::uint64_t end, bool value) {
  for (; at < end; at = (at / 64 + 1) * 64) {
    const std::uint64_t word = (value ? bits[at / 64] : ~bits[at / 64]) >> at % 64;
    if (word != 0) return std::min(end, at + std::countr_zero(word));
  }
  return end;
}

}  // namespace

bool ByteSet::is_full(const Bits* bits) { return bits == full_page().get(); }

ByteSet::Bits& ByteSet::own_page(std::uint64_t page) {
  std::shared_ptr<Bits>& bits = pages_[page];
  if (bits.use_count() != 1) bits = bits ? std::make_shared<Bits>(*bits) : std::make_shared<Bits>();
  return *bits;
}

void ByteSet::tidy(std::uint64_t page) {
  std::shared_ptr<Bits>& bits = pages_.at(page);
  if (*bits == *full_page()) {
    bits = full_page();
  } else if (*bits == Bits{}) {
    pages_.erase(page);
  }
}

void ByteSet::add(Range range) {
  for_each_page_of(range, [&](std::uint64_t page, Range part) {
    if (part.end - part.start == page_size) pages_[page] = full_page();
    if (is_full(bits_of(page))) return;
    Bits& bits = own_page(page);
    for_each_word(part, [&](std::uint64_t word, std::uint64_t mask) { bits[word] |= mask; });
    tidy(page);
  });
}

void ByteSet::add_page(std::uint64_t page, std::shared_ptr<Bits> bits) {
  const Bits* ours = bits_of(page);
  if (is_full(ours) || ours == bits.get()) return;
  if (ours == nullptr || is_full(bits.get())) {
    pages_[page] = std::move(bits);
  } else {
    Bits& sum = own_page(page);
    std::ranges::transform(sum, *bits, sum.begin(), std::bit_or());
  }
  if (!is_full(bits_of(page))) tidy(page);
}

void ByteSet::add(const ByteSet& other) {
  for (const auto& [page, bits] : other.pages_) add_page(page, bits);
}

void ByteSet::remove(Range range) {
  for_each_page_of(range, [&](std::uint64_t page, Range part) {
    if (part.end - part.start == page_size) pages_.erase(page);
    if (bits_of(page) == nullptr) return;
    Bits& bits = own_page(page);
    for_each_word(part, [&](std::uint64_t word, std::uint64_t mask) { bits[word] &= ~mask; });
    tidy(page);
  });
}

const ByteSet::Bits* ByteSet::bits_of(std::uint64_t page) const {
  const auto found = pages_.find(page);
  return found == pages_.end() ? nullptr : found->second.get();
}

bool ByteSet::has(std::uint64_t byte) const {
  const Bits* bits = bits_of(byte / page_size);
  return bits != nullptr && ((*bits)[byte % page_size / 64] >> byte % 64 & 1U) != 0;
}

bool ByteSet::covers(const ByteSet& other) const {
  return std::ranges::all_of(other.pages_, [&](const auto& entry) {
    const Bits *ours = bits_of(entry.first), *theirs = entry.second.get();
    return ours != nullptr &&
           (is_full(ours) || ours == theirs ||
            std::ranges::equal(*ours, *theirs, [](auto a, auto b) { return (b & ~a) == 0; }));
  });
}

std::uint64_t ByteSet::size() const {
  std::uint64_t bytes = 0;
  for (const auto& [page, bits] : pages_) {
    if (is_full(bits.get())) {
      bytes += page_size;
    } else {
      for (const std::uint64_t word : *bits) bytes += std::popcount(word);
    }
  }
  return bytes;
}

ByteSet::Range ByteSet::hull() const {
  if (empty()) return {};
  const auto& [first, head] = *pages_.begin();
  const auto& [last, tail] = *pages_.rbegin();
  std::size_t word = tail->size() - 1;
  while ((*tail)[word] == 0) --word;
  return {first * page_size + find_bit(*head, 0, page_size, true),
          last * page_size + word * 64 + std::bit_width((*tail)[word])};
}

std::optional<std::uint64_t> ByteSet::first_in_common(const ByteSet& other) const {
  if (other.pages_.size() < pages_.size()) return other.first_in_common(*this);
  for (const auto& [page, ours] : pages_) {
    const Bits* theirs = other.bits_of(page);
    for (std::size_t word = 0; theirs != nullptr && word < theirs->size(); ++word) {
      if (const std::uint64_t both = (*ours)[word] & (*theirs)[word]; both != 0)
        return page * page_size + word * 64 + std::countr_zero(both);
    }
  }
  return std::nullopt;
}

void ByteSet::for_each_page(const std::function<void(std::uint64_t)>& visit) const {
  for (const auto& entry : pages_) visit(entry.first);
}

void ByteSet::for_each_run(Range within, const std::function<void(Range)>& visit) const {
  Range run;
  for (auto entry = pages_.lower_bound(within.start / page_size);
       entry != pages_.end() && entry->first * page_size < within.end; ++entry) {
    const std::uint64_t base = entry->first * page_size,
                        end = std::min(page_size, within.end - base);
    const Bits& bits = *entry->second;
    std::uint64_t at = std::max(within.start, base) - base;
    while ((at = find_bit(bits, at, end, true)) < end) {
      if (base + at != run.end) {
        if (run.start != run.end) visit(run);
        run.start = base + at;
      }
      at = is_full(&bits) ? end : find_bit(bits, at, end, false);
      run.end = base + at;
    }
  }
  if (run.start != run.end) visit(run);
}

void ByteSet::for_each_gap(Range within, const std::function<void(Range)>& visit) const {
  std::uint64_t at = within.start;
  for_each_run(within, [&](Range run) {
    if (at < run.start) visit({at, run.start});
    at = run.end;
  });
  if (at < within.end) visit({at, within.end});
}

}  // namespace dim3viz
