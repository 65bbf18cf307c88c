#include "compile/host_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "compile/types.h"

namespace dim3viz::cu {
namespace {

enum class Forget : std::uint8_t { numbers, all };

/// Makes unknown every variable that these tokens may change.
void forget(Tokens tokens, Scope& scope, Forget what = Forget::all) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token &before = at(tokens, i - 1), &earlier = at(tokens, i - 2);
    if (tokens[i].kind != Token::word || before.is_any({".", "->"})) continue;
    const bool declared = i > 0 && type_of(tokens.subspan(i - 1, 1)) != Variable::other;
    const bool assigned =
        at(tokens, at(tokens, i + 1) == "." ? i + 3 : i + 1)
            .is_any(
                {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=", "++", "--"});
    const bool handed_over = (before == "&" && earlier.is_any({"(", ",", "=", ")"})) ||
                             (before == ">" && earlier == ">" &&
                              mentions(tokens.first(i).last(std::min<std::size_t>(i, 20)), "cin"));
    const bool swapped =
        (earlier == "swap" || at(tokens, i - 4) == "swap") && before.is_any({"(", ","});
    const bool resized =
        at(tokens, i + 1) == "." && at(tokens, i + 2)
                                        .is_any({"resize", "push_back", "emplace_back", "insert",
                                                 "pop_back", "assign", "erase", "clear", "swap"});
    if (declared || !(assigned || handed_over || swapped || resized || before.is_any({"++", "--"})))
      continue;
    Variable* variable = scope.find(tokens[i].text);
    if (variable == nullptr) continue;
    variable->value = {};
    const bool only_element =
        at(tokens, i + 1) == "[" || (before == "*" && at(tokens, i + 1) == "=");
    if (what == Forget::all && !only_element) variable->allocation.reset();
  }
}

/// Whether the tokens start with the `do { ... } while (0)` that macros wrap round a statement.
bool runs_once(Tokens tokens) {
  const std::size_t end = after(tokens, 1);
  const Tokens condition = bracketed(tokens, end + 1);
  return at(tokens, 0) == "do" && at(tokens, 1) == "{" && at(tokens, end) == "while" &&
         condition.size() == 1 && condition[0].is_any({"0", "false"}) &&
         !mentions(bracketed(tokens, 1), "break");
}

/// The place after `if (...)`, `else`, `case 1:` or the like at `i`; `i` if there is none.
std::size_t after_control(Tokens tokens, std::size_t i) {
  const Token& word = at(tokens, i);
  if (word.is_any({"else", "do", "try"})) return i + 1;
  if (word.is_any({"case", "default"})) return find_outside(tokens, ":", i) + 1;
  if (!word.is_any({"if", "for", "while", "switch", "catch"})) return i;
  return after(tokens, at(tokens, i + 1) == "constexpr" ? i + 2 : i + 1);
}

/// Those after the name with which the tokens start.
std::vector<Tokens> template_arguments(Tokens tokens) {
  const std::size_t end = after_angles(tokens, 1);
  return end == 1 ? std::vector<Tokens>() : split_list(tokens.subspan(2, end - 3), true);
}

/// Empty strings for those that are unknown.
std::vector<std::string> template_texts(Tokens tokens, Scope& scope) {
  std::vector<std::string> texts;
  for (const Tokens argument : template_arguments(tokens)) {
    const Known number = scope.number(argument);
    const bool as_written = is_built_in_type(argument) || at(argument, 0).is_any({"true", "false"});
    texts.push_back(as_written ? spelled(argument) : number ? number->text() : "");
  }
  return texts;
}

std::string with_arguments(std::string_view name, const std::vector<std::string>& arguments) {
  const auto unknown = std::ranges::find(arguments, "");
  if (unknown == arguments.begin()) return std::string(name);
  return fmt::format("{}<{}>", name, fmt::join(arguments.begin(), unknown, ", "));
}

/// `has_offset` if the argument is `pointer + 3` or `&pointer[3]`.
WrittenLaunch::Pointer pointer_in(Tokens argument, bool has_offset, Scope& scope) {
  const bool is_first = argument.size() == 5 && spelled(argument).ends_with("[0]");
  if (at(argument, 0) == "&" && (has_offset || is_first)) {
    argument = argument.subspan(1, 1);
  } else if (has_offset) {
    argument = argument.first(1);
  }
  WrittenLaunch::Pointer pointer;
  if (const Known bytes = scope.allocation(argument); bytes && bytes->value > 0)
    pointer.bytes = static_cast<std::uint64_t>(bytes->value);
  if (const Variable* variable = argument.size() == 1 ? scope.find(argument[0].text) : nullptr)
    pointer.element = variable->layout.element;
  return pointer;
}

/// A number, or "+3" for `pointer + 3` and `&pointer[3]`. Where `all` the arguments name that
/// pointer again, the offset only parts one allocation into several buffers.
std::string argument_text(Tokens tokens, Tokens all, Scope& scope) {
  if (const Known number = scope.number(tokens)) return number->text();
  const std::string_view pointer = at(tokens, at(tokens, 0) == "&" ? 1 : 0).text;
  if (std::ranges::count(all, pointer, &Token::text) > 1) return "";
  Known offset;
  if (at(tokens, 1) == "+") offset = scope.number(tokens.subspan(2));
  if (at(tokens, 0) == "&" && at(tokens, 2) == "[" && after(tokens, 2) == tokens.size())
    offset = scope.number(bracketed(tokens, 2));
  return offset && !offset->real && offset->value > 0 ? "+" + offset->text() : "";
}

/// Editors also write `k << <1, 2 >> > (x)`, which nvcc accepts.
std::size_t place_of_closing_sign(Tokens tokens, std::size_t from) {
  for (std::size_t i = from; i + 3 < tokens.size() && tokens[i] != ";"; i = after(tokens, i)) {
    if (tokens[i] == ">" && tokens[i + 1] == ">" && tokens[i + 2] == ">" && tokens[i + 3] == "(")
      return i;
  }
  return 0;
}

}  // namespace

std::size_t after_launch_sign(Tokens tokens, std::size_t i) {
  return at(tokens, i) == "<<" && at(tokens, i + 1) == "<" && at(tokens, i - 1) != "operator"
             ? i + 2
             : 0;
}

std::string LaunchSite::kernel() const { return with_arguments(name->text, template_arguments); }

std::string instance_named(Tokens tokens, Scope& scope) {
  return with_arguments(at(tokens, 0).text, template_texts(tokens, scope));
}

HostCode::HostCode(const Outline& outline) : outline_(outline) {
  std::vector<const Declaration*> definitions;
  for (const Declaration& each : outline.declarations()) {
    if (!each.body.empty()) {
      functions_.by_name.emplace(each.name, &each);
      definitions.insert(each.name == "main" ? definitions.begin() : definitions.end(), &each);
    } else if (!each.is_member && each.template_parameters.empty()) {
      read_variables(each.tokens.first(find_outside(each.tokens, ";")), globals_);
    }
  }
  const auto forget_globals = [&] {
    for (const Declaration* function : definitions) forget(function->body, globals_);
  };
  forget_globals();
  for (const Declaration* function : definitions) {
    Scope scope = globals_.called(*function, {});
    read_block(function->body, scope);
    ++reading_;
    if (function->name == "main") forget_globals();
    forget(function->body, globals_);
  }
}

void HostCode::read_block(Tokens tokens, Scope& outer) {
  Scope scope = outer.inner();
  tokens = bracketed(tokens, 0);
  while (!tokens.empty()) tokens = tokens.subspan(read_statement(tokens, scope));
}

/// Returns its length. What a branch or a loop changes is unknown from then on.
std::size_t HostCode::read_statement(Tokens tokens, Scope& scope) {
  if (runs_once(tokens)) return 1;
  std::size_t start = 0;
  while (after_control(tokens, start) > start) start = after_control(tokens, start);
  if (start >= tokens.size()) return tokens.size();
  const bool is_block = tokens[start] == "{";
  const std::size_t end = is_block ? after(tokens, start) : find_outside(tokens, ";", start);
  const Tokens whole = tokens.first(end), head = whole.first(start), rest = whole.subspan(start);

  Scope controlled = scope.inner();
  Scope& here = head.empty() ? scope : controlled;
  for (std::size_t i = 1; i < head.size(); ++i) {
    if (head[i - 1].is_any({"int", "unsigned", "size_t", "auto"})) here.declare(head[i].text, {});
  }
  // A pointer keeps its allocation for now, which is right for a loop's first round.
  if (!head.empty()) forget(whole, here, Forget::numbers);
  const bool was_conditional = std::exchange(conditional_, conditional_ || !head.empty());
  auto outer = std::exchange(allocated_, {});
  read_calls(head, here);
  const auto by_head = std::exchange(allocated_, {});
  for (const auto& [pointer, bytes] : by_head) pointer->allocation = bytes;
  if (is_block) {
    read_block(rest, here);
  } else {
    read_plain_statement(rest, here);
  }
  allocated_ = std::move(outer);
  conditional_ = was_conditional;
  if (!head.empty()) forget(whole, scope);
  // `if (cudaMalloc(...) != cudaSuccess)` allocates whichever way it goes.
  if (at(head, 0) == "if" && after_control(head, 0) == head.size()) {
    for (const auto& [pointer, bytes] : by_head) pointer->allocation = bytes;
  }
  return std::min(is_block ? end : end + 1, tokens.size());
}

void HostCode::read_plain_statement(Tokens tokens, Scope& scope) {
  read_calls(tokens, scope);
  if (at(tokens, 0) == "return" && !at(tokens, 1).is_any({"nullptr", "NULL", "__null", "0"}))
    returned_.push_back(scope.allocation(tokens.subspan(1)));
  if (!read_variables(tokens, scope) && !read_assignment(tokens, scope)) forget(tokens, scope);
  for (const auto& [pointer, bytes] : allocated_) pointer->allocation = bytes;
}

void HostCode::read_calls(Tokens tokens, Scope& scope) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "{") {
      read_block(tokens.subspan(i), scope);  // A lambda's.
      i += tokens[i].inside;
    } else if (tokens[i].kind == Token::word && !read_launch(tokens.subspan(i), scope)) {
      read_call(tokens.subspan(i), scope);
    }
  }
}

void HostCode::read_call(Tokens tokens, Scope& scope) {
  const std::size_t bracket = after_angles(tokens, 1);
  if (at(tokens, bracket) != "(") return;
  const auto arguments = split_list(bracketed(tokens, bracket));
  if (read_runtime_call(tokens[0], split_list(bracketed(tokens, bracket), true), scope)) return;
  functions_.allocations.erase(tokens.data());
  const Declaration* function = functions_.enter(tokens[0].text, arguments.size());
  if (function == nullptr) return;
  Scope callee = scope.called(*function, arguments, template_arguments(tokens));
  auto outer = std::exchange(returned_, {});
  read_block(function->body, callee);
  if (returned_.size() == 1) functions_.allocations[tokens.data()] = returned_[0];
  returned_ = std::move(outer);
  functions_.leave();
  if (conditional_) forget(function->body, globals_);
  const auto parameters = split_list(function->parameters, true);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool by_reference = mentions(parameters[i], "&") && !mentions(parameters[i], "const");
    Variable* variable = scope.find(at(arguments[i], 0).text);
    if (variable != nullptr && by_reference) variable->value = {};
    // The function may allocate for its caller, through `float*& p` or `float** p`.
    const Variable* own = parameters[i].empty() ? nullptr : callee.find(parameters[i].back().text);
    if (own != nullptr && (by_reference || at(without_casts(arguments[i]), 0) == "&"))
      allocate(arguments[i], own->allocation, scope);
  }
}

bool HostCode::read_launch(Tokens tokens, Scope& scope) {
  const std::size_t start = after_launch_sign(tokens, after_angles(tokens, 1));
  const std::size_t end = start == 0 ? 0 : place_of_closing_sign(tokens, start);
  if (end == 0) return false;
  const auto sizes = split_list(tokens.subspan(start, end - start));
  if (sizes.size() < 2) return false;
  LaunchSite site = launch_site(tokens, sizes, scope);
  for (const Tokens argument : split_list(bracketed(tokens, end + 3), true)) {
    site.arguments.push_back(argument_text(argument, bracketed(tokens, end + 3), scope));
    site.pointers.push_back(pointer_in(argument, site.arguments.back().starts_with('+'), scope));
  }
  launches_.push_back(std::move(site));
  return true;
}

LaunchSite HostCode::launch_site(Tokens kernel, std::vector<Tokens> sizes, Scope& scope) {
  check_commas(sizes[0]);
  check_commas(sizes[1]);
  return {.name = kernel.data(),
          .template_arguments = template_texts(kernel, scope),
          .grid = scope.triple(sizes[0]),
          .block = scope.triple(sizes[1]),
          .shared = sizes.size() > 2 ? scope.number(sizes[2]) : Number{},
          .sizes = std::move(sizes),
          .reading = reading_};
}

bool HostCode::read_variables(Tokens tokens, Scope& scope) {
  if (read_type_definition(tokens, scope)) return true;
  const auto declarators = read_declarators(tokens, scope);
  for (const auto& [name, blank, rest] : declarators) {
    const bool assigned = at(rest, 0) == "=";
    const Tokens value = assigned ? rest.subspan(1) : bracketed(rest, 0);
    forget(value, scope);
    Variable variable = scope.initialised(blank, value);
    if (variable.type == Variable::dim3) {
      check_commas(value);
      if (!assigned) variable.value = scope.constructed(value);
    } else if (variable.type == Variable::vector && at(rest, 0) == "(" && !value.empty()) {
      variable.value[0] = converted(scope.number(split_list(value)[0]), Variable::integer);
    }
    scope.declare(name, variable);
  }
  return !declarators.empty();
}

bool HostCode::read_assignment(Tokens tokens, Scope& scope) {
  Variable* variable = scope.find(at(tokens, 0).text);
  if (variable == nullptr || split_list(tokens).size() != 1) return false;
  const bool is_dim3 = variable->type == Variable::dim3;
  if (at(tokens, 1) == "=") {
    if (is_dim3) check_commas(tokens.subspan(2));
    const Variable value = scope.initialised(*variable, tokens.subspan(2));
    forget(tokens, scope);
    *variable = value;
    return true;
  }
  if (!is_dim3 || at(tokens, 3) != "=" || !tokens[2].is_any({"x", "y", "z"})) return false;
  variable->value[tokens[2].text[0] - 'x'] =
      converted(scope.number(tokens.subspan(4)), Variable::integer);
  return true;
}

/// For an expression that becomes a `dim3`.
void HostCode::check_commas(Tokens expression) {
  if (at(expression, 0) != "(" || after(expression, 0) != expression.size()) return;
  const auto items = split_list(bracketed(expression, 0));
  if (items.size() < 2) return;
  findings_[expression.data()] = {
      Severity::warning,
      Code::comma_in_dim3,
      fmt::format("At {}, {} is C++'s comma operator, which keeps only the last number: the size "
                  "is {} × 1 × 1.",
                  outline_.place_of(expression[0]), spelled(expression), spelled(items.back())),
      fmt::format("Write dim3{}.", spelled(expression)),
      outline_.file_of(expression[0]),
      expression[0].line};
}

std::vector<Finding> HostCode::findings() const {
  std::vector<Finding> list;
  list.reserve(findings_.size());
  for (const auto& [token, finding] : findings_) list.push_back(finding);
  return list;
}

std::vector<Macro> HostCode::macros() {
  std::vector<Macro> list;
  for (const std::string_view name : outline_.macros()) {
    const Known number = globals_.number(outline_.expansion_of(name));
    if (number && !number->real)
      list.push_back({std::string(name), static_cast<long long>(number->value)});
  }
  return list;
}

}  // namespace dim3viz::cu
