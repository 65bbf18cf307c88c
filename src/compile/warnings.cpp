#include "compile/warnings.h"

#include <fmt/format.h>

#include <algorithm>

#include "ptx/parser.h"

namespace dim3viz::cu {
namespace {

/// What we make of one of the numbers that nvcc gives its warnings.
struct WarningKind {
  unsigned number = 0;
  Severity severity = Severity::warning;
  const char* fix = "Change that line so that nvcc accepts it without a warning.";
};

constexpr unsigned never_referenced = 177, never_used = 550;

WarningKind kind_of_warning(unsigned number, Severity otherwise) {
  constexpr const char* remove = "Use it or remove it.";
  constexpr const char* harmless = "If that is what you mean, it does no harm.";
  static constexpr WarningKind kinds[] = {
      {68, Severity::note, harmless},   // A conversion changes the sign, as in `mask = -1`.
      {111, Severity::note, harmless},  // Unreachable code.
      {128, Severity::note, harmless},
      {185, Severity::note, harmless},
      {never_referenced, Severity::note, remove},
      {181, Severity::warning, "Make the format match the argument's type."},
      {186, Severity::note,
       "An unsigned number is never below 0. If this one can be, make it an int."},
      {549, Severity::warning, "Give the variable a value where it is declared."},
      {never_used, Severity::note, remove},
      {940, Severity::warning, "Return a value on every path through the function."},
      {1215, Severity::note, "Use its replacement."},  // Deprecated.
      {1444, Severity::note, "Use its replacement."},
      {20012, Severity::note, harmless},  // An annotation on a defaulted function is ignored.
      {20054, Severity::note, "Its constructor does not run, so set it in the kernel."},
      {20208, Severity::note, harmless}};  // `long double` is `double`.
  const auto* found = std::ranges::find(kinds, number, &WarningKind::number);
  return found != std::end(kinds) ? *found : WarningKind{number, otherwise};
}

void add_warning(const NvccError& warning, std::vector<Finding>& findings,
                 Severity otherwise = Severity::warning) {
  const NvccError::Place& place = warning.places[0];
  const WarningKind kind = kind_of_warning(warning.number, otherwise);
  Finding finding{kind.severity,
                  Code::compiler,
                  fmt::format("At {}:{}, nvcc warns: {}.",
                              std::filesystem::path(place.file).filename().string(), place.line,
                              warning.message.substr(0, warning.message.find_last_not_of('.') + 1)),
                  kind.fix,
                  place.file,
                  place.line};
  // Each instance of a template repeats it.
  if (std::ranges::count(findings, finding.cause, &Finding::cause) == 0)
    findings.push_back(std::move(finding));
}

}  // namespace

std::vector<Finding> program_warning_findings(const std::vector<NvccError>& warnings,
                                              const Outline* outline) {
  std::vector<Finding> findings;
  for (const NvccError& warning : warnings) {
    const NvccError::Place& place = warning.places[0];
    if (ptx::is_library_file(place.file)) continue;
    const auto holds_it = [&](const Declaration& each) {
      return each.side != Declaration::host && !each.is_class &&
             outline->covers(each.tokens, place.file, place.line);
    };
    const bool on_device =
        outline != nullptr && std::ranges::any_of(outline->declarations(), holds_it);
    add_warning(warning, findings, on_device ? Severity::warning : Severity::note);
  }
  return findings;
}

std::vector<Finding> warning_findings(const std::vector<NvccError>& warnings,
                                      const Outline& outline, const Pruning& pruning) {
  std::vector<Finding> findings;
  for (const NvccError& warning : warnings) {
    const NvccError::Place& place = warning.places[0];
    // What is unused outside a function may be for host code that was left out.
    const bool is_unused = warning.number == never_referenced || warning.number == never_used;
    const auto holds_it = [&](const Declaration& each) {
      const Tokens tokens = is_unused ? each.body : each.tokens;
      return each.side != Declaration::host && !each.is_class && pruning.keeps(each) &&
             outline.covers(tokens, place.file, place.line) &&
             !(is_unused && warning.message.starts_with("function "));
    };
    if (std::ranges::none_of(outline.declarations(), holds_it)) continue;
    add_warning(warning, findings);
  }
  return findings;
}

}  // namespace dim3viz::cu
