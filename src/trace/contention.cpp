#include "trace/contention.h"

#include <algorithm>
#include <map>

namespace dim3viz {

double hottest_share(std::vector<Contender> contenders, double blocks) {
  struct Sums {
    double total = 0, squares = 0, most = 0;  ///< Over the blocks.

    void add(double turns) {
      total += turns;
      squares += turns * turns;
      most = std::max(most, turns);
    }
    /// Of turns from different blocks.
    double pairs() const { return total * total - squares; }
  };

  if (contenders.empty()) return 0;
  std::ranges::sort(contenders, {},
                    [](const Contender& each) { return std::pair(each.place, each.block); });
  std::map<std::uint32_t, double> by_block;
  double pairs = 0, own = 0, surely_shared = 0;
  for (auto next = contenders.begin(); next != contenders.end();) {
    Sums here;
    for (const std::uint32_t place = next->place;
         next != contenders.end() && next->place == place;) {
      const std::uint32_t block = next->block;
      double turns = 0;
      for (; next != contenders.end() && next->place == place && next->block == block; ++next)
        turns += next->turns;
      here.add(turns);
      by_block[block] += turns;
    }
    pairs += here.pairs();
    own = std::max(own, here.most);
    // A few blocks may meet at a place by chance.
    surely_shared = std::max(surely_shared, here.total - 3 * here.most);
  }
  Sums all;
  for (const auto& [block, turns] : by_block) all.add(turns);
  if (by_block.size() == 1) return own / all.total;
  // The chance that two turns meet is the share of each place, if the busy ones are alike.
  return std::max({pairs / all.pairs(), surely_shared / all.total,
                   own / all.total * std::min(1.0, static_cast<double>(by_block.size()) / blocks)});
}

}  // namespace dim3viz
