#include "trace/ancestry.h"

#include <algorithm>

namespace dim3viz {

Ancestry::Ancestry(std::vector<Launched> launches)
    : launches_(std::move(launches)), names_{"lanes"} {
  std::map<std::pair<bool, std::string>, unsigned> known;
  for (const Launched& launched : launches_) {
    auto& ids = ids_.emplace_back();
    for (const TracedArray& array : launched.arrays->all()) {
      const std::string& name = array.shared ? array.name : (*launched.names)[ids.size()];
      const auto [entry, fresh] = known.try_emplace({array.shared, name}, names_.size());
      if (fresh) names_.push_back(name);
      ids.push_back(entry->second);
    }
  }
}

unsigned Ancestry::array_id(unsigned pass, unsigned array) const {
  return array == Provenance::registers ? 0 : ids_[pass][array];
}

std::optional<unsigned> Ancestry::local_array(unsigned pass, unsigned array) const {
  const auto found = std::ranges::find(ids_[pass], array);
  if (found == ids_[pass].end()) return std::nullopt;
  return static_cast<unsigned>(found - ids_[pass].begin());
}

Ancestry::Version Ancestry::latest(unsigned before_pass, unsigned array,
                                   std::uint64_t index) const {
  for (unsigned pass = before_pass; pass-- > 0;) {
    const auto local = local_array(pass, array);
    if (!local || (*launches_[pass].arrays)[*local].shared) continue;
    const auto& writes = launches_[pass].provenance->last_writes;
    if (const auto write = writes.find({*local, index}); write != writes.end())
      return {array, index, pass, write->second};
  }
  return {array, index, std::min(before_pass, static_cast<unsigned>(launches_.size()) - 1)};
}

Ancestry::Version Ancestry::version_of(unsigned pass, const Provenance::Read& read) const {
  const unsigned array = array_id(pass, read.place.array);
  if (read.write != Provenance::none) return {array, read.place.index, pass, read.write};
  return latest(pass, array, read.place.index);
}

std::optional<double> Ancestry::value_of(const Version& version) const {
  if (version.write != Provenance::none) return write_of(version).value;
  const auto local = local_array(version.pass, version.array);
  if (!local) return std::nullopt;
  const Launched& launched = launches_[version.pass];
  const TracedArray& array = (*launched.arrays)[*local];
  if (array.shared) return std::nullopt;
  return array.value_in(launched.before->device.memory.bytes(array.region), 0, version.index);
}

std::set<Ancestry::Version> Ancestry::ancestors(const Version& version) const {
  std::set<Version> found;
  // Values share most of their history, which is therefore walked once for all of them.
  std::vector<std::vector<bool>> seen(launches_.size());
  std::vector<std::pair<unsigned, Provenance::Tag>> rest;
  if (version.write != Provenance::none) rest.emplace_back(version.pass, write_of(version).sources);
  while (!rest.empty()) {
    const auto [pass, tag] = rest.back();
    rest.pop_back();
    const Provenance& provenance = *launches_[pass].provenance;
    seen[pass].resize(provenance.nodes.size());
    if (tag == 0 || seen[pass][tag]) continue;
    seen[pass][tag] = true;
    const Provenance::Node node = provenance.nodes[tag];
    if (node.right != 0) {
      rest.insert(rest.end(), {{pass, node.left}, {pass, node.right}});
      continue;
    }
    const Version source = version_of(pass, provenance.reads[node.left]);
    found.insert(source);
    if (source.write != Provenance::none) rest.emplace_back(source.pass, write_of(source).sources);
  }
  return found;
}

}  // namespace dim3viz
