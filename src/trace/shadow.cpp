#include "trace/shadow.h"

#include <algorithm>
#include <stdexcept>

#include "launch/dim3.h"

namespace dim3viz {

void Shadow::prepare(std::size_t index, unsigned shift) {
  if (index >= pages_.size()) pages_.resize(index + 1);
  Page& old = pages_[index];
  if (old.shift <= shift) return;
  const std::size_t bytes = std::min<std::uint64_t>(page_size, size_ - index * page_size);
  const std::size_t count = ceil_div<std::size_t>(bytes, 1U << shift);
  *spent_ += (count - old.cells.size()) * (sizeof(Cell) + 1);
  if (*spent_ > std::uint64_t{4} << 30U) {
    throw std::runtime_error(
        "Watching this much memory for races would take more than 4 GiB. Trace a smaller launch.");
  }
  Page page{shift, std::vector<Cell>(count), std::vector<std::uint8_t>(count)};
  for (std::size_t i = 0; i < count && old.shift != absent; ++i) {
    page.cells[i] = old.cells[i >> old.shift];
    page.writes[i] = old.writes[i >> old.shift];
  }
  old = std::move(page);
}

bool Shadow::absorb(Shadow& other) {
  pages_.resize(std::max(pages_.size(), other.pages_.size()));
  for (std::size_t index = 0; index < other.pages_.size(); ++index) {
    Page &ours = pages_[index], &theirs = other.pages_[index];
    if (ours.shift == absent) std::swap(ours, theirs);
    if (theirs.shift == absent) continue;
    prepare(index, theirs.shift);
    other.prepare(index, ours.shift);
    const auto touched = [](const Cell& cell) { return cell.write || cell.others[0]; };
    for (std::size_t i = 0; i < ours.cells.size(); ++i) {
      if (!touched(theirs.cells[i])) continue;
      if (touched(ours.cells[i]) && ours.writes[i] + theirs.writes[i] > 0) return false;
      ours.cells[i] = theirs.cells[i];
      ours.writes[i] = theirs.writes[i];
    }
  }
  return true;
}

BufferUse Shadow::use(std::uint64_t element_size) const {
  BufferUse use{.unwritten = size_ / element_size};
  std::uint64_t written_to = 0, rewritten_to = 0;  // Bytes whose elements have been counted.
  const auto fresh_elements = [&](std::uint64_t& counted_to, std::uint64_t start,
                                  std::uint64_t end) {
    if (end <= counted_to) return std::uint64_t{0};
    const std::uint64_t first = std::max(start, counted_to) / element_size,
                        last = ceil_div(end, element_size);
    counted_to = last * element_size;
    return last - first;
  };
  for (std::size_t index = 0; index < pages_.size(); ++index) {
    const Page& page = pages_[index];
    for (std::size_t i = 0; i < page.writes.size(); ++i) {
      const std::uint64_t start = index * page_size + (i << page.shift),
                          end = start + (1U << page.shift);
      if (page.writes[i] > 0) use.unwritten -= fresh_elements(written_to, start, end);
      if (page.writes[i] > 1)
        use.written_more_than_once += fresh_elements(rewritten_to, start, end);
    }
  }
  return use;
}

}  // namespace dim3viz
