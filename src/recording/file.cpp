#include "recording/file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <fstream>

#include "base/input_file.h"
#include "base/text.h"
#include "recording/layout.h"
#include "recording/packing.h"
#include "recording/validity.h"

namespace dim3viz {
namespace {

/// Its first and last bytes show whether the file has been treated as text.
constexpr std::string_view recording_signature =
    "\x89"
    "dim3viz recording\r\n\n";

/// Of all but the pages, before it is compressed.
constexpr std::size_t largest_description = 512U << 20U;

unsigned checksum_of(std::string_view bytes) {
  return static_cast<unsigned>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

[[noreturn]] void refuse_cut_short() {
  throw std::invalid_argument(
      "the recording is cut short. Copy or download it again, or record the program again.");
}

struct VersionedBody {
  unsigned version = 0;
  std::string_view bytes;
};

VersionedBody checked_body(std::string_view bytes) {
  if (!bytes.starts_with(recording_signature)) {
    if (recording_signature.starts_with(bytes)) refuse_cut_short();
    if (bytes.substr(0, 32).find("dim3viz recording") != std::string_view::npos)
      throw recorded::Damaged("it has been changed as if it were text");
    throw std::invalid_argument(
        "it is not a recording. Make one with `dim3viz run FILE.cu --record NAME.recording`.");
  }
  recorded::Reader header(bytes.substr(recording_signature.size()));
  unsigned version = 0, checksum = 0;
  std::uint64_t size = 0;
  try {
    header(version);
    if (version <= recording_version) header(size, checksum);
  } catch (const recorded::Damaged&) {
    if (header.rest().empty()) refuse_cut_short();
    throw;
  }
  if (version > recording_version) {
    throw std::invalid_argument(fmt::format(
        "the recording has version {}, and this dim3viz reads up to version {}. Update dim3viz.",
        version, recording_version));
  }
  const std::string_view body = header.rest();
  if (body.size() < size) refuse_cut_short();
  if (version == 0 || body.size() > size || checksum_of(body) != checksum)
    throw recorded::Damaged("its checksum is wrong");
  return {version, body};
}

/// Version 1 ended where the activities now begin. It knew neither events, nor how streams waited
/// for each other, nor what a launch would cost, so no timeline can be worked out for it.
void migrate_from_first_version(std::string& description) {
  const std::optional<Activity> modelled = Activity{
      .notes = {"This recording was made by an earlier dim3viz, which kept no times, events or "
                "waits between streams. Record the program again to see its timeline."}};
  recorded::Writer rest;
  rest(modelled, std::optional<Activity>());
  description += rest.bytes;
}

}  // namespace

bool is_recording_file(const std::filesystem::path& path) {
  if (folded(path.extension().string()) == ".recording") return true;
  if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
  std::string start(recording_signature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == recording_signature;
}

std::string encode_recording(const Recording& recording) {
  recorded::Writer description, body, file{std::string(recording_signature)};
  description(recording);
  if (description.bytes.size() <= largest_description)
    body(description.bytes.size(), recorded::pack(description.bytes), recording.pages.packed);
  file(recording_version, body.bytes.size(), checksum_of(body.bytes));
  if (body.bytes.empty() || file.bytes.size() + body.bytes.size() > largest_recording) {
    throw std::runtime_error(
        fmt::format("The recording would be larger than {} MiB. Record a shorter run.",
                    largest_recording >> 20U));
  }
  return file.bytes + body.bytes;
}

Recording decode_recording(std::string_view bytes) try {
  Recording recording;
  std::uint64_t size = 0;
  std::string_view packed;
  const auto [version, contents] = checked_body(bytes);
  recorded::Reader body(contents);
  body(size, packed, recording.pages.packed);
  if (size > largest_description) throw recorded::Damaged("its events are too large");
  std::string description = recorded::unpack(packed, size);
  if (version == 1) migrate_from_first_version(description);
  recorded::Reader reader(description);
  reader.has_clusters = version > 1;
  reader(recording);
  if (!body.rest().empty() || !reader.rest().empty())
    throw recorded::Damaged("something follows its end");
  require_valid(recording);
  return recording;
} catch (const recorded::Damaged& error) {
  throw std::invalid_argument(fmt::format(
      "the recording is damaged ({}). Copy or download it again, or record the program again.",
      error.what()));
}

void save_recording(const Recording& recording, OutputFile& file) {
  file.write(encode_recording(recording));
}

void save_recording(const Recording& recording, const std::filesystem::path& path) {
  OutputFile file(path);
  save_recording(recording, file);
  file.commit();
}

Recording load_recording(const std::filesystem::path& path) try {
  return decode_recording(read_text(path, largest_recording >> 20U, "recording"));
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("Cannot open {}: {}", path.string(), error.what()));
}

}  // namespace dim3viz
