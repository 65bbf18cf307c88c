#include "launch/call.h"

#include <fmt/format.h>
#include <stdexcept>
#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

[[noreturn]] void refuse_call(std::string_view text) {
  throw std::invalid_argument(fmt::format(
      "\"{:.80}\" is not a launch. Write it as in CUDA: add<<<4, 64>>>(out, sums, 256).", text));
}

Launch parse_configuration(std::string_view inside, std::string_view whole) {
  const std::vector<std::string> parts = split_arguments(inside);
  // The fourth is a stream, and all launches are in order here.
  if (parts.size() < 2 || parts.size() > 4) refuse_call(whole);
  return {.grid = parse_dim3(parts[0]),
          .block = parse_block(parts[1]),
          .shared = parts.size() > 2 ? parse_unsigned(parts[2]) : 0};
}

}  // namespace

Call parse_call(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (rest.ends_with(';')) rest = trimmed(rest.substr(0, rest.size() - 1));
  const std::size_t opening = rest.find("<<<"), end_of_name = std::min(opening, rest.find('('));
  Call call{.kernel = std::string(trimmed(rest.substr(0, end_of_name)))};
  rest.remove_prefix(std::min(end_of_name, rest.size()));
  if (rest.starts_with("<<<")) {
    const std::size_t closing = rest.find(">>>");
    if (closing == std::string_view::npos) refuse_call(text);
    call.launch = parse_configuration(rest.substr(3, closing - 3), text);
    rest = trimmed(rest.substr(closing + 3));
  }
  const bool bracketed = rest.size() >= 2 && rest.starts_with('(') && rest.ends_with(')');
  if (call.kernel.empty() || (!rest.empty() && !bracketed)) refuse_call(text);
  if (bracketed) call.arguments = split_arguments(rest.substr(1, rest.size() - 2));
  if (std::ranges::count(call.arguments, "") > 0) refuse_call(text);
  return call;
}

std::string print_call(std::string_view kernel, const Launch& launch) {
  const auto size = [](Dim3 value) {
    return rank(value) == 1 ? std::to_string(value.x) : "dim3" + tuple(value, rank(value));
  };
  return fmt::format("{}<<<{}, {}{}>>>", kernel, size(launch.grid), size(launch.block),
                     launch.shared > 0 ? fmt::format(", {}", launch.shared) : "");
}

}  // namespace dim3viz
