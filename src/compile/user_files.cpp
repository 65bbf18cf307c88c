#include "compile/user_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/child.h"
#include "base/text.h"
#include "compile/examples.h"
#include "compile/lines_off.h"
#include "ptx/parser.h"

namespace dim3viz::cu {
namespace {

namespace fs = std::filesystem;

std::vector<Token> words_of(const Token& directive) { return lex(directive.text.substr(1)); }

/// With its quotes or angle brackets. Empty if the directive includes none by name.
std::string header_of(const Token& directive) {
  const auto words = words_of(directive);
  if (words.size() < 2 || words[0] != "include") return {};
  if (words[1].text.starts_with('"') && words[1].text.size() > 2) return std::string(words[1].text);
  const std::size_t end = find_outside(words, ">");
  if (words[1] != "<" || end == words.size()) return {};
  return {words[1].text.begin(), words[end].text.end()};
}

/// As the user would write it, unless `..` follows a link.
fs::path tidied(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  std::error_code error;
  return fs::equivalent(normal, path, error) ? normal : fs::weakly_canonical(path);
}

bool brings_halves(std::string_view header) {
  const std::string name = folded(header.substr(1));
  return std::ranges::any_of(std::array{"torch", "aten", "c10", "cublas", "cudnn", "cusparse"},
                             [&](const char* library) { return name.starts_with(library); });
}

std::string copy_name(std::size_t place) { return fmt::format("dim3viz-{}.cu", place); }

bool is_awkward_name(std::string_view name) {
  return std::ranges::any_of(name,
                             [](unsigned char c) { return c == '"' || c == '\\' || c < ' '; });
}

std::string stand_in_name(std::size_t place) { return "/" + copy_name(place) + "-renamed"; }

void replace_each(std::string& text, std::string_view from, std::string_view to) {
  for (auto i = text.find(from); i != std::string::npos; i = text.find(from, i + to.size()))
    text.replace(i, from.size(), to);
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\0' || bytes.substr(i).starts_with("\r\n")) continue;
    text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

std::string read_text(const fs::path& path) {
  const std::string bytes = read_whole_file(path, largest_file);
  if (bytes.find('\0') < bytes.find_last_not_of('\0')) {
    throw std::runtime_error(fmt::format(
        "{} is not plain text. Give a .cu or .ptx file, saved as UTF-8.", path.string()));
  }
  return plain_text(bytes);
}

UserFiles::UserFiles(const CompileOptions& options) : options_(options) {
  for (const std::string_view text : options.definitions) {
    const std::size_t equals = text.find('=');
    const std::string_view head = trimmed(text.substr(0, equals));
    const auto words = lex(head);
    if (at(words, 0).kind != Token::word || text.find_first_of("\r\n") != std::string::npos) {
      throw std::invalid_argument(fmt::format(
          "-D: {} is not a definition. Write NAME or NAME=VALUE, on one line.", excerpt(text)));
    }
    definitions_[std::string(words[0].text)] = fmt::format(
        "#define {} {}\n", head, equals == std::string::npos ? "1" : text.substr(equals + 1));
  }
  if (options.file.empty()) {
    const embedded::Example& example = find_example(options.example);
    add_text(file_name(example), Texts::own, std::string(example.source));
  } else if (options.carried.empty()) {
    add(options.file);
  } else {
    add_carried(Texts::own);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t i = 0; i < files_.size(); ++i) follow_includes(files_[i]);
  substitutes_ = substitutes();
  uses_half_ = any_mentions("half");
}

void UserFiles::add_text(std::string name, std::string key, std::string text) {
  const std::string* edit = options_.edits.find(key);
  std::string edited = edit != nullptr ? *edit : text;
  bytes_ += edited.size();
  if (bytes_ > largest_file) {
    throw std::runtime_error(
        fmt::format("With its headers, {} has more than {} MiB. Move the kernel to a file that "
                    "needs fewer headers.",
                    options_.file.string(), largest_file >> 20U));
  }
  std::string compiled = files_.empty() ? with_lines_off(edited, options_.off) : edited;
  files_.push_back(
      {std::move(name), std::move(key), std::move(text), std::move(edited), std::move(compiled)});
}

std::size_t UserFiles::add(const fs::path& path) {
  std::error_code error;
  const auto [place, fresh] = places_.try_emplace(fs::canonical(path, error), files_.size());
  if (!fresh) return place->second;
  std::string text = read_text(path);
  const fs::path& name = read_.emplace_back(tidied(path));
  add_text(
      name,
      files_.empty() ? fs::path(Texts::own) : name.lexically_relative(read_.front().parent_path()),
      std::move(text));
  return place->second;
}

std::size_t UserFiles::add_carried(const std::string& key) {
  const auto [place, fresh] = places_.try_emplace(key, files_.size());
  if (!fresh) return place->second;
  const fs::path source = fs::absolute(options_.file);
  add_text((key == Texts::own ? source : source.parent_path() / key).lexically_normal(), key,
           options_.carried.all().at(key));
  return place->second;
}

std::optional<std::size_t> UserFiles::find_on_disk(const File& file, const std::string& name,
                                                   bool quoted) {
  const fs::path folder = fs::path(file.name).parent_path();
  if (folder.empty()) return std::nullopt;
  std::vector<fs::path> folders(options_.include_folders.begin(), options_.include_folders.end());
  if (quoted) folders.insert(folders.begin(), folder);
  std::error_code error;
  const auto found = std::ranges::find_if(
      folders, [&](const fs::path& each) { return fs::is_regular_file(each / name, error); });
  if (found == folders.end() ||
      (*found != folder && ptx::is_library_file(fs::absolute(*found / name).string())))
    return std::nullopt;
  return add(*found / name);
}

std::optional<std::size_t> UserFiles::find_carried(const File& file, const std::string& name,
                                                   bool quoted) {
  const std::string beside = (fs::path(file.key).parent_path() / name).lexically_normal();
  if (quoted && beside == source_name(options_)) return 0;
  if (quoted && options_.carried.find(beside) != nullptr) return add_carried(beside);
  if (options_.include_folders.empty() && !name.starts_with('/')) return std::nullopt;
  // The folders that it was found in are another computer's, so the nearest of this name is taken.
  std::string ending;
  for (const fs::path& part : fs::path(name).lexically_normal().relative_path()) {
    if (part != "..") ending += "/" + part.string();
  }
  const std::string* best = nullptr;
  for (const auto& [key, text] : options_.carried.all()) {
    const bool fits =
        ("/" + key).ends_with(ending) ||
        (name.starts_with('/') && ending.ends_with("/" + fs::path(key).filename().string()));
    if (fits && key != Texts::own && (best == nullptr || key.size() < best->size())) best = &key;
  }
  return best != nullptr ? std::optional(add_carried(*best)) : std::nullopt;
}

void UserFiles::follow_includes(File& file) {
  Lexer lexer(file.text);
  while (const auto token = lexer.next()) {
    if (token->kind == Token::directive) file.directives.push_back(*token);
  }
  for (const Token& directive : file.directives) {
    const std::string header = header_of(directive);
    if (header.empty()) continue;
    std::string name = header.substr(1, header.size() - 2);
    std::ranges::replace(name, '\\', '/');
    const bool quoted = header[0] == '"';
    if (const auto place = options_.carried.empty() ? find_on_disk(file, name, quoted)
                                                    : find_carried(file, name, quoted))
      file.includes[header] = *place;
  }
}

Texts UserFiles::unedited() const {
  Texts::ByName texts;
  for (const File& file : files_) texts[file.key] = file.unedited;
  return Texts(std::move(texts));
}

bool UserFiles::has(std::string_view name) const {
  return std::ranges::find(files_, name, &File::name) != files_.end();
}

bool UserFiles::needs_own_folder() const {
  return std::ranges::any_of(files_, [](const File& file) {
    return std::ranges::any_of(file.directives, [](const Token& directive) {
      const auto words = words_of(directive);
      return mentions(words, "__has_include") ||
             (at(words, 0) == "include" && header_of(directive).empty());
    });
  });
}

bool UserFiles::look_like_cpp20() const {
  const auto is_new = [](const Token& token) {
    if (token.kind != Token::directive)
      return token.is_any({"concept", "requires", "consteval", "constinit", "char8_t"});
    constexpr std::array headers{"<bit>",     "<compare>", "<concepts>", "<format>",
                                 "<numbers>", "<ranges>",  "<span>",     "<source_location>"};
    return std::ranges::count(headers, header_of(token)) > 0;
  };
  return std::ranges::any_of(
      files_, [&](const File& file) { return std::ranges::any_of(lex(file.text), is_new); });
}

std::string UserFiles::with_plain_names(std::string preprocessed) const {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (is_awkward_name(files_[i].name))
      replace_each(preprocessed, as_literal(files_[i].name), as_literal(stand_in_name(i)));
  }
  return preprocessed;
}

std::string UserFiles::with_real_names(std::string text) const {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (is_awkward_name(files_[i].name)) replace_each(text, stand_in_name(i), files_[i].name);
  }
  return text;
}

/// Then it need not be defined sooner, where a name like `N` would break CUDA's own headers.
bool UserFiles::only_defines(std::string_view macro) const {
  bool defined = false;
  for (const File& file : files_) {
    int depth = 0;
    for (const Token& directive : file.directives) {
      const auto words = words_of(directive);
      const bool opens = at(words, 0).text.starts_with("if");
      depth += opens ? 1 : at(words, 0) == "endif" ? -1 : 0;
      if ((opens || at(words, 0) == "elif") && !defined && mentions(words, macro)) return false;
      defined |= depth == 0 && at(words, 0) == "define" && at(words, 1) == macro;
    }
  }
  return defined;
}

bool UserFiles::any_mentions(std::string_view text) const {
  return std::ranges::any_of(
      files_, [&](const File& file) { return file.text.find(text) != std::string::npos; });
}

/// Kernels lean on the standard headers that a library's header brings along.
std::string UserFiles::substitutes() const {
  std::string text;
  const auto include = [&](const char* name) { text += fmt::format("#include <{}>\n", name); };
  for (const char* name : {"cassert", "cfloat", "climits", "cstdint", "cstdio"}) include(name);
  if (any_mentions("numeric_limits")) include("limits");
  if (any_mentions("std::min") || any_mentions("std::max")) include("algorithm");
  if (any_mentions("__half") || any_mentions("2half")) include("cuda_fp16.h");
  if (any_mentions("nv_bfloat16")) include("cuda_bf16.h");
  return text;
}

std::optional<std::string> UserFiles::replacement(const File& file, const Token& directive) const {
  const auto words = words_of(directive);
  if (at(words, 0) == "define") {
    const auto found = definitions_.find(at(words, 1).text);
    if (found == definitions_.end()) return std::nullopt;
    return found->second;
  }
  const std::string header = header_of(directive);
  if (header.empty()) return std::nullopt;
  if (const auto own = file.includes.find(header); own != file.includes.end())
    return fmt::format("#include \"{}\"\n", copy_name(own->second));
  return fmt::format(
      "#if __has_include({0})\n#line {1}\n#include {0}\n#else\n#line {1}\n#define {2} {3}\n"
      "{4}#endif\n",
      header, directive.line, missing_header_macro, as_literal(header.substr(1, header.size() - 2)),
      substitutes_ + (brings_halves(header) && uses_half_ ? "#include <cuda_fp16.h>\n" : ""));
}

std::string UserFiles::copy_of(const File& file) const {
  std::string copy = fmt::format("#line 1 {}\n", as_literal(file.name));
  std::size_t done = 0;
  bool shifted = false;
  for (const Token& directive : file.directives) {
    const auto text = replacement(file, directive);
    // A `#line` in a skipped branch is skipped too, so the count is set again after each branch.
    const bool ends_branch = at(words_of(directive), 0).is_any({"else", "elif", "endif"});
    if (!text && !(shifted && ends_branch)) continue;
    const auto start = static_cast<std::size_t>(directive.text.data() - file.text.data());
    copy.append(file.text, done, start - done);
    copy += text ? *text : fmt::format("{}\n", directive.text);
    copy += fmt::format("#line {}", directive.line + 1 + std::ranges::count(directive.text, '\n'));
    done = start + directive.text.size();
    shifted = true;
  }
  return copy.append(file.text, done);
}

fs::path UserFiles::write_copies(const fs::path& folder) const {
  const auto write = [&](const std::string& name, const std::string& text) {
    write_whole_file(folder / name, std::as_bytes(std::span(text)));
  };
  std::string start = "#line 1 \"-D\"\n";
  for (const auto& [name, directive] : definitions_) {
    if (!only_defines(name)) start += directive;
  }
  for (std::size_t i = 0; i < files_.size(); ++i)
    write(copy_name(i), (i == 0 ? start : "") + copy_of(files_[i]));
  return folder / copy_name(0);
}

}  // namespace dim3viz::cu

namespace dim3viz {

std::string source_name(const CompileOptions& options) {
  return options.file.empty() ? options.example + ".cu" : options.file.filename().string();
}

}  // namespace dim3viz
