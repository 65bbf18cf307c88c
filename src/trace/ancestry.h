#pragma once

#include <set>

#include "trace/provenance.h"
#include "trace/state.h"

namespace dim3viz {

/// The provenance of a sequence's launches as one, with arrays told apart by their names.
class Ancestry {
 public:
  struct Launched {
    const std::vector<std::string>* names = nullptr;  ///< Of its buffers, within the sequence.
    Dim3 grid{1};
    const TracedArrays* arrays = nullptr;
    const DeviceState* before = nullptr;
    const Provenance* provenance = nullptr;
  };

  /// A value that an element once had.
  struct Version {
    unsigned array = 0;  ///< In `names`.
    std::uint64_t index = 0;
    unsigned pass = 0;
    unsigned write = Provenance::none;  ///< In that pass, or none if it was there already.

    auto operator<=>(const Version&) const = default;
  };

  explicit Ancestry(std::vector<Launched> launches);

  const std::vector<Launched>& launches() const { return launches_; }
  const std::vector<std::string>& names() const { return names_; }
  unsigned array_id(unsigned pass, unsigned array) const;

  Version version_of(unsigned pass, const Provenance::Read& read) const;
  const Provenance::Write& write_of(const Version& version) const {
    return launches_[version.pass].provenance->writes[version.write];
  }
  std::optional<double> value_of(const Version& version) const;

  /// What a buffer's element holds at the end.
  Version last_version(unsigned array, std::uint64_t index) const {
    return latest(static_cast<unsigned>(launches_.size()), array, index);
  }

  /// Every version that went into it, through any number of writes.
  std::set<Version> ancestors(const Version& version) const;

 private:
  std::optional<unsigned> local_array(unsigned pass, unsigned array) const;
  Version latest(unsigned before_pass, unsigned array, std::uint64_t index) const;

  std::vector<Launched> launches_;
  std::vector<std::string> names_;
  std::vector<std::vector<unsigned>> ids_;  ///< By pass and its array.
};

}  // namespace dim3viz
