#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace dim3viz {

/// A file that appears whole or not at all. It is written under another name in the same folder,
/// and removed again unless it is committed. Errors name the file, the cause and the fix.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::filesystem::path folder() const { return path_.parent_path(); }
  std::FILE* stream() const { return stream_.get(); }

  void write(std::string_view bytes);

  /// Takes the path's place, replacing what was there.
  void commit();

  /// Takes the first free name among `name.png`, `name-2.png`, ..., and returns it.
  std::filesystem::path commit_as_new();

  /// Ends the writing, and says where the bytes are until this object goes.
  const std::filesystem::path& finished_draft();

  /// Throws for the failure that `errno` describes.
  [[noreturn]] void fail() const;

 private:
  void close();

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

}  // namespace dim3viz
