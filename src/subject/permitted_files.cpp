#include "subject/permitted_files.h"

#include <fmt/format.h>

#include "base/text.h"
#include "subject/code.h"
#include "volume/open.h"

namespace dim3viz {
namespace {

/// `file` has no links in it. Subfolders and hidden files do not count, since a download may be
/// saved in the home folder.
bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code missing;
  return equivalent(file.parent_path(), folder, missing) &&
         !file.filename().native().starts_with('.');
}

bool is_named_raw(const std::filesystem::path& file) {
  const std::string name = folded(file.filename().string());
  return name.ends_with(".raw") || name.ends_with(".raw.gz");
}

/// A name may be followed by an offset, a texture's options or the rest of a list, and may hold
/// those characters too. So this gives every reading of the text that names something.
std::vector<std::filesystem::path> files_at_start_of(std::string_view text) {
  constexpr std::size_t longest_path = 4096;
  text = trimmed(text);
  std::vector<std::filesystem::path> files;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    if (end < text.size() && std::string_view("+:,]}").find(text[end]) == std::string_view::npos)
      continue;
    const std::string_view name = trimmed(text.substr(0, end));
    if (name.size() > longest_path) break;
    if (std::error_code missing; std::filesystem::exists(name, missing)) files.emplace_back(name);
  }
  return files;
}

}  // namespace

void require_permitted_volume(const Source& source, Progress& progress) {
  if (source.scene_folder.empty() || source.file.empty()) return;
  const auto [header, files] = bare_files_of(source.file, source.raw, progress);
  for (const std::filesystem::path& named : files) {
    const std::filesystem::path file = canonical(named);
    if (header.empty() && !(is_named_raw(file) && lies_in(file, source.scene_folder))) {
      throw Untrusted(
          fmt::format("This scene would show the bytes of {}, which is neither a volume that "
                      "dim3viz recognises nor a .raw file in the scene's own folder.",
                      file.string()));
    }
    if (!header.empty() && !lies_in(file, absolute(header).parent_path())) {
      throw Untrusted(
          fmt::format("This scene would show the bytes of {}, which is hidden or lies outside the "
                      "folder of its header, {}.",
                      file.string(), header.string()));
    }
  }
}

void require_permitted_arguments(const KernelCall& call, Progress& progress) {
  for (const std::string_view argument : call.foreign.arguments) {
    if (std::ranges::count(call.arguments, argument) == 0) continue;
    for (std::size_t at = 0; at < argument.size(); ++at) {
      if (argument[at] != '@') continue;
      progress.check();
      for (const std::filesystem::path& file : files_at_start_of(argument.substr(at + 1)))
        require_permitted_volume({.file = file, .scene_folder = call.foreign.scene_folder},
                                 progress);
    }
  }
}

void require_permitted_ptx(const std::filesystem::path& file,
                           const std::filesystem::path& scene_folder) {
  std::error_code missing;
  const std::filesystem::path real = canonical(file, missing);
  if (scene_folder.empty() || missing ||
      (lies_in(real, scene_folder) && folded(real.extension().string()) == ".ptx"))
    return;
  throw Untrusted(
      fmt::format("This scene would show {}, which is not a .ptx file in the scene's own folder.",
                  real.string()));
}

void require_permitted_source(const std::filesystem::path& file,
                              const std::filesystem::path& scene_folder) {
  constexpr std::array endings{".cu", ".cpp", ".cc", ".c"};
  std::error_code missing;
  const std::filesystem::path real = canonical(file, missing);
  if (scene_folder.empty() || missing ||
      (lies_in(real, scene_folder) &&
       std::ranges::count(endings, folded(real.extension().string())) > 0))
    return;
  throw Untrusted(
      fmt::format("This scene would show {}, which is not a source file in the scene's own folder.",
                  real.string()));
}

}  // namespace dim3viz
