#include "workspace/scratch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.h"
#include "base/output_file.h"
#include "base/text.h"
#include "compile/lines_off.h"
#include "compile/source_kind.h"
#include "compile/user_files.h"
#include "subject/code.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_edited_bytes = 2 * ScratchFile::most_bytes;

std::string in_the_style_of(const std::string& bytes, const std::string& text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  const char* line_end = bytes.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  return fmt::format("{}{}", bytes.starts_with(mark) ? mark : "",
                     fmt::join(lines_of(text), line_end));
}

std::vector<ScratchFile> with_edits(const Texts::ByName& originals, const CompileOptions& source) {
  std::vector<ScratchFile> files;
  for (const auto& [key, original] : originals) {
    const std::string* edited = source.edits.find(key);
    files.push_back({key, key == Texts::own ? source_name(source) : key, original,
                     edited != nullptr ? *edited : original});
  }
  return files;
}

}  // namespace

std::vector<ScratchFile> scratch_files(const Subject& subject) {
  if (!subject.code || subject.code->compiled.source_name.empty()) return {};
  const Compiled& compiled = subject.code->compiled;
  Texts::ByName originals = compiled.unedited.all();
  if (originals.empty()) originals[Texts::own] = compiled.sources.at(compiled.source_name);
  return with_edits(originals, subject.scene.kernel.source);
}

std::vector<ScratchFile> scratch_files(const CompileOptions& source) {
  if (source_kind(source.file) == SourceKind::ptx) return {};
  return with_edits(cu::UserFiles(source).unedited().all(), source);
}

void edit_source(Scene& scene, const ScratchFile& file, const std::string& text) {
  CompileOptions& source = scene.kernel.source;
  Texts::ByName edits = source.edits.all();
  const std::string before = edits.contains(file.key) ? edits[file.key] : file.original;
  edits[file.key] = text;
  if (text == file.original) edits.erase(file.key);
  std::size_t bytes = 0;
  for (const auto& [key, each] : edits) bytes += each.size();
  if (bytes > most_edited_bytes) {
    throw std::invalid_argument(
        fmt::format("The edited files would take more than {} KiB. Save one of them first.",
                    most_edited_bytes >> 10U));
  }
  if (file.key == Texts::own) source.off = cu::lines_after_edit(source.off, before, text);
  source.edits = Texts(std::move(edits));
  // It is the user's own code now, and what it came from was on show, and so was allowed.
  scene.kernel.trusted = true;
}

void move_lines_off(Scene& scene, const Subject& shown) try {
  CompileOptions& source = scene.kernel.source;
  if (source.off.empty() || !shown.code || source.edits.find(Texts::own) != nullptr ||
      !source.carried.empty())
    return;
  const Compiled& compiled = shown.code->compiled;
  if (const auto before = compiled.sources.find(compiled.source_name);
      before != compiled.sources.end())
    source.off = cu::lines_after_edit(source.off, before->second, cu::read_text(source.file));
} catch (const std::runtime_error&) {
  scene.kernel.source.off.clear();  // Compiling the file will say what is wrong with it.
}

bool has_edits(const Scene& scene) {
  return !scene.kernel.source.edits.empty() || !scene.kernel.source.off.empty();
}

void discard_edits(Scene& scene) {
  scene.kernel.source.edits = {};
  scene.kernel.source.off.clear();
}

fs::path save_edit(Scene& scene, const ScratchFile& file, const std::string& text,
                   const fs::path& folder) {
  CompileOptions& source = scene.kernel.source;
  const fs::path path = file.key == Texts::own ? source.file : source.file.parent_path() / file.key;
  std::error_code missing;
  const bool on_disk =
      !source.file.empty() && source.carried.empty() && is_regular_file(path, missing);
  const std::string bytes = on_disk ? read_whole_file(path, cu::largest_file) : "";
  const bool replaces = on_disk && cu::plain_text(bytes) == file.original;
  OutputFile output(replaces ? path : folder / fs::path(file.name).filename(),
                    replaces ? OutputFile::IfTaken::replace : OutputFile::IfTaken::number);
  output.write(in_the_style_of(bytes, text));
  fs::path written = output.commit();
  edit_source(scene, file, text);
  if (replaces) {
    Texts::ByName edits = source.edits.all();
    edits.erase(file.key);
    source.edits = Texts(std::move(edits));
  }
  return written;
}

}  // namespace dim3viz
