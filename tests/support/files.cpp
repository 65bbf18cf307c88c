#include "tests/support/files.h"

#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

namespace dim3viz::test {

namespace fs = std::filesystem;

Scratch::Scratch()
    : path_(fs::temp_directory_path() /
            ("dim3viz test " + std::to_string(std::random_device()()))) {
  create_directory(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& bytes) const {
  std::string path = *this / name;
  gzFile file = gzopen(path.c_str(), name.ends_with(".gz") ? "wb" : "wbT");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return path;
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_)) found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

std::string read_file(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

std::vector<std::map<std::string, std::string>> read_table(const fs::path& path) {
  std::ifstream file(path);
  std::string heading, line;
  std::getline(file, heading);
  std::vector<std::map<std::string, std::string>> rows;
  while (std::getline(file, line)) {
    std::istringstream names(heading), values(line);
    auto& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(values, row[name], '\t');
  }
  return rows;
}

}  // namespace dim3viz::test
