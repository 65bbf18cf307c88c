#pragma once

// A scratch copy of a kernel's source: it is compiled in place of the file, until it is saved.

#include "subject/subject.h"

namespace dim3viz {

/// A file that can be edited.
struct ScratchFile {
  static constexpr std::size_t most_bytes = std::size_t{64} << 10U;

  std::string key;  ///< As `Texts` names it.
  std::string name;
  std::string original, text;  ///< Without the edits, and with them.
};

/// The source, and then its own headers. There are none for PTX or for a recorded launch.
std::vector<ScratchFile> scratch_files(const Subject& subject);

/// The same for a source that has not compiled. Throws std::runtime_error if it cannot be read.
std::vector<ScratchFile> scratch_files(const CompileOptions& source);

/// Lines that are switched off move with their text. Throws std::invalid_argument if all the edits
/// would be too large for a scene.
void edit_source(Scene& scene, const ScratchFile& file, const std::string& text);

/// The same for a file that has been saved since it was `shown`.
void move_lines_off(Scene& scene, const Subject& shown);

bool has_edits(const Scene& scene);
void discard_edits(Scene& scene);

/// Writes `text` over the file, whose line ends and byte order mark it keeps. If there is no such
/// file, or it has changed since `file` was read, it writes a new one in `folder` instead. Returns
/// which it wrote. The code then has to be reloaded.
std::filesystem::path save_edit(Scene& scene, const ScratchFile& file, const std::string& text,
                                const std::filesystem::path& folder);

}  // namespace dim3viz
