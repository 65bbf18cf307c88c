#include "runtime/repeats.h"

#include <fmt/format.h>

namespace dim3viz::runtime {
namespace {

static_assert(ByteSet::page_size == sim::Overwritten::page_size);

constexpr std::uint64_t most_remembered_bytes = std::uint64_t{1} << 30U;
constexpr std::size_t most_remembered_launches = 1U << 14U;

/// Comparing this many bytes takes about half as long as one warp instruction.
constexpr std::uint64_t bytes_per_instruction = 32;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::size_t hash_of(std::span<const std::byte> bytes) {
  return std::hash<std::string_view>()(as_text(bytes));
}

std::string key_of(const KernelWork& work) {
  const auto& [grid, block, shared, regs, opt_in, cluster] = work.launch;
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {}", address_of(work.kernel), cluster.x,
                     cluster.y, cluster.z, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                     shared, work.cooperative, as_text(work.parameters));
}

std::set<std::pair<unsigned, std::uint64_t>> pages_in(const Footprint& footprint) {
  std::set<std::pair<unsigned, std::uint64_t>> pages;
  for (const auto& [region, touched] : footprint) {
    for (const ByteSet* set :
         {&touched.read, &touched.written, &touched.polled, &touched.signalled})
      set->for_each_page([&](std::uint64_t page) { pages.emplace(region, page); });
  }
  return pages;
}

}  // namespace

std::optional<LaunchResult> Repeats::replay(const KernelWork& work, sim::Memory& memory) const {
  const auto found = entries_.find(key_of(work));
  if (found == entries_.end() || !found->second.result) return std::nullopt;
  const Entry& entry = found->second;
  const auto bytes_now = [&](const Page& page) {
    return sim::Overwritten::page_of(memory.bytes(page.region), page.number);
  };
  const auto has_size = [&](const auto& each) {
    return memory.regions()[each.first].size == each.second;
  };
  if (!std::ranges::all_of(entry.sizes, has_size) ||
      !std::ranges::all_of(entry.pages,
                           [&](const Page& page) { return hash_of(bytes_now(page)) == page.hash; }))
    return std::nullopt;
  for (const Page& page : entry.pages) {
    if (page.after.empty()) continue;
    memory.overwritten()
        ->keeper(page.region, memory.bytes(page.region))
        .keep(page.number * ByteSet::page_size, 1);
    std::ranges::copy(page.after, bytes_now(page).begin());
  }
  return entry.result;
}

void Repeats::remember(const KernelWork& work, const LaunchResult& result,
                       const sim::Memory& memory) {
  if (entries_.size() >= most_remembered_launches || bytes_ >= most_remembered_bytes) *this = {};
  Entry& entry = entries_[key_of(work)];
  // Most launches come once, and one whose data keeps changing is tried ever more seldom.
  ++entry.runs;
  if (entry.runs < 2 || !std::has_single_bit(entry.runs)) return;
  bytes_ -= entry.bytes;
  entry = {entry.runs};
  const auto pages = pages_in(result.footprint);
  if (pages.size() * ByteSet::page_size > result.instructions * bytes_per_instruction) return;
  for (const auto& [region, number] : pages) {
    const std::span before = memory.page_before(region, number);
    const std::span after = sim::Overwritten::page_of(memory.bytes(region), number);
    Page& page = entry.pages.emplace_back(region, number, hash_of(before));
    if (as_text(before) != as_text(after)) page.after.assign(after.begin(), after.end());
    entry.sizes[region] = memory.regions()[region].size;
    entry.bytes += page.after.size() + sizeof(Page) + sizeof(ByteSet::Bits);
  }
  entry.result = result;
  bytes_ += entry.bytes;
}

}  // namespace dim3viz::runtime
