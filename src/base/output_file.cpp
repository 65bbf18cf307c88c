#include "base/output_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>

#include "base/files.h"

namespace dim3viz {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), stream_(nullptr, std::fclose) {
  std::error_code ignored;
  // Write through a link, as other programs do, rather than replacing it.
  if (is_symlink(path_, ignored) && exists(path_, ignored)) path_ = canonical(path_);
  if (exists(path_, ignored) && !is_regular_file(path_)) {
    throw std::runtime_error(
        fmt::format("Cannot write {}: it is a folder or a device. Name a file.", path_.string()));
  }
  // Renaming would replace a read-only file without asking.
  if (exists(path_, ignored) && !can_write(path_)) fail();
  draft_ = path_.parent_path() / fmt::format(".dim3viz-{:08x}.part", std::random_device()());
  stream_.reset(std::fopen(draft_.c_str(), "wbx"));
  if (!stream_) fail();
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw std::runtime_error(fmt::format(
      "Cannot write {}: {}. Choose a folder that exists, has free space and that you may write to.",
      path_.string(), cause));
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream()) != bytes.size()) fail();
}

void OutputFile::close() {
  if (!stream_) return;
  if (!flush_to_disk(stream()) || std::fclose(stream_.release()) != 0) fail();
}

const fs::path& OutputFile::finished_draft() {
  close();
  return draft_;
}

void OutputFile::commit() {
  close();
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
}

fs::path OutputFile::commit_as_new() {
  close();
  const fs::path first = path_;
  for (int number = 2;; ++number) {
    // Creating the name exclusively claims it, even against another window saving at the same time.
    stream_.reset(std::fopen(path_.c_str(), "wbx"));
    if (stream_) break;
    if (errno != EEXIST) fail();
    path_.replace_filename(
        fmt::format("{}-{}{}", first.stem().string(), number, first.extension().string()));
  }
  commit();
  return path_;
}

}  // namespace dim3viz
