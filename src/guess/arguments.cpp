#include "guess/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/numbers.h"
#include "base/text.h"
#include "guess/integer_roles.h"
#include "launch/notation.h"
#include "trace/values.h"

namespace dim3viz {
namespace {

Count default_integer(const std::string& name, Size3 size) {
  using enum IntegerRole;
  switch (role_of(name)) {
    case origin:
      return 0;
    case pitch:
      return Count{size.x} * 4;
    case stride:
      return rank(size) > 1 ? size.x : 1;
    case factor:
      return 1;
    case filter:
      return 3;
    case width:
      return size.x;
    case height:
      return size.y;
    case depth:
      return size.z;
    case count:
      return product(size);
    default:
      return rank(size) == 1 ? size.x : std::min(size.x, size.y);
  }
}

std::string default_value(const ptx::Input& input, Size3 size) {
  const ptx::Element& element = input.element;
  if (input.kind == ptx::Input::buffer) {
    const std::uint64_t most = largest_default_buffer / element.size;
    const bool fits = Count{size.x} * size.y <= most && product(size) <= most;
    return fits ? join(size, rank(size), "x") : std::to_string(most);
  }
  if (input.kind == ptx::Input::variable || input.count != 1 || element.components.size() != 1)
    return {};
  const ptx::Type type = element.components[0].type;
  if (!type.is_integer()) return "1";
  const Count most = (Count{1} << (8U * type.size - 1)) - 1;
  return fmt::to_string(std::min(default_integer(input.name, size), most));
}

/// A buffer keeps its default size if the value has only a fill or an offset: `:iota`, `+3`.
void set(Argument& argument, std::string_view value, Origin origin) {
  const bool is_buffer = argument.input.kind == ptx::Input::buffer;
  const bool lacks_size = is_buffer && (value.starts_with(':') || value.starts_with('+'));
  PointerValue pointer(value);
  if (lacks_size) {
    std::string size = PointerValue(argument.value).size();
    if (pointer.offset > 0) size = fmt::to_string(product(parse_size(size)) + pointer.offset);
    pointer.buffer.insert(0, size);
  }
  argument.value = lacks_size ? pointer.text() : std::string(value);
  argument.origin = origin;
  argument.grows = lacks_size;
  argument.lacks_fill = is_buffer && pointer.buffer.find_first_of(":[{@&") == std::string::npos;
}

[[noreturn]] void refuse_name(const ptx::Kernel& kernel, std::string_view name) {
  std::string names;
  for (const ptx::Input& input : kernel.inputs) names += (names.empty() ? "" : ", ") + input.name;
  throw std::invalid_argument(
      fmt::format("--arg: {} has no \"{}\". {}.", kernel.name, name,
                  names.empty() ? "It takes no arguments" : "Use one of " + names));
}

/// A list for a struct, such as `scale=[2,3]`, goes to its fields in order.
void assign(const ptx::Kernel& kernel, std::vector<Argument>& arguments, const std::string& name,
            std::string_view value, Size3 size, Origin origin) {
  const auto give = [&](Argument& argument, std::string_view text) {
    argument.value = default_value(argument.input, size);
    set(argument, text, origin);
  };
  std::vector<Argument*> fields;
  for (Argument& argument : arguments) {
    if (argument.input.name == name) return give(argument, value);
    if (argument.input.name.starts_with(name + ".")) fields.push_back(&argument);
  }
  const auto items = fields.empty() ? std::nullopt : parse_list(value);
  if (!items || items->size() != fields.size()) refuse_name(kernel, name);
  for (std::size_t i = 0; i < fields.size(); ++i) give(*fields[i], (*items)[i]);
}

}  // namespace

std::string_view name_of(Origin origin) {
  return std::array{"user", "file", "earlier", "guess", "recording"}.at(
      static_cast<std::size_t>(origin));
}

std::optional<std::uint64_t> Argument::as_size() const {
  if (input.kind != ptx::Input::value || input.count != 1 || input.element.components.size() != 1 ||
      !input.element.components[0].type.is_integer())
    return std::nullopt;
  const double number = to_number<double>(value).value_or(0);
  if (!(number >= 1 && number <= largest_default_buffer)) return std::nullopt;
  return static_cast<std::uint64_t>(number);
}

const Argument& argument_named(const std::vector<Argument>& arguments, std::string_view name) {
  return *std::ranges::find_if(arguments,
                               [&](const Argument& each) { return each.input.name == name; });
}

PointerValue::PointerValue(std::string_view text) : buffer(text) {
  const std::size_t plus = text.rfind('+');
  std::error_code error;
  if (plus == std::string_view::npos ||
      (text.starts_with('@') && std::filesystem::exists(trimmed(text.substr(1)), error)))
    return;
  if (const auto number = to_number<std::uint64_t>(trimmed(text.substr(plus + 1)))) {
    buffer = trimmed(text.substr(0, plus));
    offset = *number;
  }
}

std::string PointerValue::text() const {
  return offset == 0 ? buffer : fmt::format("{}+{}", buffer, offset);
}

std::vector<Argument> choose_arguments(const ptx::Kernel& kernel,
                                       const std::vector<std::string>& stated, Size3 size,
                                       const std::vector<std::string>& from_file) {
  std::vector<Argument> arguments;
  arguments.reserve(kernel.inputs.size());
  for (const ptx::Input& input : kernel.inputs) {
    const bool is_buffer = input.kind == ptx::Input::buffer;
    arguments.push_back({input, default_value(input, size), Origin::guessed, is_buffer, is_buffer});
  }
  for (const std::string_view text : stated) {
    const std::size_t equals = text.find('=');
    const std::string_view value =
        equals == std::string_view::npos ? "" : trimmed(text.substr(equals + 1));
    if (value.empty()) {
      throw std::invalid_argument(fmt::format(
          "--arg: \"{}\" has no value. Write NAME=VALUE, such as n=1000 or x=64x64:iota.", text));
    }
    assign(kernel, arguments, std::string(trimmed(text.substr(0, equals))), value, size,
           std::ranges::count(from_file, text) > 0 ? Origin::read : Origin::given);
  }
  return arguments;
}

}  // namespace dim3viz
