#include "ptx/function_reader.h"

#include <charconv>

#include "ptx/declarations.h"

namespace dim3viz::ptx {
namespace {

constexpr unsigned deepest_scope = 64;
constexpr std::uint64_t largest_number = 0x7fffffff;

/// Whether `name` is one of the numbered registers that `sets` declares.
bool in_sets(const std::map<std::string, std::uint64_t, std::less<>>& sets, std::string_view name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const auto set = sets.find(name.substr(0, digits));
  std::uint64_t number = 0;
  return set != sets.end() &&
         std::from_chars(name.data() + digits, name.data() + name.size(), number).ec ==
             std::errc{} &&
         number < set->second;
}

/// A video instruction names parts of a register, as in `%r1.b3210`.
std::string without_selector(const std::string& name) {
  const std::size_t dot = name.find('.');
  const bool selects = dot != std::string::npos && name.size() > dot + 2 &&
                       (name[dot + 1] == 'b' || name[dot + 1] == 'h') &&
                       name.find_first_not_of("01234567", dot + 2) == std::string::npos;
  return selects ? name.substr(0, dot) : name;
}

}  // namespace

std::optional<Function> FunctionReader::read(bool is_kernel) {
  function_.is_kernel = is_kernel;
  read_parameters(function_.results);
  function_.name = tokens_.name();
  read_parameters(function_.parameters);
  read_tuning();
  if (tokens_.accept(";")) return std::nullopt;
  read_body();
  for (std::size_t i = 0; i < function_.body.size(); ++i) {
    Instruction& instruction = function_.body[i];
    if (instruction.guard) resolve(*instruction.guard, scope_of_instruction_[i]);
    for (Operand& operand : instruction.operands) resolve(operand, scope_of_instruction_[i]);
  }
  for (std::size_t i = 0; i < function_.branch_tables.size(); ++i) {
    for (Operand& target : function_.branch_tables[i]) resolve(target, scope_of_table_[i]);
  }
  places_.names.push_back(std::move(scopes_.front().names));
  return std::move(function_);
}

void FunctionReader::read_parameters(std::vector<unsigned>& list) {
  if (!tokens_.accept("(") || tokens_.accept(")")) return;
  do {
    if (tokens_.peek() != ".param") tokens_.wanted("\".param\"");
    list.push_back(declare(read_declarator(tokens_, read_attributes(tokens_))));
  } while (tokens_.accept(","));
  tokens_.expect(")");
}

void FunctionReader::read_tuning() {
  while (tokens_.peek().starts_with('.')) {
    const std::string_view directive = tokens_.next();
    if (directive == ".pragma") tokens_.skip_past(";");
    std::array<unsigned, 3> sizes{1, 1, 1};
    std::size_t axis = 0;
    for (bool more = tokens_.at_number(); more; more = tokens_.accept(","))
      sizes[axis++ % 3] = static_cast<unsigned>(tokens_.count(1U << 20U));
    if (directive == ".maxntid" || directive == ".reqntid")
      function_.most_threads = std::uint64_t{sizes[0]} * sizes[1] * sizes[2];
    if (directive == ".reqnctapercluster") function_.cluster = sizes;
  }
}

void FunctionReader::read_body() {
  tokens_.expect("{");
  while (true) {
    if (tokens_.accept("{")) {
      const unsigned depth = scopes_[scope_].depth + 1;
      if (depth > deepest_scope) tokens_.fail("Braces are nested more than 64 deep.");
      scopes_.push_back({.parent = scope_, .depth = depth});
      scope_ = scopes_.size() - 1;
    } else if (tokens_.accept("}")) {
      if (scope_ == 0) return;
      scope_ = scopes_[scope_].parent;
    } else if (tokens_.peek().starts_with('.')) {
      read_directive();
    } else if (!tokens_.accept(";")) {
      read_statement();
    }
  }
}

void FunctionReader::read_directive() {
  if (tokens_.accept(".loc")) return read_location();
  if (tokens_.accept(".reg")) return read_registers();
  if (tokens_.accept(".pragma")) return tokens_.skip_past(";");
  const Variable attributes = read_attributes(tokens_);
  do {
    declare(read_declarator(tokens_, attributes));
  } while (tokens_.accept(","));
  tokens_.expect(";");
}

void FunctionReader::read_registers() {
  while (tokens_.peek().starts_with('.')) tokens_.next();
  do {
    const std::string name(tokens_.name());
    if (tokens_.accept("<")) {
      scopes_[scope_].register_sets[name] = tokens_.count(largest_number);
      tokens_.expect(">");
    } else {
      scopes_[scope_].names[name] = {.kind = Operand::reg, .value = function_.registers++};
    }
  } while (tokens_.accept(","));
  tokens_.expect(";");
}

void FunctionReader::read_location() {
  const auto position = [&] {
    return std::array{tokens_.count(largest_number), tokens_.count(largest_number),
                      tokens_.count(largest_number)};
  };
  const auto here = position();
  Location location{{static_cast<unsigned>(here[0]), static_cast<unsigned>(here[1])}};
  if (tokens_.accept(",")) {
    tokens_.skip_past("inlined_at");
    const auto caller = position();
    const auto [known, fresh] = latest_location_.try_emplace(caller, places_.locations.size());
    if (fresh)
      places_.locations.push_back(
          {{static_cast<unsigned>(caller[0]), static_cast<unsigned>(caller[1])}});
    location.inlined_at = known->second;
  }
  // The optimiser marks code that belongs to no one line with line 0.
  if (location.line.number == 0 && !location.inlined_at) return;
  latest_location_[here] = places_.locations.size();
  places_.locations.push_back(location);
  location_ = static_cast<unsigned>(places_.locations.size());
}

void FunctionReader::read_label(std::string_view name) {
  Operand meaning{.kind = Operand::label, .value = function_.body.size()};
  if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) {
    return tokens_.skip_past(";");
  }
  if (tokens_.accept(".branchtargets")) {
    meaning = {.kind = Operand::integer, .value = function_.branch_tables.size()};
    auto& table = function_.branch_tables.emplace_back();
    scope_of_table_.push_back(scope_);
    do {
      table.push_back(read_term(tokens_));
    } while (tokens_.accept(","));
  }
  scopes_[scope_].names[std::string(name)] = meaning;
  places_.labels[std::string(name)] = places_.instructions;
}

void FunctionReader::read_statement() {
  Instruction instruction{.line = {location_, tokens_.line()}};
  if (tokens_.accept("@")) instruction.guard = read_term(tokens_);
  instruction.opcode = tokens_.name();
  if (!instruction.guard && tokens_.accept(":")) return read_label(instruction.opcode);
  while (tokens_.peek().starts_with('.')) instruction.opcode += tokens_.next();
  for (bool more = tokens_.peek() != ";"; more; more = tokens_.accept(","))
    instruction.operands.push_back(read_operand());
  tokens_.expect(";");
  function_.body.push_back(std::move(instruction));
  scope_of_instruction_.push_back(scope_);
  ++places_.instructions;
}

Operand FunctionReader::read_operand() {
  const auto listed = [&](Operand::Kind kind, std::string_view close, auto read_part) {
    Operand whole{.kind = kind};
    for (bool more = tokens_.peek() != close; more; more = tokens_.accept(","))
      whole.parts.push_back(read_part());
    tokens_.expect(close);
    return whole;
  };
  const auto term = [&] { return read_term(tokens_); };
  const auto vector = [&] {
    return tokens_.accept("{") ? listed(Operand::list, "}", term) : term();
  };
  if (tokens_.accept("[")) return listed(Operand::address, "]", vector);
  if (tokens_.accept("(")) return listed(Operand::list, ")", term);
  Operand first = vector();
  if (!tokens_.accept("|")) return first;
  return {.kind = Operand::list, .parts = {first, term()}};
}

unsigned FunctionReader::declare(Variable variable) {
  const auto index = static_cast<unsigned>(function_.variables.size());
  scopes_[scope_].names[variable.name] = {.kind = Operand::variable, .value = index};
  function_.variables.push_back(std::move(variable));
  return index;
}

void FunctionReader::resolve(Operand& operand, std::size_t scope) {
  for (Operand& part : operand.parts) resolve(part, scope);
  if (operand.kind != Operand::symbol) return;
  const std::string name = without_selector(operand.name);
  for (;; scope = scopes_[scope].parent) {
    auto& names = scopes_[scope].names;
    // Registers are numbered as they are used, since most of a set never is.
    if (!names.contains(name) && in_sets(scopes_[scope].register_sets, name))
      names[name] = {.kind = Operand::reg, .value = function_.registers++};
    if (const auto found = names.find(name); found != names.end()) {
      operand.kind = found->second.kind;
      operand.value = found->second.value;
      return;
    }
    if (scope == 0) return;
  }
}

}  // namespace dim3viz::ptx
