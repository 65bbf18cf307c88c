#include "base/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/system.h"

namespace dim3viz {

namespace fs = std::filesystem;

bool can_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

bool can_run(const fs::path& path) { return access(path.c_str(), X_OK) == 0; }

std::optional<fs::path> find_program(std::string_view name) {
  std::istringstream folders(environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    // An empty entry means the current folder, where anyone's download may lie.
    if (!folder.empty() && can_run(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "dim3viz-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "Cannot make a temporary folder (TMPDIR chooses where)");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_whole_file(const fs::path& path, std::uintmax_t most) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > most) {
    throw std::runtime_error(fmt::format("{} has more than {} MiB. Give a file with fewer kernels.",
                                         path.string(), most >> 20U));
  }
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    error.assign(errno, std::generic_category());
  if (error) {
    throw std::runtime_error(fmt::format("Cannot read {}: {}. Check its name and permissions.",
                                         path.string(), error.message()));
  }
  return bytes;
}

void write_whole_file(const fs::path& path, std::span<const std::byte> bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush()) {
    throw std::system_error(errno, std::generic_category(),
                            "Cannot write a temporary file (TMPDIR chooses where)");
  }
}

bool flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && std::ferror(file) == 0 && fsync(fileno(file)) == 0;
}

}  // namespace dim3viz
