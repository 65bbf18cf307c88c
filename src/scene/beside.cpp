#include "scene/beside.h"

#include <fmt/format.h>
#include <algorithm>
#include <iomanip>
#include <sstream>
#include <utility>

namespace dim3viz {
namespace {

/// Returns the field, and for a switch the value that its flag stands for.
std::pair<const Field*, std::string> flag_named(const std::string& flag) {
  // The two figures share one page, one clock and one file.
  constexpr std::array shared{"volume", "raw",     "frame",     "picture",         "theme",
                              "time",   "title",   "caption",   "callout",         "beside",
                              "source", "program", "recording", "example-program", "program-arg",
                              "slider", "against", "carry"};
  for (const Field& field : fields()) {
    const bool toggle = std::holds_alternative<Toggle>(field.kind);
    const bool off = toggle && flag == fmt::format("--no-{}", field.name);
    const bool short_form = field.letter != 0 && flag == fmt::format("-{}", field.letter);
    if (!off && !short_form && flag != fmt::format("--{}", field.name)) continue;
    if (std::ranges::count(shared, field.name) > 0)
      throw std::invalid_argument(flag + " applies to both figures. Give it outside --beside.");
    return {&field, toggle ? (off ? "false" : "true") : ""};
  }
  throw std::invalid_argument(
      fmt::format("\"{:.60}\" is not a scene option. Write what differs, such as '--block 32,8 "
                  "--mapping adjacent'.",
                  flag));
}

}  // namespace

FieldValues parse_changes(std::string_view text) {
  FieldValues changes;
  std::istringstream words{std::string(text)};
  std::string* value = nullptr;
  while (!(words >> std::ws).eof()) {
    const char opening = static_cast<char>(words.peek());
    const bool in_quotes = opening == '"' || opening == '\'';
    std::string word;
    words >> std::quoted(word, in_quotes ? opening : '"');
    if (value != nullptr &&
        (in_quotes || !(word.starts_with("--") || word == "-D" || word == "-I"))) {
      *value += (value->empty() || value->ends_with('\n') ? "" : " ") + word;
      continue;
    }
    const auto equals = word.find('=');
    const auto [field, implied] = flag_named(word.substr(0, equals));
    value = &changes[std::string(field->name)];
    const auto* typed = std::get_if<Typed>(&field->kind);
    *value = typed != nullptr && typed->is_list && !value->empty() ? *value + '\n' : "";
    *value += equals == std::string::npos ? implied : word.substr(equals + 1);
  }
  Scene trial;
  assign_all(trial, changes, "--");
  return changes;
}

std::string print_changes(const FieldValues& changes) {
  std::ostringstream text;
  for (const auto& [name, value] : changes) {
    text << (text.tellp() > 0 ? " --" : "--") << name;
    if (std::holds_alternative<Toggle>(field_named(name).kind)) {
      text << '=' << value;
    } else if (value.find_first_of(" \t\r\n\"'") == std::string::npos && !value.starts_with("--")) {
      text << ' ' << value;
    } else {
      text << ' ' << std::quoted(value);
    }
  }
  return text.str();
}

void toggle_beside(Scene& scene) {
  if (!std::exchange(scene.beside, {}).empty()) return;
  for (const Field& field : fields()) {
    const bool of_launch =
        field.name == "grid" || field.name == "block" ||
        (field.name == "index" && scene.mapping == Mapping::typed) ||
        (needs_of(scene).run && (field.name == "kernel" || field.name == "mode")) ||
        field.section == Section::limits ||
        (field.section == Section::data && field.name != "data");
    const bool wanted = traits_of(scene).launch ? of_launch : field.is_in(Section::view, scene);
    if (wanted && field.applies(scene))
      scene.beside[std::string(field.name)] = value_text(field, scene);
  }
}

Scene beside_scene(const Scene& scene) {
  Scene other = scene;
  other.beside.clear();
  other.words = {};
  assign_all(other, scene.beside, "--");
  other.kernel.trusted = scene.kernel.trusted;
  other.kernel.call.foreign = scene.kernel.call.foreign;
  return other;
}

}  // namespace dim3viz
