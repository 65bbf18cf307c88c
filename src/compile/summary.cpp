#include "compile/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/numbers.h"
#include "base/text.h"
#include "compile/templates.h"
#include "ptx/names.h"

namespace dim3viz {
namespace {

std::optional<unsigned> as_unsigned(const cu::Known& number) {
  if (!number || number->value < 0 || number->value > ~0U) return std::nullopt;
  return static_cast<unsigned>(number->value);
}

std::optional<Dim3> as_dim3(const cu::Triple& triple) {
  const auto x = as_unsigned(triple[0]), y = as_unsigned(triple[1]), z = as_unsigned(triple[2]);
  if (!x || !y || !z) return std::nullopt;
  return Dim3(*x, *y, *z);
}

std::optional<WrittenLaunch> as_written(const cu::LaunchSite& site, const cu::Outline& outline) {
  const auto grid = as_dim3(site.grid), block = as_dim3(site.block);
  if (!block || product(*block) > ~0U) return std::nullopt;
  WrittenLaunch written{.kernel = std::string(site.name->text),
                        .launch = {.grid = grid.value_or(Dim3(1)), .block = *block},
                        .whole = grid.has_value(),
                        .file = outline.file_of(*site.name),
                        .line = site.name->line};
  written.launch.shared =
      as_unsigned(site.shared).value_or(16 * std::min(written.launch.threads_per_block(), 1024U));
  const auto& arguments = site.template_arguments;
  if (const auto unknown = std::ranges::find(arguments, ""); unknown != arguments.begin())
    written.kernel += fmt::format("<{}>", fmt::join(arguments.begin(), unknown, ", "));
  for (const std::string& argument : site.arguments)
    written.arguments.push_back(grid || argument.starts_with('+') ? argument : "");
  return written;
}

const WrittenLaunch* launch_of(const Compiled& compiled, const ptx::Kernel& kernel) {
  const WrittenLaunch* found = nullptr;
  for (const WrittenLaunch& each : compiled.launches) {
    // Overloads are told apart by their number of parameters.
    const bool takes_them =
        std::ranges::any_of(compiled.module.functions, [&](const auto& function) {
          return function.name == kernel.symbol &&
                 function.parameters.size() == each.arguments.size();
        });
    const bool overloaded =
        std::ranges::count(compiled.kernels, kernel.name, &ptx::Kernel::name) > 1;
    if (!ptx::is_named(kernel, each.kernel) || (overloaded && !takes_them)) continue;
    if (each.whole) return &each;
    if (found == nullptr) found = &each;
  }
  return found;
}

/// As the parameter would receive it; empty if it could not.
std::string passed(const std::string& text, const ptx::Input& input) {
  const auto value = to_number<double>(text);
  const auto& parts = input.element.components;
  if (!value || input.name.find_first_of(".[") != std::string::npos) return {};
  // A larger offset is a part of the data, which the kernel cannot tell from the whole.
  if (text.starts_with('+'))
    return input.kind == ptx::Input::buffer && *value <= 1U << 16U ? text : "";
  if (input.kind != ptx::Input::value || input.count != 1 || parts.size() != 1) return {};
  const ptx::Type type = parts[0].type;
  if (type == ptx::pred) return *value != 0 ? "true" : "false";
  if (type.is_float()) return std::abs(*value) < (type.size == 2 ? 6e4 : 3e38) ? text : "";
  const double span = std::ldexp(1.0, 8 * type.size);
  const double least = type.kind == ptx::Type::signed_int ? -span / 2 : 0;
  if (*value < least || *value >= least + span) return {};
  return to_number<long long>(text) ? text : fmt::format("{:.0f}", std::trunc(*value));
}

/// The words with `=` in the `// --arg` comments just above a line.
std::vector<std::string> remarked_arguments(std::string_view text, unsigned line) {
  std::vector<std::string> found;
  for (const auto each : std::views::split(text, '\n') | std::views::take(std::max(line, 1U) - 1)) {
    const std::string_view content = trimmed({each.begin(), each.end()});
    if (!content.starts_with("//")) found.clear();
    if (!content.starts_with("// --arg ")) continue;
    for (const std::string& word : words(content)) {
      // A comment may not make the tracer open a file.
      if (word.find('=') != std::string::npos && word.find('@') == std::string::npos)
        found.push_back(word);
    }
  }
  return found;
}

}  // namespace

void cu::summarise(const Outline& outline, HostCode& host, Compiled& compiled) {
  compiled.macros = host.macros();
  for (const Declaration& each : outline.declarations()) {
    if (each.is_kernel_template()) compiled.templates.push_back(describe_template(each, host));
  }
  for (const LaunchSite& site : host.launches()) {
    const auto is_on_device = [&](const Declaration& each) {
      return each.side != Declaration::host && site.name >= each.body.data() &&
             site.name < each.body.data() + each.body.size();
    };
    if (std::ranges::any_of(outline.declarations(), is_on_device)) continue;
    if (auto written = as_written(site, outline)) compiled.launches.push_back(std::move(*written));
  }
  for (Finding& finding : host.findings()) compiled.findings.push_back(std::move(finding));
}

std::optional<Launch> written_launch(const Compiled& compiled, const ptx::Kernel& kernel) {
  const WrittenLaunch* written = launch_of(compiled, kernel);
  return written != nullptr ? std::optional(written->launch) : std::nullopt;
}

std::vector<std::string> written_arguments(const Compiled& compiled, const ptx::Kernel& kernel) {
  const WrittenLaunch* written = launch_of(compiled, kernel);
  if (written == nullptr) return {};
  std::vector<std::string> list;
  for (const ptx::Input& input : kernel.inputs) {
    const std::string value = input.index < written->arguments.size()
                                  ? passed(written->arguments[input.index], input)
                                  : "";
    if (!value.empty()) list.push_back(fmt::format("{}={}", input.name, value));
  }
  if (const auto source = compiled.sources.find(written->file); source != compiled.sources.end()) {
    for (std::string& each : remarked_arguments(source->second, written->line))
      list.push_back(std::move(each));
  }
  return list;
}

}  // namespace dim3viz
