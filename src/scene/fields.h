#pragma once

// Each field of a Scene, described once. The command line, the panel and the scene format are built
// from this.

#include <functional>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/scene.h"

namespace dim3viz {

struct Toggle {
  std::function<bool&(Scene&)> value;
};

struct Range {
  std::function<double&(Scene&)> value;
  double min = 0;
  double max = 1;
};

struct Whole {
  std::function<unsigned&(Scene&)> value;
  unsigned min = 0;
  unsigned max = 1;
};

struct Choice {
  struct Option {
    std::string name;   ///< On the command line.
    std::string label;  ///< In the panel.
  };
  std::vector<Option> options;
  std::function<std::size_t(const Scene&)> get;
  std::function<void(Scene&, std::size_t)> set;
};

/// A value with a notation of its own.
struct Typed {
  std::string_view notation;
  std::function<void(Scene&, std::string_view)> parse;
  std::function<std::string(const Scene&)> print;
  bool is_list = false;  ///< One item to a line. Its flag may be repeated.
};

struct Field {
  std::string_view name;  ///< The flag, without its dashes.
  std::string_view label;
  Section section = Section::custom;
  std::string_view help;
  std::variant<Toggle, Range, Whole, Choice, Typed> kind;
  /// Whether it makes a difference to the scene as it is, and so has a control.
  std::function<bool(const Scene&)> applies = [](const Scene&) { return true; };
  char letter = 0;             ///< A short flag, as in `-I`.
  const View* view = nullptr;  ///< The view that it belongs to, if any. `fields` fills this in.

  /// Whether this part of the panel shows it for the scene.
  bool is_in(Section part, const Scene& scene) const {
    return section == part && (view == nullptr || view == scene.view) && applies(scene);
  }
};

/// In the order in which they must be applied: some reset others.
std::span<const Field> fields();

const Field& field_named(std::string_view name);

/// Sets a field from text. Throws std::invalid_argument, leaving the scene as it was.
void assign(Scene& scene, const Field& field, std::string_view text);

/// As it would be typed after the flag.
std::string value_text(const Field& field, Scene scene);

/// Sets them in the fields' order. A complaint starts with `prefix` and the field's name.
void assign_all(Scene& scene, const FieldValues& values, std::string_view prefix);

/// Throws std::invalid_argument if they name a program and also another program or a kernel.
void require_one_code(const FieldValues& values, std::string_view prefix);

/// Whether they name a program.
bool names_program(const FieldValues& values);

/// Runs `action`, and puts the option's name in front of any complaint about its value.
template <class Action>
void for_option(const std::string& name, const Action& action) {
  try {
    action();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(name + ": " + error.what());
  }
}

}  // namespace dim3viz
