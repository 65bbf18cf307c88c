#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace dim3viz::test {

/// A temporary folder, with a space in its name.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

  /// Gzipped if the name ends in `.gz`. Returns the path.
  std::string write(const std::string& name, const std::string& bytes) const;

  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

/// The rows of a tab-separated file, by column name.
std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path);

}  // namespace dim3viz::test
