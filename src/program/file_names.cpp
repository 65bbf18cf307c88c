#include "program/file_names.h"

#include "compile/lexer.h"
#include "ptx/names.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

class OwnNames {
 public:
  explicit OwnNames(const std::vector<std::string>& names) {
    for (const std::string& name : names) by_real_path_.emplace(real_path(name), name);
  }

  void apply(std::string& path) {
    if (path.empty()) return;
    const auto [entry, is_new] = known_.try_emplace(path, path);
    if (is_new) {
      if (const auto own = by_real_path_.find(real_path(path)); own != by_real_path_.end())
        entry->second = own->second;
    }
    path = entry->second;
  }

  /// In the directives `.file NUMBER "PATH"`.
  void apply_in_ptx(std::string& text) {
    for (std::size_t at = 0; (at = text.find("\t.file\t", at)) != std::string::npos; ++at) {
      const std::size_t start = text.find('"', at), end = text.rfind('"', text.find('\n', at));
      if (start == std::string::npos || end <= start) continue;
      const std::string path = ptx::unquoted(std::string_view(text).substr(start, end + 1 - start));
      std::string name = path;
      apply(name);
      if (name != path) text.replace(start, end + 1 - start, cu::as_literal(name));
    }
  }

 private:
  static fs::path real_path(const std::string& name) {
    std::error_code error;
    const fs::path path = fs::weakly_canonical(fs::absolute(name), error);
    return error ? fs::path(name) : path;
  }

  std::map<fs::path, std::string> by_real_path_;
  std::map<std::string, std::string> known_;
};

}  // namespace

void use_own_names(const std::vector<std::string>& names, Recording& recording) {
  OwnNames own(names);
  for (recorded::Module& module : recording.modules) {
    for (std::string& text : module.ptx) own.apply_in_ptx(text);
    for (std::string& text : module.described) own.apply_in_ptx(text);
  }
  for (recorded::Event& event : recording.events) own.apply(event.place.file);
  if (recording.modelled) {
    for (timed::Shape& shape : recording.modelled->shapes) own.apply(shape.file);
  }
  for (recorded::Remark& remark : recording.remarks) {
    own.apply(remark.finding.file);
    for (Finding::Related& related : remark.finding.related) own.apply(related.file);
  }
}

}  // namespace dim3viz
