#include "ptx/link.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace dim3viz::ptx {
namespace {

using NewNames = std::map<std::string, std::string>;

void rename_in(std::vector<Operand>& operands, const NewNames& names) {
  for (Operand& operand : operands) {
    rename_in(operand.parts, names);
    if (operand.kind != Operand::symbol) continue;
    if (const auto found = names.find(operand.name); found != names.end())
      operand.name = found->second;
  }
}

/// Renames what is the unit's own if its name is `taken`, and adds the names to those.
void keep_apart(Unit& unit, std::set<std::string>& taken) {
  NewNames names;
  const auto claim = [&](std::string& name) {
    if (unit.shared_names.contains(name)) return;
    std::string fresh = name;
    while (!taken.insert(fresh).second) fresh = fmt::format("{}${}", fresh, taken.size());
    if (fresh != name) names[name] = fresh;
    name = fresh;
  };
  for (Variable& variable : unit.module.variables) claim(variable.name);
  for (Function& function : unit.module.functions) claim(function.name);
  if (names.empty()) return;
  for (Variable& variable : unit.module.variables) rename_in(variable.initial, names);
  for (Function& function : unit.module.functions) {
    for (Instruction& instruction : function.body) rename_in(instruction.operands, names);
  }
}

/// Gives the unit's files their numbers in `files`, and adds those that are new.
void renumber_files(Module& module, std::map<unsigned, std::string>& files) {
  std::map<unsigned, unsigned> numbers;
  for (const auto& [number, path] : module.files) {
    const auto known =
        std::ranges::find_if(files, [&](const auto& each) { return each.second == path; });
    const unsigned next = files.empty() ? 1 : files.rbegin()->first + 1;
    files[numbers[number] = known != files.end() ? known->first : next] = path;
  }
  for (Function& function : module.functions) {
    for (Instruction& instruction : function.body) {
      if (instruction.line.number != 0) instruction.line.file = numbers[instruction.line.file];
    }
  }
}

/// The variables or the functions of the linked module, with the best definition of each name.
template <class Item>
struct Definitions {
  void add(Item item, int strength) {
    const auto [entry, is_new] = known.try_emplace(item.name, items.size(), strength);
    auto& [place, best] = entry->second;
    if (is_new) {
      items.push_back(std::move(item));
    } else if (strength > best) {
      items[place] = std::move(item);
      best = strength;
    }
  }

  std::vector<Item> items;
  std::map<std::string, std::pair<std::size_t, int>> known;
};

}  // namespace

Module link(std::vector<Unit> units) {
  if (units.empty()) return {};
  if (units.size() == 1) return std::move(units[0].module);
  std::set<std::string> taken;
  for (const Unit& unit : units) {
    for (const auto& [name, strong] : unit.shared_names) taken.insert(name);
  }
  Module linked{.debug = units[0].module.debug,
                .files = units[0].module.files,
                .sections = std::move(units[0].module.sections)};
  Definitions<Variable> variables;
  Definitions<Function> functions;
  for (Unit& unit : units) {
    keep_apart(unit, taken);
    if (&unit != units.data()) renumber_files(unit.module, linked.files);
    for (Variable& variable : unit.module.variables) {
      const int strength = variable.external ? -1 : int{unit.shared_names[variable.name]};
      variables.add(std::move(variable), strength);
    }
    for (Function& function : unit.module.functions) {
      const int strength = int{unit.shared_names[function.name]};
      functions.add(std::move(function), strength);
    }
  }
  linked.variables = std::move(variables.items);
  linked.functions = std::move(functions.items);
  return linked;
}

}  // namespace dim3viz::ptx
