#include "recording/snapshot_maker.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "recording/layout.h"
#include "recording/packing.h"
#include "recording/validity.h"

namespace dim3viz::recorded {
namespace {

/// Packing a byte takes about as long as comparing this many.
constexpr std::uint64_t packing_work = 32;

bool is_blank(std::span<const std::byte> page) {
  static constexpr std::array<std::byte, sim::Overwritten::page_size> zeros{};
  return std::memcmp(page.data(), zeros.data(), page.size()) == 0;
}

/// Other data seldom looks like a pointer or a texture's handle, and then only makes a snapshot
/// larger.
std::vector<unsigned> targets_of(std::span<const std::byte> page, const sim::Memory& memory) {
  std::set<unsigned> targets;
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= page.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &page[at], sizeof word);
    if (const auto image = memory.images.find(word); image != memory.images.end())
      targets.insert(image->second.region);
    const auto found = memory.find(word);
    if (found && word - found->start + sim::largest_region <= 2 * sim::largest_region)
      targets.insert(found->region);
  }
  return {targets.begin(), targets.end()};
}

}  // namespace

/// Leaves the maker as it was, but for the work that it has spent, unless it succeeds.
class SnapshotMaker::Attempt {
 public:
  Attempt(SnapshotMaker& maker, const sim::Memory& memory, const Bound& bound)
      : maker_(maker), memory_(memory), bound_(bound) {}

  std::optional<Snapshot> run(const std::vector<unsigned>& regions, Pages& fresh) {
    if (memory_.regions_before() > Snapshot::most_regions) return std::nullopt;
    for (const unsigned region : regions) want(region);
    while (!waiting_.empty()) {
      const unsigned region = waiting_.back();
      waiting_.pop_back();
      if (!fits() || !keep(region)) return std::nullopt;
    }
    Snapshot snapshot = finish();
    Writer writer;
    writer(snapshot);
    bytes_ += writer.bytes.size();
    if (!fits()) return std::nullopt;
    maker_.spent_.bytes += bytes_;
    maker_.pages_.merge(pages_);
    maker_.regions_.merge(regions_);
    fresh = std::move(fresh_);
    return snapshot;
  }

 private:
  bool fits() const {
    return size_ <= Snapshot::most_bytes && maker_.spent_.bytes + bytes_ <= bound_.bytes &&
           maker_.spent_.work <= bound_.work;
  }

  void want(unsigned region) {
    if (region >= memory_.regions_before() || wanted_.contains(region)) return;
    // A launch sets its parameters and its shared memory afresh.
    const sim::Region& before = memory_.region_before(region);
    if (before.space == sim::Space::shared || before.space == sim::Space::parameter) return;
    wanted_[region] = 0;
    waiting_.push_back(region);
    size_ += before.size;
  }

  unsigned number_of(std::span<const std::byte> page) {
    maker_.spent_.work += page.size();
    if (is_blank(page)) return 0;
    const std::size_t hash =
        std::hash<std::string_view>{}({reinterpret_cast<const char*>(page.data()), page.size()});
    const auto old = maker_.pages_.find(hash);
    KnownPage& known = old != maker_.pages_.end() ? old->second : pages_[hash];
    if (known.number == 0) {
      known = {static_cast<unsigned>(maker_.pages_.size() + pages_.size()),
               targets_of(page, memory_)};
      bytes_ += fresh_.packed.emplace_back(pack_page(page)).size() + 3;  // With its length.
      maker_.spent_.work += packing_work * page.size();
    }
    for (const unsigned target : known.targets) want(target);
    return known.number;
  }

  bool keep(unsigned region) {
    KeptRegion kept{region, memory_.region_before(region)};
    kept.pages.resize(ceil_div<std::uint64_t>(kept.region.size, sim::Overwritten::page_size));
    for (std::size_t page = 0; page < kept.pages.size(); ++page) {
      kept.pages[page] = number_of(memory_.page_before(region, page));
      if (!fits()) return false;
    }
    Writer writer;
    writer(kept);
    if (const auto old = maker_.regions_.find(writer.bytes); old != maker_.regions_.end()) {
      wanted_[region] = old->second;
      return true;
    }
    const auto number = static_cast<unsigned>(maker_.regions_.size() + regions_.size());
    bytes_ += writer.bytes.size();
    wanted_[region] = regions_[std::move(writer.bytes)] = number;
    fresh_.regions.push_back(std::move(kept));
    return true;
  }

  Snapshot finish() const {
    Snapshot snapshot{.region_count = static_cast<unsigned>(memory_.regions_before()),
                      .heap_size = memory_.heap_size()};
    for (const auto& [region, number] : wanted_) snapshot.regions.push_back(number);
    for (const auto& [handle, image] : memory_.images) {
      if (wanted_.contains(image.region) &&
          is_possible(image, memory_.region_before(image.region).size))
        snapshot.images[handle] = image;
    }
    for (unsigned region = 0; region < snapshot.region_count; ++region) {
      const sim::Region& before = memory_.region_before(region);
      if (before.role == sim::Region::heap && !wanted_.contains(region))
        snapshot.heap_size -= std::min(snapshot.heap_size, before.size);
    }
    return snapshot;
  }

  SnapshotMaker& maker_;
  const sim::Memory& memory_;
  Bound bound_;

  std::map<unsigned, unsigned> wanted_;  ///< Places in `Pages::regions`, by region.
  std::vector<unsigned> waiting_;
  std::uint64_t size_ = 0, bytes_ = 0;  ///< Of the regions, and of what it adds to the file.
  std::unordered_map<std::size_t, KnownPage> pages_;
  std::unordered_map<std::string, unsigned> regions_;
  Pages fresh_;
};

std::optional<Snapshot> SnapshotMaker::make(const sim::Memory& memory,
                                            const std::vector<unsigned>& regions,
                                            const Bound& bound, Pages& fresh) {
  return Attempt(*this, memory, bound).run(regions, fresh);
}

}  // namespace dim3viz::recorded
