#include "compile/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace dim3viz::cu {
namespace {

/// Makes unknown every variable that these tokens may change.
void forget(Tokens tokens, Scope& scope) {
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
    if (declared || !(assigned || handed_over || before.is_any({"++", "--"}))) continue;
    if (Variable* variable = scope.find(tokens[i].text)) variable->value = {};
  }
}

/// The place after `if (...)`, `else`, `case 1:` or the like at `i`; `i` if there is none.
std::size_t after_control(Tokens tokens, std::size_t i) {
  const Token& word = at(tokens, i);
  if (word.is_any({"else", "do", "try"})) return i + 1;
  if (word.is_any({"case", "default"})) return find_outside(tokens, ":", i) + 1;
  if (!word.is_any({"if", "for", "while", "switch", "catch"})) return i;
  return after(tokens, at(tokens, i + 1) == "constexpr" ? i + 2 : i + 1);
}

/// The place of the name in `const unsigned n = 1`; 0 if the tokens declare no variable.
std::size_t place_of_name(Tokens tokens) {
  if (at(tokens, 0).is_any({"return", "delete", "throw", "goto", "using", "typedef"})) return 0;
  std::size_t i = 0;
  while (at(tokens, i).kind == Token::word || at(tokens, i).kind >= Token::device ||
         at(tokens, i).is_any({"::", "*", "&"}))
    ++i;
  const bool declares = i >= 2 && tokens[0].kind != Token::symbol &&
                        tokens[i - 1].kind == Token::word && tokens[i - 2] != "::" &&
                        (i == tokens.size() || tokens[i].is_any({"=", "(", "{", ",", "["}));
  return declares ? i - 1 : 0;
}

void read_enumerators(Tokens tokens, Scope& scope) {
  Known next = Number{};
  for (const Tokens item : split_list(bracketed(tokens, find_outside(tokens, "{")))) {
    if (item.empty()) return;
    if (at(item, 1) == "=") next = scope.number(item.subspan(2));
    scope.declare(item[0].text, {Variable::integer, {next}});
    if (next) ++next->value;
  }
}

/// Those after the name with which the tokens start.
std::vector<Tokens> template_arguments(Tokens tokens) {
  const std::size_t end = after_angles(tokens, 1);
  return end == 1 ? std::vector<Tokens>() : split_list(tokens.subspan(2, end - 3), true);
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
  if (!head.empty()) forget(whole, here);
  const bool was_conditional = std::exchange(conditional_, conditional_ || !head.empty());
  read_calls(head, here);
  if (is_block) {
    read_block(rest, here);
  } else {
    read_calls(rest, here);
    if (!read_variables(rest, here) && !read_assignment(rest, here)) forget(rest, here);
  }
  conditional_ = was_conditional;
  if (!head.empty()) forget(whole, scope);
  return std::min(is_block ? end : end + 1, tokens.size());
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
  const Declaration* function = functions_.enter(tokens[0].text, arguments.size());
  if (function == nullptr) return;
  Scope callee = scope.called(*function, arguments, template_arguments(tokens));
  read_block(function->body, callee);
  functions_.leave();
  if (conditional_) forget(function->body, globals_);
  const auto parameters = split_list(function->parameters, true);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Variable* variable = scope.find(at(arguments[i], 0).text);
    if (variable != nullptr && mentions(parameters[i], "&") && !mentions(parameters[i], "const"))
      variable->value = {};
  }
}

bool HostCode::read_launch(Tokens tokens, Scope& scope) {
  const std::size_t start = after_launch_sign(tokens, after_angles(tokens, 1));
  const std::size_t end = start == 0 ? 0 : place_of_closing_sign(tokens, start);
  if (end == 0) return false;
  const auto sizes = split_list(tokens.subspan(start, end - start));
  if (sizes.size() < 2) return false;
  check_commas(sizes[0]);
  check_commas(sizes[1]);
  LaunchSite site{.name = tokens.data(),
                  .grid = scope.triple(sizes[0]),
                  .block = scope.triple(sizes[1]),
                  .shared = sizes.size() > 2 ? scope.number(sizes[2]) : Number{}};
  for (const Tokens argument : template_arguments(tokens)) {
    const Known number = scope.number(argument);
    const bool as_written = is_built_in_type(argument) || at(argument, 0).is_any({"true", "false"});
    site.template_arguments.push_back(as_written ? spelled(argument)
                                      : number   ? number->text()
                                                 : "");
  }
  for (const Tokens argument : split_list(bracketed(tokens, end + 3), true))
    site.arguments.push_back(argument_text(argument, bracketed(tokens, end + 3), scope));
  launches_.push_back(std::move(site));
  return true;
}

bool HostCode::read_variables(Tokens tokens, Scope& scope) {
  if (at(tokens, 0) == "enum") read_enumerators(tokens, scope);
  const std::size_t name = place_of_name(tokens);
  if (name == 0) return false;
  const Variable::Type type = type_of(tokens.first(name));
  for (const Tokens declarator : split_list(tokens.subspan(name))) {
    if (at(declarator, 0).kind != Token::word) continue;
    const bool assigned = at(declarator, 1) == "=";
    const Tokens value = assigned ? declarator.subspan(2) : bracketed(declarator, 1);
    forget(value, scope);
    Variable variable = scope.make(at(declarator, 1) == "[" ? Variable::other : type, value);
    if (variable.type == Variable::dim3) {
      check_commas(value);
      if (!assigned) variable.value = scope.constructed(value);
    }
    scope.declare(declarator[0].text, variable);
  }
  return true;
}

bool HostCode::read_assignment(Tokens tokens, Scope& scope) {
  Variable* variable = scope.find(at(tokens, 0).text);
  if (variable == nullptr || split_list(tokens).size() != 1) return false;
  const bool is_dim3 = variable->type == Variable::dim3;
  if (at(tokens, 1) == "=") {
    if (is_dim3) check_commas(tokens.subspan(2));
    const Variable value = scope.make(variable->type, tokens.subspan(2));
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
      Severity::warning, Code::comma_in_dim3,
      fmt::format("At {}, {} is C++'s comma operator, which keeps only the last number: the size "
                  "is {} × 1 × 1.",
                  outline_.place_of(expression[0]), spelled(expression), spelled(items.back())),
      fmt::format("Write dim3{}.", spelled(expression))};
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
