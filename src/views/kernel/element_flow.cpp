#include "views/kernel/element_flow.h"

#include <ranges>
#include "views/kernel/array_settings.h"

namespace dim3viz {
namespace {

using Version = Ancestry::Version;

std::size_t arrows_in(const FlowChart& chart) {
  std::size_t count = 0;
  for (const FlowChart::Band& band : chart.bands) count += band.arrows.size();
  return count;
}

/// Whether a row has too many arrows to follow, or each of them crosses many others.
bool is_dense(const FlowChart::Band& band) {
  constexpr std::size_t most_arrows = 400, most_crossings = 12;
  const auto& arrows = band.arrows;
  if (arrows.size() > most_arrows) return true;
  const auto across = [](const FlowChart::End& end) { return std::pair{end.array, end.position}; };
  std::size_t crossings = 0;
  for (const FlowChart::Arrow& a : arrows) {
    for (const FlowChart::Arrow& b : arrows)
      crossings += across(a.from) < across(b.from) && across(a.to) > across(b.to) ? 1 : 0;
  }
  return crossings > most_crossings * arrows.size();
}

/// The values that went into one, each with those that it was worked out from.
class Pedigree {
 public:
  Pedigree(const Ancestry& ancestry, const Version& result) : ancestry_(ancestry) {
    constexpr std::size_t most_links = 20'000;
    std::size_t links = 0;
    for (std::vector<Version> rest{result}; !rest.empty() && !cut_short_;) {
      const Version version = rest.back();
      rest.pop_back();
      const auto [entry, fresh] = values_.try_emplace(version);
      if (!fresh || version.write == Provenance::none) continue;
      for (const Provenance::Read& read : ancestry.launches()[version.pass].provenance->reads_in(
               ancestry.write_of(version).sources)) {
        const Version source = ancestry.version_of(version.pass, read);
        rest.push_back(source);
        entry->second.sources.push_back(source);
      }
      links += entry->second.sources.size();
      cut_short_ = links > most_links;
    }
    if (!cut_short_) find_rows();
  }

  std::optional<FlowChart> chart() const {
    constexpr std::size_t most_cells = 200'000;
    if (cut_short_) return std::nullopt;
    FlowChart chart{.names = ancestry_.names()};
    std::vector<FlowChart::Strip> now;
    for (unsigned array = 0; array < chart.names.size(); ++array) {
      auto& indices = chart.indices.emplace_back();
      for (const auto& [turn, index] : columns_[array]) indices.push_back(index);
      now.push_back({array, std::vector<std::optional<double>>(indices.size()),
                     std::vector<std::optional<Thread>>(indices.size())});
    }
    std::size_t cells = 0;
    for (const std::vector<Version>& row : rows_) {
      FlowChart::Band band;
      std::set<unsigned> arrays;
      for (const Version& version : row) {
        const FlowChart::End end = end_of(version);
        arrays.insert(version.array);
        now[version.array].values[end.position] = ancestry_.value_of(version);
        if (version.write == Provenance::none) continue;
        const Provenance::Write& write = ancestry_.write_of(version);
        now[version.array].writers[end.position] = write.thread;
        band.pass = version.pass;
        band.line = write.line;
        for (const Version& source : values_.at(version).sources)
          band.arrows.push_back({end_of(source), end, write.thread});
      }
      for (const unsigned array : arrays) {
        band.strips.push_back(now[array]);
        cells += now[array].values.size();
        std::ranges::fill(now[array].writers, std::nullopt);
      }
      if (cells > most_cells) return std::nullopt;
      chart.bands.push_back(std::move(band));
    }
    return chart;
  }

 private:
  /// How many values its element had before it in its row, and its index.
  using Column = std::pair<unsigned, std::uint64_t>;

  struct Value {
    std::vector<Version> sources;
    unsigned row = 0, turn = 0;
  };

  /// Each value goes one row above the first that needs it, which keeps arrows short.
  void find_rows() {
    std::vector<Version> order;
    std::ranges::copy(values_ | std::views::keys, std::back_inserter(order));
    std::ranges::stable_sort(order, {}, [](const Version& version) {
      return std::tuple{version.write != Provenance::none, version.pass, version.write};
    });
    unsigned height = 0;
    for (const Version& version : order | std::views::reverse) {
      const Value& value = values_[version];
      height = std::max(height, value.row);
      for (const Version& source : value.sources)
        values_[source].row = std::max(values_[source].row, value.row + 1);
    }
    rows_.resize(height + 1);
    columns_.resize(ancestry_.names().size());
    std::map<std::tuple<unsigned, unsigned, std::uint64_t>, unsigned> turns;
    for (const Version& version : order) {
      Value& value = values_[version];
      value.row = height - value.row;
      value.turn = turns[{value.row, version.array, version.index}]++;
      rows_[value.row].push_back(version);
      columns_[version.array].emplace_back(value.turn, version.index);
    }
    for (std::vector<Column>& columns : columns_) {
      std::ranges::sort(columns);
      columns.erase(std::ranges::unique(columns).begin(), columns.end());
    }
  }

  FlowChart::End end_of(const Version& version) const {
    const Value& value = values_.at(version);
    const std::vector<Column>& columns = columns_[version.array];
    const auto column = std::ranges::lower_bound(columns, Column{value.turn, version.index});
    return {value.row, version.array, static_cast<unsigned>(column - columns.begin())};
  }

  const Ancestry& ancestry_;
  std::map<Version, Value> values_;
  bool cut_short_ = false;
  std::vector<std::vector<Version>> rows_;
  std::vector<std::vector<Column>> columns_;  ///< By array.
};

Version final_version(const KernelRun& run, const ChosenElement& element) {
  return run.ancestry->last_version(run.ancestry->array_id(element.ref.pass, element.ref.array),
                                    element.index);
}

}  // namespace

std::optional<ChosenElement> default_element(const Subject& subject, const std::string& buffer) {
  const KernelRun& run = *subject.run;
  if (run.passes.back().names.empty() && buffer.empty()) return std::nullopt;
  const ArrayRef ref = run.find_array(buffer);
  std::vector<std::uint64_t> written;
  std::optional<std::uint64_t> own;
  for (const Provenance::Write& write : run.ancestry->launches()[ref.pass].provenance->writes) {
    if (write.place.array != ref.array) continue;
    written.push_back(write.place.index);
    if (write.thread == subject.selected) own = write.place.index;
  }
  if (written.empty()) return std::nullopt;
  const Size3 size = run.array(ref).size;
  const auto from_middle = [&](std::uint64_t index) {
    return distance(glm::dvec3(unravel(index, size)),
                    glm::dvec3(size) * glm::dvec3(0.65, 0.3, 0.5));
  };
  return ChosenElement{ref, own.value_or(std::ranges::min(written, {}, from_middle))};
}

std::optional<ElementFlow> element_flow(const Subject& subject) {
  const KernelRun& run = *subject.run;
  const FlowScope scope = array_settings(subject.scene).flow;
  if (scope == FlowScope::all ||
      (scope == FlowScope::automatic && std::ranges::none_of(run.flow.bands, is_dense)))
    return std::nullopt;
  const auto is_result = [&](const std::optional<ChosenElement>& element) {
    return element && final_version(run, *element).write != Provenance::none;
  };
  auto element = chosen_element(subject);
  if (!is_result(element)) element = default_element(subject, subject.scene.kernel.buffer);
  if (!is_result(element)) element = default_element(subject, "");
  if (!is_result(element)) return std::nullopt;
  auto chart = Pedigree(*run.ancestry, final_version(run, *element)).chart();
  // A reduction's one result needs all of the flow.
  if (!chart || (scope == FlowScope::automatic && 2 * arrows_in(*chart) > arrows_in(run.flow)))
    return std::nullopt;
  chart->cut_short = std::ranges::any_of(run.ancestry->launches(), [](const auto& launched) {
    return launched.provenance->cut_short;
  });
  chart->has_fragments = run.flow.has_fragments;
  return ElementFlow{*element, std::move(*chart)};
}

}  // namespace dim3viz
