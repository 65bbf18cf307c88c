#include "ptx/variable_reader.h"

#include <algorithm>

#include "ptx/assignments.h"
#include "ptx/inputs.h"

namespace dim3viz::ptx {
namespace {

constexpr int deepest_block = 200;

/// Reads the variables of one function, and of the user's functions that were inlined into it.
class VariableReader {
 public:
  VariableReader(const Module& module, const DebugInfo& info, const std::set<unsigned>& own_files,
                 const Function& function, std::uint64_t first, const Names& names)
      : module_(module),
        info_(info),
        own_files_(own_files),
        function_(function),
        first_(first),
        names_(names) {}

  SourceVariables read(const DebugEntry& function) && {
    read_body(function, {0, static_cast<unsigned>(function_.body.size())}, 0);
    std::ranges::stable_sort(found_.variables, {}, [](const SourceVariable& variable) {
      const auto& sets = variable.assignments;
      const unsigned first_set = sets.empty() ? variable.begin : sets.front().instruction;
      return variable.is_parameter ? std::tuple(variable.body, 0U, 0U)
                                   : std::tuple(variable.body, variable.line, first_set);
    });
    return std::move(found_);
  }

 private:
  struct Range {
    unsigned begin = 0, end = 0;
  };

  /// An inlined entry has its name and its type in another.
  const DebugEntry& declaration(const DebugEntry& entry) const {
    const auto origin = info_.find(entry.origin);
    return origin != info_.end() ? origin->second : entry;
  }

  Range range_of(const DebugEntry& entry, Range outer) const {
    const auto place = [&](std::uint64_t address) {
      return static_cast<unsigned>(std::clamp(address, first_ + outer.begin, first_ + outer.end) -
                                   first_);
    };
    return {place(entry.start), std::max(place(entry.start), place(entry.end))};
  }

  void take_call_lines(Body& body, const DebugEntry& scope, std::vector<bool>& inlined,
                       int depth) const {
    for (const std::uint64_t child : scope.children) {
      const DebugEntry& entry = info_.at(child);
      if (entry.tag == DebugEntry::block && depth < deepest_block)
        take_call_lines(body, entry, inlined, depth + 1);
      if (entry.tag != DebugEntry::inlined_call) continue;
      const Range call = range_of(entry, {body.begin, body.end});
      for (unsigned i = call.begin; i < call.end; ++i) {
        body.lines[i - body.begin] = static_cast<unsigned>(entry.line);
        inlined[i - body.begin] = true;
      }
    }
  }

  void read_body(const DebugEntry& entry, Range range, int depth) {
    if (!own_files_.contains(static_cast<unsigned>(declaration(entry).file)))
      return read_scope(entry, range, std::nullopt, depth);
    Body body{declaration(entry).name, range.begin, range.end};
    for (unsigned i = range.begin; i < range.end; ++i)
      body.lines.push_back(function_.body[i].line.number);
    std::vector<bool> inlined(body.lines.size());
    take_call_lines(body, entry, inlined, 0);
    const auto own =
        static_cast<unsigned>(std::find(inlined.begin(), inlined.end(), false) - inlined.begin());
    body.sample = std::min(range.begin + own, range.end - 1);
    found_.bodies.push_back(std::move(body));
    read_scope(entry, range, static_cast<unsigned>(found_.bodies.size() - 1), depth);
  }

  /// Without a body it is library code, which may still have the user's lambdas in it.
  void read_scope(const DebugEntry& scope, Range range, std::optional<unsigned> body, int depth) {
    const auto is_parameter = [&](std::uint64_t child) {
      return info_.at(child).tag == DebugEntry::parameter;
    };
    const bool is_passed_all =
        scope.tag == DebugEntry::function &&
        std::ranges::count_if(scope.children, is_parameter) == std::ssize(function_.parameters);
    unsigned parameters = 0;
    for (const std::uint64_t child : scope.children) {
      const DebugEntry& entry = info_.at(child);
      if (body && (is_parameter(child) || entry.tag == DebugEntry::variable)) {
        const bool is_passed = is_passed_all && is_parameter(child);
        read_variable(entry, range, *body, is_passed ? std::optional(parameters++) : std::nullopt);
      }
      Range inner = range_of(entry, range);
      if (inner.begin == inner.end || depth == deepest_block) continue;
      // A function's outermost variables last until it returns.
      if (entry.tag == DebugEntry::block && scope.tag == DebugEntry::function &&
          inner.end + 1 == range.end)
        inner.end = range.end;
      if (entry.tag == DebugEntry::block) read_scope(entry, inner, body, depth + 1);
      if (entry.tag == DebugEntry::inlined_call) read_body(entry, inner, depth + 1);
    }
  }

  void read_variable(const DebugEntry& entry, Range scope, unsigned which,
                     std::optional<unsigned> parameter) {
    const DebugEntry& declared = declaration(entry);
    const Body& body = found_.bodies[which];
    SourceVariable variable{.name = declared.name,
                            .body = which,
                            .is_parameter = entry.tag == DebugEntry::parameter,
                            .line = static_cast<unsigned>(declared.line),
                            .begin = scope.begin,
                            .end = scope.end};
    const std::vector<DebugPlace> places = places_of(entry, module_);
    // Shared and static variables belong to no thread, and names such as __range are the
    // compiler's.
    if (variable.name.empty() || variable.name.starts_with("__") ||
        (!variable.is_parameter && !places.empty() && places.front().kind == DebugPlace::symbol))
      return;
    if (variable.line == 0) variable.line = body.line_of(scope.begin);
    while (!variable.is_parameter && variable.begin + 1 < scope.end &&
           body.line_of(variable.begin) < variable.line)
      ++variable.begin;
    variable.last_line = variable.line;
    for (unsigned i = variable.begin; i < scope.end; ++i)
      variable.last_line = std::max(variable.last_line, body.line_of(i));
    variable.parts = described_parts(declared.type, info_);
    if (!finder_) finder_.emplace(function_, first_, names_);
    finder_->find(variable, body, places, parameter);
    found_.variables.push_back(std::move(variable));
  }

  const Module& module_;
  const DebugInfo& info_;
  const std::set<unsigned>& own_files_;
  const Function& function_;
  std::uint64_t first_;
  const Names& names_;
  std::optional<AssignmentFinder> finder_;
  SourceVariables found_;
};

}  // namespace

void name_variables(Module& module, const DebugInfo& info, const Places& places,
                    const std::set<unsigned>& own_files) {
  std::map<std::uint64_t, const DebugEntry*> by_address;
  for (const auto& [place, entry] : info) {
    if (entry.tag == DebugEntry::function && entry.end > entry.start)
      by_address[entry.start] = &entry;
  }
  std::uint64_t first = 0;
  for (std::size_t i = 0; i < module.functions.size(); ++i) {
    Function& function = module.functions[i];
    const auto entry = by_address.find(first);
    if (entry != by_address.end() && !function.body.empty()) {
      SourceVariables found =
          VariableReader(module, info, own_files, function, first, places.names[i])
              .read(*entry->second);
      if (!found.bodies.empty())
        function.named = std::make_shared<const SourceVariables>(std::move(found));
    }
    first += function.body.size();
  }
}

}  // namespace dim3viz::ptx
