#pragma once

// A source file with the user's own headers. nvcc is given copies of them, in which a macro can be
// overridden and a header can be absent, but which keep the real names and line numbers.

#include <deque>

#include "compile/compile.h"
#include "compile/lexer.h"

namespace dim3viz::cu {

inline constexpr std::uintmax_t largest_file = 32U << 20U;

/// The copies define this as the name of each header that the preprocessor lacks.
inline constexpr std::string_view missing_header_macro = "DIM3VIZ_MISSING_HEADER";

/// Without BOM or CR.
std::string plain_text(std::string_view bytes);

/// The same for a file. Throws std::runtime_error if it is unreadable, too large or not text.
std::string read_text(const std::filesystem::path& path);

class UserFiles {
 public:
  struct File {
    std::string name;  ///< Its real path, or an example's bare name.
    std::string key;   ///< As `Texts` names it.
    std::string unedited, edited;
    std::string text;  ///< What is compiled: the edited text, without the lines that are off.
    std::vector<Token> directives;
    std::map<std::string, std::size_t> includes;  ///< `"a.h"` or `<a.h>`, to a place in `files()`.
  };

  explicit UserFiles(const CompileOptions& options);

  /// The source file is the first.
  const std::deque<File>& files() const { return files_; }
  bool has(std::string_view name) const;

  const std::vector<std::filesystem::path>& read() const { return read_; }

  Texts unedited() const;

  /// Some header is named by a macro or asked after, and so is not among the copies.
  bool needs_own_folder() const;

  /// They use a keyword or a header that came with C++20.
  bool look_like_cpp20() const;

  /// nvcc writes a file's name into PTX as it is, where a quote would end it. So the preprocessor's
  /// output gets a plain name for such a file, and these put the real names back.
  std::string with_plain_names(std::string preprocessed) const;
  std::string with_real_names(std::string text) const;

  /// Returns the source file's.
  std::filesystem::path write_copies(const std::filesystem::path& folder) const;

 private:
  std::size_t add(const std::filesystem::path& path);
  std::size_t add_carried(const std::string& key);
  void add_text(std::string name, std::string key, std::string text);
  std::optional<std::size_t> find_on_disk(const File& file, const std::string& name, bool quoted);
  std::optional<std::size_t> find_carried(const File& file, const std::string& name, bool quoted);
  void follow_includes(File& file);
  bool only_defines(std::string_view macro) const;
  bool any_mentions(std::string_view text) const;
  std::string substitutes() const;
  std::optional<std::string> replacement(const File& file, const Token& directive) const;
  std::string copy_of(const File& file) const;

  CompileOptions options_;
  std::map<std::string, std::string, std::less<>> definitions_;  ///< By name, as directives.
  std::deque<File> files_;
  std::map<std::filesystem::path, std::size_t> places_;
  std::vector<std::filesystem::path> read_;
  std::uintmax_t bytes_ = 0;
  std::string substitutes_;
  bool uses_half_ = false;
};

}  // namespace dim3viz::cu

namespace dim3viz {

/// The name of its file, without the folder; an example has one too.
std::string source_name(const CompileOptions& options);

}  // namespace dim3viz
