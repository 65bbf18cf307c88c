#include "compile/templates.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace dim3viz::cu {
namespace {

/// A size suits the block with which such a kernel starts: 32, 16 × 16 or 4 × 4 × 4.
std::string suggested_number(const std::string& name, Tokens body) {
  const auto has = [&](std::initializer_list<const char*> parts) {
    return std::ranges::any_of(
        parts, [&](const char* part) { return name.find(part) != std::string::npos; });
  };
  if (has({"radius", "halo", "pad", "stride"}) || name == "r") return "1";
  if (has({"coars", "factor", "unroll", "item", "vec", "stage", "per_thread", "perthread"}) ||
      name == "tm" || name == "tn")
    return "2";
  if (has({"mask", "filter"})) return "3";
  if (name == "bk") return "8";
  char axis = 'x';
  for (std::size_t i = 0; i + 2 < body.size(); ++i) {
    if (body[i].is_any({"threadIdx", "blockIdx"}) && body[i + 2].is_any({"y", "z"}))
      axis = std::max(axis, body[i + 2].text[0]);
  }
  return axis == 'x' ? "32" : axis == 'y' ? "16" : "4";
}

/// Each of `given` that is not empty stands for its parameter's suggestion.
std::vector<KernelTemplate::Parameter> parameters_of(const Declaration& kernel, HostCode& host,
                                                     const std::vector<std::string>& given) {
  std::vector<KernelTemplate::Parameter> list;
  Scope scope = host.globals().inner();
  for (const Tokens tokens : split_list(kernel.template_parameters, true)) {
    const Tokens head = tokens.first(find_outside(tokens, "="));
    if (head.empty() || mentions(head, "...")) break;
    const Tokens usual = tokens.subspan(std::min(head.size() + 1, tokens.size()));
    const bool is_type = head[0].is_any({"typename", "class"}) && head.size() <= 2;
    const bool named = head.size() > 1 && head.back().kind == Token::word;
    if (!named && !usual.empty()) break;  // It only constrains the others.

    std::string text = list.size() < given.size() ? given[list.size()] : "";
    if (text.empty() && !usual.empty()) {
      const Known number = head[0] == "bool" ? std::nullopt : scope.number(usual);
      const auto earlier =
          std::ranges::find(list, spelled(usual), &KernelTemplate::Parameter::name);
      text = earlier != list.end() ? earlier->suggestion : number ? number->text() : spelled(usual);
    }
    if (text.empty() && (is_type || mentions(head, "bool"))) text = is_type ? "float" : "false";
    if (text.empty() && type_of(head) == Variable::other)
      text = fmt::format("({})0", spelled(head.first(head.size() - (named ? 1 : 0))));
    if (text.empty()) text = suggested_number(folded(head.back().text), kernel.body);
    scope.declare(head.back().text, scope.make(type_of(head), lex(text)));
    list.push_back({named ? std::string(head.back().text) : "", is_type, text});
  }
  return list;
}

}  // namespace

KernelTemplate describe_template(const Declaration& kernel, HostCode& host) {
  const auto launch = std::ranges::find_if(
      host.launches(), [&](const LaunchSite& site) { return *site.name == kernel.name; });
  return {kernel.full_name(),
          parameters_of(kernel, host,
                        launch == host.launches().end() ? std::vector<std::string>()
                                                        : launch->template_arguments)};
}

std::string instance_name(const Declaration& kernel, HostCode& host,
                          const std::vector<std::string>& arguments) {
  std::vector<std::string> all = arguments;
  const auto parameters = parameters_of(kernel, host, arguments);
  all.resize(std::max(all.size(), parameters.size()));
  for (std::size_t i = 0; i < parameters.size(); ++i) all[i] = parameters[i].suggestion;
  return fmt::format("{}<{}>", kernel.full_name(), fmt::join(all, ", "));
}

Request::Request(std::string_view text) {
  std::vector<Token> list = lex(text);
  // It becomes code, so it must be no more than a name.
  const auto is_foreign = [](const Token& token) {
    return token.kind == Token::directive || token.is_any({";", "{", "}", "#", "\\"}) ||
           token.text.starts_with('"');
  };
  if (!pair_brackets(list) || std::ranges::any_of(list, is_foreign)) return;
  const Tokens tokens = list;
  const std::size_t angle = std::min(find_outside(tokens, "<"), find_outside(tokens, "("));
  const std::size_t end = after_angles(tokens, angle);
  name = spelled(tokens.first(angle));
  if (at(tokens, end) == "(")
    parameters = spelled(tokens.subspan(end).first(after(tokens, end) - end));
  if (end == angle) return;
  arguments.emplace();
  for (const Tokens argument : split_list(tokens.subspan(angle + 1, end - angle - 2), true))
    arguments->push_back(spelled(argument));
}

bool Request::names(const std::string& full_name) const {
  return !name.empty() && ("::" + full_name).ends_with("::" + name);
}

}  // namespace dim3viz::cu
