#pragma once

#include <map>
#include <memory>
#include <string>

namespace dim3viz {

/// The texts of a kernel's files. A header is named by its path from the folder of the source, and
/// the source by `own`. Copies share the texts, since every scene in the history holds one.
class Texts {
 public:
  using ByName = std::map<std::string, std::string, std::less<>>;

  static constexpr const char* own = "";

  Texts() = default;
  explicit Texts(ByName texts) : texts_(std::make_shared<const ByName>(std::move(texts))) {}

  const ByName& all() const {
    static const ByName none;
    return texts_ ? *texts_ : none;
  }
  bool empty() const { return all().empty(); }

  /// Null if there is none of that name.
  const std::string* find(std::string_view name) const {
    const auto found = all().find(name);
    return found == all().end() ? nullptr : &found->second;
  }

  bool operator==(const Texts& other) const {
    return texts_ == other.texts_ || all() == other.all();
  }

 private:
  std::shared_ptr<const ByName> texts_;
};

/// The files as they were last compiled or saved, for the next scene that is written. They decide
/// nothing, so they make no two scenes differ.
struct KeptTexts {
  Texts texts;

  bool operator==(const KeptTexts& /*other*/) const { return true; }
};

}  // namespace dim3viz
