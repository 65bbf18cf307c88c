#pragma once

// Each thing that the user can ask for, described once. The menus, the keys and the list of keys
// are built from this. docs/window.md lists the keys too.

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dim3viz {

struct Desk;

struct Command {
  enum Trait : std::uint8_t {
    starts_group = 1,  ///< The menu has a line above it.
    repeats = 2,       ///< While its key is held.
    discreet = 4,      ///< It cannot give an answer away, so a question's page allows it.
    submenu = 8        ///< `act` draws that menu's items.
  };

  std::string label;
  std::vector<ImGuiKeyChord> keys;  ///< The menu shows the first.
  std::function<void()> act;
  bool enabled = true;
  int traits = 0;
  bool checked = false;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

struct Menu {
  const char* name;
  std::vector<Command> commands;
};

/// As they are for this frame.
std::vector<Menu> menus_of(Desk& desk);

}  // namespace dim3viz
