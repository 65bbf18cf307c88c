#pragma once

#include <algorithm>
#include <any>
#include <map>
#include <typeindex>

namespace dim3viz {

/// Settings that only one view reads. Each view keeps its own in a struct that this layer need not
/// know, which has its default value until it is changed.
class ViewSettings {
 public:
  template <class T>
  const T& of() const {
    static const T untouched{};
    const auto found = entries_.find(typeid(T));
    return found == entries_.end() ? untouched : std::any_cast<const T&>(found->second.value);
  }

  template <class T>
  T& of() {
    Entry& entry = entries_[typeid(T)];
    if (!entry.value.has_value()) {
      entry = {T{},
               [](const ViewSettings& a, const ViewSettings& b) { return a.of<T>() == b.of<T>(); }};
    }
    return std::any_cast<T&>(entry.value);
  }

  bool operator==(const ViewSettings& other) const {
    const auto agree = [&](const auto& each) { return each.second.same(*this, other); };
    return std::ranges::all_of(entries_, agree) && std::ranges::all_of(other.entries_, agree);
  }

 private:
  struct Entry {
    std::any value;
    bool (*same)(const ViewSettings&, const ViewSettings&) = nullptr;
  };

  std::map<std::type_index, Entry> entries_;
};

}  // namespace dim3viz
