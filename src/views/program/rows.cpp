#include "views/program/rows.h"

#include <algorithm>
#include <numeric>

namespace dim3viz::story {
namespace {

std::vector<Row> all_rows(const Story& story) {
  const std::vector<Buffer>& buffers = story.recording.buffers;
  std::vector<Row> rows;
  for (unsigned i = 0; i < buffers.size(); ++i) {
    if (story.touches(i, story.last).empty()) continue;
    if (buffers[i].kind == Buffer::managed) {
      rows.push_back({i, i});
    } else if (!is_on_host(buffers[i])) {
      rows.push_back({story.partner(i), i});
    } else if (!story.partner(i)) {
      rows.push_back({i, std::nullopt});
    }
  }
  return rows;
}

/// Moves host buffers that have no partner up beside device buffers that have none.
void pack(std::vector<Row>& rows) {
  auto vacant = rows.begin();
  for (Row& row : rows) {
    if (row.device || !row.host) continue;
    vacant = std::find_if(vacant, rows.end(),
                          [](const Row& other) { return other.device && !other.host; });
    if (vacant == rows.end()) break;
    std::swap(vacant->host, row.host);
  }
  std::erase_if(rows, [](const Row& row) { return !row.host && !row.device; });
}

bool is_in_use(const Contents& contents) {
  return contents.state == Contents::current || contents.state == Contents::dated;
}

/// Higher for a row that matters more at this step, and 0 for one that is empty or freed.
std::uint64_t urgency_of(const Story& story, const Row& row, unsigned step) {
  std::uint64_t urgency = 0;
  for (const auto& buffer : {row.host, row.device}) {
    const Contents contents = buffer ? state_at(story, *buffer, step) : Contents{};
    if (is_in_use(contents) || contents.read || contents.written)
      urgency = std::max(urgency, 2 * std::uint64_t{contents.seen} + (contents.written ? 1 : 0));
  }
  return urgency;
}

}  // namespace

Rows rows_at(const Story& story, unsigned step, std::size_t most) {
  std::vector<Row> all = all_rows(story);
  if (all.size() > std::min<std::size_t>(most, 3)) pack(all);
  if (all.size() <= most) return {all};

  std::vector<std::uint64_t> urgencies(all.size());
  std::ranges::transform(all, urgencies.begin(),
                         [&](const Row& row) { return urgency_of(story, row, step); });
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  const auto cut = order.begin() + static_cast<std::ptrdiff_t>(most);
  std::ranges::nth_element(order, cut, {},
                           [&](std::size_t i) { return std::pair(~urgencies[i], i); });
  std::sort(order.begin(), cut);

  Rows rows;
  for (auto i = order.begin(); i != cut; ++i) {
    if (urgencies[*i] > 0) rows.shown.push_back(all[*i]);
  }
  for (auto i = cut; i != order.end(); ++i) {
    const auto& [host, device] = all[*i];
    if (host && host != device && is_in_use(state_at(story, *host, step))) ++rows.hidden_on_host;
    if (device && is_in_use(state_at(story, *device, step))) ++rows.hidden_on_device;
  }
  rows.shown.resize(most);
  return rows;
}

}  // namespace dim3viz::story
