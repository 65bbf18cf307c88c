#include "views/kernel/listing_lines.h"

#include <fmt/format.h>
#include "compile/lexer.h"

namespace dim3viz {
namespace {

std::string mean_cost(const Requests& requests) {
  return fmt::format("{:.3g}",
                     static_cast<double>(requests.cost) / static_cast<double>(requests.count));
}

void add_costs(ListedLine& line, const KernelPass& pass, const PassRecord& record) {
  using enum sim::Access::Kind;
  const Traffic& traffic = pass.trace.lines[line.index];
  if (traffic.instructions > 0) line.lanes = traffic.mean_lanes();
  for (const sim::Fault& fault : pass.trace.faults) {
    const bool here =
        fault.site.line == line.index || (fault.other && fault.other->line == line.index);
    if (here && !line.fault && fault.finding.severity != Severity::note)
      line.fault = fault.finding.severity;
  }
  const auto worst = [&](sim::Space space, sim::Access::Kind kind) {
    const auto found = record.worst.find({line.index, space, kind});
    return found == record.worst.end() ? WorstRequest{} : found->second;
  };
  for (const auto& [kind, requests] :
       {std::pair{load, traffic.global_loads}, {store, traffic.global_stores}}) {
    if (requests.count == 0) continue;
    const WorstRequest request = worst(sim::Space::global, kind);
    line.badges.push_back({fmt::format("{}: {} sector{}", name_of(kind), mean_cost(requests),
                                       requests.cost == requests.count ? "" : "s"),
                           request.cost > request.least + 1 && request.cost >= 2 * request.least,
                           request.access});
  }
  for (const auto& [kind, requests] :
       {std::pair{load, traffic.shared_loads}, {store, traffic.shared_stores}}) {
    if (requests.count == 0) continue;
    const WorstRequest request = worst(sim::Space::shared, kind);
    line.badges.push_back(
        {fmt::format("shared {}: {} wavefront{}", name_of(kind), mean_cost(requests),
                     requests.cost == requests.count ? "" : "s"),
         request.cost > request.least, request.access});
  }
  if (const Requests& atomics = traffic.atomics; atomics.count > 0) {
    const sim::Access* access = worst(sim::Space::global, atomic).access;
    line.badges.push_back({fmt::format("atomic: {} at one address", mean_cost(atomics)),
                           atomics.cost >= 2 * atomics.count,
                           access != nullptr ? access : worst(sim::Space::shared, atomic).access});
  }
}

struct LineSpan {
  unsigned first = 0, last = 0;
};

/// Each function that has one of these lines, from its first word to its last brace. A line that is
/// in none stands alone.
std::vector<LineSpan> functions_around(std::string_view source, const std::set<unsigned>& lines) {
  std::vector<LineSpan> spans;
  auto next = lines.begin();
  unsigned first = 0;
  int depth = 0;
  bool has_parameters = false;
  cu::Lexer lexer(source);
  for (auto token = lexer.next(); token && next != lines.end(); token = lexer.next()) {
    if (first == 0) first = token->line;
    has_parameters |= *token == ")";
    if (*token == "{" && (depth > 0 || has_parameters)) ++depth;
    const bool closes = depth > 0 && *token == "}";
    if (closes) --depth;
    if (closes && depth == 0) {
      for (; next != lines.end() && *next < first; ++next) spans.push_back({*next, *next});
      if (next != lines.end() && *next <= token->line) spans.push_back({first, token->line});
      next = lines.upper_bound(token->line);
    }
    if (depth > 0 || (token->kind != cu::Token::directive && !token->is_any({";", "{", "}"})))
      continue;
    first = 0;
    has_parameters = false;
  }
  for (; next != lines.end(); ++next) spans.push_back({*next, *next});
  return spans;
}

/// Such as the host code round a lambda, or a branch that the preprocessor drops.
void drop_long_gaps(std::vector<ListedLine>& lines) {
  constexpr std::ptrdiff_t longest_gap = 16;
  const auto matters = [](const ListedLine& line) { return line.index != 0 || line.is_off; };
  const auto is_code = [](const ListedLine& line) { return !line.code.is_comment(); };
  for (auto gap = lines.begin(); gap != lines.end();) {
    auto end = std::find_if(gap, lines.end(), matters);
    if (std::count_if(gap, end, is_code) > longest_gap) end = lines.erase(gap, end);
    gap = std::find_if_not(end, lines.end(), matters);
  }
}

/// `wanted` has the lines that must be listed.
std::vector<ListedLine> lines_of_file(std::string_view text, unsigned file,
                                      const std::set<unsigned>& wanted) {
  constexpr unsigned longest_preface = 8;
  const std::vector<LineSpan> spans = functions_around(text, wanted);
  const unsigned first = spans.front().first - std::min(spans.front().first - 1, longest_preface);
  const std::vector<CodeLine> code = code_lines(text, first, spans.back().last);
  const auto code_at = [&](unsigned number) {
    return number - first < code.size() ? code[number - first] : CodeLine{};
  };
  std::vector<ListedLine> lines;
  unsigned done = first - 1;
  for (const LineSpan& span : spans) {
    unsigned number = std::max(span.first, done + 1);
    while (number > done + 1 && !code_at(number - 1).text.empty() &&
           code_at(number - 1).is_comment())
      --number;
    for (; number <= span.last; ++number) {
      ListedLine line{
          .place = {file, number}, .code = code_at(number), .is_preface = number < span.first};
      const bool is_argument = line.is_preface && line.code.text.starts_with("// --");
      if ((!line.code.text.empty() && !is_argument) || wanted.contains(number))
        lines.push_back(std::move(line));
    }
    done = span.last;
  }
  return lines;
}

}  // namespace

std::vector<ListedLine> listed_lines(const Compiled& source, const KernelPass& pass,
                                     const PassRecord& record, const std::vector<unsigned>& off) {
  const sim::Program& program = *pass.program;
  std::map<ptx::SourceLine, unsigned> indices;
  std::map<unsigned, std::set<unsigned>> wanted;
  for (unsigned i = 1; i < program.lines.size(); ++i) {
    indices[program.lines[i]] = i;
    wanted[program.lines[i].file].insert(program.lines[i].number);
  }
  std::vector<ListedLine> all;
  for (auto& [file, numbers] : wanted) {
    const std::string path = program.file_of(indices.lower_bound({file, 0})->second);
    const auto text = source.sources.find(path);
    const bool can_switch = text != source.sources.end() && path == source.source_name;
    if (can_switch) numbers.insert(std::ranges::upper_bound(off, 0U), off.end());
    for (ListedLine& line : lines_of_file(
             text != source.sources.end() ? std::string_view(text->second) : "", file, numbers)) {
      line.is_off = can_switch && std::ranges::count(off, line.place.number) > 0;
      line.can_switch = line.is_off || (can_switch && !line.code.is_comment());
      if (const auto index = indices.find(line.place); index != indices.end()) {
        line.index = index->second;
        add_costs(line, pass, record);
      }
      if (line.code.text.empty() && line.index != 0) {
        line.code.text = program.place(line.index);
        line.code.kinds.assign(line.code.text.size(), Syntax::plain);
      }
      all.push_back(std::move(line));
    }
  }
  drop_long_gaps(all);
  return all;
}

}  // namespace dim3viz
