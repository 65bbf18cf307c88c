#include "scene/carried.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "compile/user_files.h"
#include "scene/beside.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

struct CarriedKeys {
  const char *texts, *home;
};
constexpr CarriedKeys source_keys{"sources", "source-home"},
    reference_keys{"against-sources", "against-home"};
constexpr const char* edits_key = "edits";

/// Tells the file that a scene was saved from, without giving its path away.
std::string home_of(const fs::path& file) {
  std::error_code unreadable;
  return fmt::format("{:x}", std::hash<std::string>()(weakly_canonical(file, unreadable)));
}

fs::path path_of(const CompileOptions& code, const std::string& name) {
  return name == Texts::own ? code.file : code.file.parent_path() / name;
}

bool all_exist(const CompileOptions& code) {
  return std::ranges::all_of(code.kept.texts.all(), [&](const auto& each) {
    std::error_code unreadable;
    return is_regular_file(path_of(code, each.first), unreadable);
  });
}

bool all_unchanged(const CompileOptions& code) try {
  return all_exist(code) && std::ranges::all_of(code.kept.texts.all(), [&](const auto& each) {
           return cu::read_text(path_of(code, each.first)) == each.second;
         });
} catch (const std::runtime_error&) {
  return false;
}

/// Empty if they cannot be read.
Texts texts_on_disk(const CompileOptions& code, const Scene& scene) try {
  if (!scene.kernel.trusted || code.file.empty()) return {};
  return cu::UserFiles({.file = code.file, .include_folders = scene.kernel.source.include_folders})
      .unedited();
} catch (const std::runtime_error&) {
  return {};
}

Texts texts_to_carry(const CompileOptions& code, const Scene& scene) {
  if (!code.carried.empty()) return code.carried;
  // Files that the picture is not about stay private.
  const bool shown =
      needs_of(scene).code || (scene.beside.contains("view") && needs_of(beside_scene(scene)).code);
  if (!shown || scene.program.launch > 0) return {};
  return code.kept.texts.empty() ? texts_on_disk(code, scene) : code.kept.texts;
}

Json json_of_texts(const Texts& texts, const CompileOptions& code) {
  Json object = Json::object();
  for (const auto& [name, text] : texts.all())
    object[name == Texts::own ? source_name(code) : name] = text;
  return object;
}

Texts texts_in(const Json& keys, const char* key, const CompileOptions& code) {
  const Json object = keys.value(key, Json::object());
  if (!object.is_object() || !std::ranges::all_of(object, &Json::is_string)) {
    throw std::invalid_argument(fmt::format(
        R"("{}" must give each file's text by its name, as in {{"a.cu": "..."}}.)", key));
  }
  Texts::ByName texts;
  for (const auto& [name, text] : object.items())
    texts[name == source_name(code) ? Texts::own : name] = cu::plain_text(text.get<std::string>());
  return Texts(std::move(texts));
}

void take_texts(const Json& keys, CarriedKeys names, CompileOptions& code) {
  code.kept.texts = texts_in(keys, names.texts, code);
  // The user may have pointed the scene at another file since it was saved.
  if (code.file.empty() || code.kept.texts.find(Texts::own) == nullptr) code.kept = {};
  const bool at_home = keys.value(names.home, Json()) == home_of(code.file) && all_exist(code);
  if (!at_home && !all_unchanged(code)) code.carried = code.kept.texts;
}

Json all_carried(const Scene& scene) {
  Json keys = Json::object();
  const KernelSettings& kernel = scene.kernel;
  if (!kernel.carry) return keys;
  for (const auto& [code, names] :
       {std::pair{&kernel.source, source_keys}, {&kernel.reference.source, reference_keys}}) {
    const Texts texts = texts_to_carry(*code, scene);
    if (texts.empty()) continue;
    keys[names.texts] = json_of_texts(texts, *code);
    if (code->carried.empty()) keys[names.home] = home_of(code->file);
  }
  if (!kernel.source.edits.empty())
    keys[edits_key] = json_of_texts(kernel.source.edits, kernel.source);
  return keys;
}

/// Returns whether it has left the sources out. Edits exist nowhere else, so they stay.
bool keep_within_limit(Json& keys) {
  if (keys.dump(2, ' ', false, Json::error_handler_t::replace).size() <= most_carried_bytes)
    return false;
  for (const CarriedKeys names : {source_keys, reference_keys}) {
    keys.erase(names.texts);
    keys.erase(names.home);
  }
  return true;
}

}  // namespace

Json carried_keys(const Scene& scene) {
  Json keys = all_carried(scene);
  keep_within_limit(keys);
  return keys;
}

Json extract_carried(Json& object) {
  Json keys = Json::object();
  for (const char* key : {source_keys.texts, source_keys.home, reference_keys.texts,
                          reference_keys.home, edits_key}) {
    if (!object.contains(key)) continue;
    keys[key] = std::move(object[key]);
    object.erase(key);
  }
  return keys;
}

void read_carried(const Json& keys, Scene& scene) {
  KernelSettings& kernel = scene.kernel;
  take_texts(keys, source_keys, kernel.source);
  take_texts(keys, reference_keys, kernel.reference.source);
  kernel.source.edits = texts_in(keys, edits_key, kernel.source);
  // A whole program is built from files, so only its kernel can be shown without them.
  if (!kernel.source.carried.empty() && needs_of(scene).code) scene.program = {};
}

void use_saved_copies(Scene& scene, bool wanted) {
  for (CompileOptions* code : {&scene.kernel.source, &scene.kernel.reference.source})
    code->carried = wanted ? code->kept.texts : Texts();
}

void refresh_carried(Scene& scene) {
  for (CompileOptions* code : {&scene.kernel.source, &scene.kernel.reference.source}) {
    if (!code->carried.empty()) continue;
    if (Texts now = texts_on_disk(*code, scene); !now.empty()) code->kept.texts = std::move(now);
  }
}

std::string carried_notice(const Scene& scene) {
  const KernelSettings& kernel = scene.kernel;
  if (!kernel.carry)
    return kernel.source.edits.empty() ? "" : "It includes neither the source nor your edits.";
  Json keys = all_carried(scene);
  if (keep_within_limit(keys)) {
    return fmt::format(
        "The source and its headers take more than {} KiB, so they are not included. Send them "
        "with it.",
        most_carried_bytes >> 10U);
  }
  std::vector<std::string> parts;
  std::size_t headers = 0;
  for (const auto& [code, key] : {std::pair{&kernel.source, source_keys.texts},
                                  {&kernel.reference.source, reference_keys.texts}}) {
    if (!keys.contains(key)) continue;
    parts.push_back(source_name(*code));
    headers += keys[key].size() - 1;
  }
  if (headers > 0) parts.push_back(counted(headers, "header"));
  if (keys.contains(edits_key)) parts.emplace_back("your edits");
  if (parts.empty()) return "";
  return fmt::format(
      "It includes the text of {}, which anyone who gets it can read. --no-carry leaves that out.",
      listed(parts));
}

std::string stale_copy_notice(const Scene& scene) {
  for (const CompileOptions* code : {&scene.kernel.source, &scene.kernel.reference.source}) {
    if (std::error_code missing; !exists(code->file, missing) || all_unchanged(*code)) continue;
    return fmt::format(
        "The scene's copy of {} differs from what is on the disk. The figure shows {}. For the "
        "other, add --source-from {}.",
        source_name(*code), code->carried.empty() ? "the file as it is now" : "the copy",
        code->carried.empty() ? "scene" : "file");
  }
  return "";
}

}  // namespace dim3viz
