#include "program/unit_cache.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/folders.h"
#include "base/output_file.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::uintmax_t most_cached_bytes = std::uintmax_t{512} << 20U;

fs::path cached_unit(const std::string& key) {
  return cache_folder() / "programs" / fmt::format("{:016x}", std::hash<std::string>{}(key));
}

/// The user's own files go by their contents, and a library's by their size and date.
std::string stamp_of(const std::string& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return "absent";
  if (own_files({file}).empty())
    return fmt::format("{} {}", size, fs::last_write_time(file).time_since_epoch().count());
  return std::to_string(std::hash<std::string>{}(read_whole_file(file, most_cached_bytes)));
}

/// Removes those that have gone unused for longest.
void trim_cache(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(folder))
    newest_first.emplace(entry.last_write_time(gone), entry);
  std::uintmax_t total = 0;
  for (const auto& [time, entry] : newest_first) {
    const std::uintmax_t size = entry.file_size(gone);
    if (gone) continue;
    total += size;
    if (total > most_cached_bytes) fs::remove(entry, gone);
  }
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledUnit, object, ptx, described, assembly, registration,
                                   inputs)

std::optional<CompiledUnit> recall_unit(const std::string& key) try {
  const json entry = json::from_cbor(std::ifstream(cached_unit(key), std::ios::binary));
  if (entry.at("key") != key) return std::nullopt;
  for (const auto& [file, stamp] : entry.at("stamps").items()) {
    if (stamp != stamp_of(file)) return std::nullopt;
  }
  CompiledUnit unit = entry.at("unit");
  for (const json& each : entry.at("findings")) {
    unit.findings.push_back({each.at(0), each.at(1) ? Code::compiler : Code::comma_in_dim3,
                             each.at(2), each.at(3), each.at(4), each.at(5)});
  }
  std::error_code read_only;
  fs::last_write_time(cached_unit(key), fs::file_time_type::clock::now(), read_only);
  return unit;
} catch (const std::exception&) {
  return std::nullopt;
}

void remember_unit(const std::string& key, const CompiledUnit& unit,
                   const std::vector<std::string>& searched, fs::file_time_type start) try {
  json stamps = json::object(), findings = json::array();
  for (const std::string& file : unit.inputs) stamps[file] = stamp_of(file);
  for (const std::string& file : own_files(unit.inputs)) {
    if (fs::last_write_time(file) >= start) return;
    for (const fs::path folder : searched) {
      const std::string rival = folder / fs::path(file).filename();
      if (!fs::exists(rival)) stamps[rival] = stamp_of(rival);
    }
  }
  for (const Finding& each : unit.findings)
    findings.push_back(
        {each.severity, each.code == Code::compiler, each.cause, each.fix, each.file, each.line});
  std::string bytes;
  json::to_cbor({{"key", key}, {"stamps", stamps}, {"unit", unit}, {"findings", findings}}, bytes);

  const fs::path path = cached_unit(key);
  create_directories(path.parent_path());
  OutputFile file(path);
  file.write(bytes);
  file.commit();
  trim_cache(path.parent_path());
} catch (const std::exception&) {
  return;
}

}  // namespace dim3viz
