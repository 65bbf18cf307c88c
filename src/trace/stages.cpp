#include "trace/stages.h"

#include <algorithm>
#include <ranges>

namespace dim3viz {
namespace {

using Version = Ancestry::Version;

constexpr std::size_t most_arrows = 200'000;

class Stager {
 public:
  Stager(const Ancestry& ancestry, const std::optional<Dim3>& only, Progress& progress)
      : ancestry_(ancestry), only_(only) {
    for (unsigned pass = 0; pass < ancestry.launches().size() && !cut_short; ++pass) {
      const Provenance& provenance = *ancestry.launches()[pass].provenance;
      for (unsigned i = 0; i < provenance.writes.size() && !cut_short; ++i) {
        progress.check();
        add_write(pass, provenance, i);
      }
      for (const Provenance::Comparison& comparison : provenance.comparisons)
        add_comparison(pass, comparison);
      cut_short |= provenance.cut_short;
    }
    drop_idle_lanes();
    gather_stragglers();
  }

  std::map<Stage, std::vector<Deed>> stages;
  bool cut_short = false;

 private:
  bool wanted(unsigned pass, const Provenance::Act& act) const {
    const Dim3 last = ancestry_.launches()[pass].grid - 1U;
    return !only_ || act.thread.block == min(*only_, last);
  }

  bool since_last_barrier(const Stage& stage, const Version& source) const {
    const auto found = stage_of_.find(source);
    return found != stage_of_.end() && found->second[0] == stage[0] && found->second[1] == stage[1];
  }

  void follow(Stage& stage, const Version& source, unsigned deeper = 1) const {
    if (since_last_barrier(stage, source))
      stage[2] = std::max(stage[2], stage_of_.at(source)[2] + deeper);
  }

  void add_write(unsigned pass, const Provenance& provenance, unsigned index) {
    const Provenance::Write& write = provenance.writes[index];
    if (!wanted(pass, write)) return;
    const Version result = ancestry_.version_of(pass, {write.place, index});
    Deed deed{&write, result};
    Stage stage{pass, write.barriers, 0};
    for (const Provenance::Read& read : provenance.reads_in(write.sources)) {
      const Version source = ancestry_.version_of(pass, read);
      // Atomics on one element take their turns within one stage.
      const bool in_turn = write.atomic && read.place == write.place &&
                           source.write != Provenance::none && source.pass == pass &&
                           ancestry_.write_of(source).atomic;
      follow(stage, source, in_turn ? 0 : 1);
      if (!in_turn && source != result) deed.sources.push_back(source);
    }
    const auto [last, fresh] = last_.try_emplace({result.array, result.index}, result);
    if (const Version old = std::exchange(last->second, result);
        !fresh && since_last_barrier(stage, old)) {
      follow(stage, old, 0);
      awaited_.insert(old);
    }
    stage_of_[result] = stage;
    arrows_ += deed.sources.size();
    cut_short = arrows_ > most_arrows;
    stages[stage].push_back(std::move(deed));
  }

  void add_comparison(unsigned pass, const Provenance::Comparison& comparison) {
    if (!wanted(pass, comparison) || cut_short) return;
    Deed deed{&comparison};
    Stage stage{pass, comparison.barriers, 0};
    for (const Provenance::Read& read : comparison.reads)
      follow(stage, deed.sources.emplace_back(ancestry_.version_of(pass, read)));
    stages[stage].push_back(std::move(deed));
  }

  /// Every lane takes part in a shuffle, but few of their values reach memory.
  void drop_idle_lanes() {
    std::set<Version> used;
    for (auto& deeds : stages | std::views::values | std::views::reverse) {
      std::erase_if(deeds, [&](const Deed& deed) {
        return deed.result && deed.result->array == 0 && !used.contains(*deed.result);
      });
      for (const Deed& deed : deeds) used.insert(deed.sources.begin(), deed.sources.end());
    }
  }

  /// A line that writes each element once makes one stage, even if some threads could go sooner.
  void gather_stragglers() {
    using Statement = std::array<unsigned, 4>;  // Pass, barriers, line and array.
    const auto statement = [](const Stage& stage, const Deed& deed) {
      return Statement{stage[0], stage[1], deed.act->line, deed.result->array};
    };
    std::map<Statement, unsigned> deepest;

    for (const auto& [stage, deeds] : stages) {
      for (const Deed& deed : deeds) {
        if (deed.result) deepest[statement(stage, deed)] = stage[2];
        for (const Version& source : deed.sources) {
          if (since_last_barrier(stage, source)) awaited_.insert(source);
        }
      }
    }
    for (auto& [stage, deeds] : stages) {
      std::vector<Deed> staying;
      for (Deed& deed : deeds) {
        const bool free = deed.result && !awaited_.contains(*deed.result);
        const unsigned depth = free ? deepest.at(statement(stage, deed)) : stage[2];
        (depth == stage[2] ? staying : stages.at({stage[0], stage[1], depth}))
            .push_back(std::move(deed));
      }
      deeds = std::move(staying);
    }
  }

  const Ancestry& ancestry_;
  std::optional<Dim3> only_;
  std::map<Version, Stage> stage_of_;
  std::map<std::pair<unsigned, std::uint64_t>, Version> last_;
  std::set<Version> awaited_;  ///< Read or replaced before the next barrier.
  std::size_t arrows_ = 0;
};

}  // namespace

Stages sort_into_stages(const Ancestry& ancestry, const std::optional<Dim3>& only,
                        Progress& progress) {
  Stager stager(ancestry, only, progress);
  return {std::move(stager.stages), stager.cut_short};
}

}  // namespace dim3viz
