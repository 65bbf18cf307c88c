#include "ptx/parser.h"

#include <algorithm>
#include <set>

#include "ptx/declarations.h"
#include "ptx/names.h"
#include "ptx/variable_reader.h"

namespace dim3viz::ptx {
namespace {

/// The addresses of all but labels in code count as zero, which leaves only what is added to them.
void read_section(Tokens& tokens, Module& module, const Places& places) {
  auto& bytes = module.sections[std::string(tokens.next())];
  tokens.expect("{");
  unsigned size = 1;
  while (!tokens.accept("}")) {
    if (tokens.accept(",")) continue;
    if (tokens.accept("+")) bytes.resize(bytes.size() - std::min<std::size_t>(size, bytes.size()));
    std::uint64_t value = 0;
    if (tokens.at_number()) {
      value = tokens.number().value;
    } else if (const auto label = places.labels.find(tokens.peek()); label != places.labels.end()) {
      tokens.next();
      value = label->second;
    } else {
      const auto type = find_type(tokens.next().substr(1));
      if (type) size = type->size;
      if (type || tokens.accept(":")) continue;
      if (tokens.accept("-")) tokens.next();
    }
    for (unsigned i = 0; i < size; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * i));
  }
}

void read_variables(Tokens& tokens, Module& module, bool external) {
  Variable attributes = read_attributes(tokens);
  attributes.external = external;
  do {
    module.variables.push_back(read_declarator(tokens, attributes));
  } while (tokens.accept(","));
  tokens.expect(";");
}

void read_directive(Tokens& tokens, Module& module, Places& places, bool external) {
  const unsigned line = tokens.line();
  if (tokens.accept(".target")) {
    do {
      module.debug |= tokens.name() == "debug";
    } while (tokens.accept(","));
  } else if (tokens.accept(".address_size")) {
    tokens.expect("64");
  } else if (tokens.accept(".file")) {
    const auto number = static_cast<unsigned>(tokens.count(0x7fffffff));
    module.files[number] = unquoted(tokens.peek());
    tokens.string();
    tokens.skip_rest_of(line);
  } else if (tokens.accept(".section")) {
    read_section(tokens, module, places);
  } else if (tokens.accept(".pragma")) {
    tokens.skip_past(";");
  } else if (tokens.peek() == ".entry" || tokens.peek() == ".func") {
    const bool is_kernel = tokens.next() == ".entry";
    if (auto function = FunctionReader(tokens, places).read(is_kernel))
      module.functions.push_back(std::move(*function));
  } else {
    read_variables(tokens, module, external);
  }
}

void read_with_linkage(Tokens& tokens, Unit& unit, Places& places) {
  const bool external = tokens.accept(".extern");
  const bool visible = tokens.accept(".visible");
  const bool weak = tokens.accept(".weak") || tokens.accept(".common");
  Module& module = unit.module;
  std::size_t variable = module.variables.size(), function = module.functions.size();
  read_directive(tokens, module, places, external);
  if (!external && !visible && !weak) return;
  while (variable < module.variables.size())
    unit.shared_names[module.variables[variable++].name] = visible;
  if (function < module.functions.size())
    unit.shared_names[module.functions[function].name] = visible;
}

/// For each location, counted from 1, the innermost line of it that is the user's own.
std::vector<SourceLine> own_lines(const std::vector<Location>& locations,
                                  const std::set<unsigned>& own_files) {
  std::vector<SourceLine> lines{{}};
  for (const Location& location : locations) {
    if (own_files.contains(location.line.file) && location.line.number != 0) {
      lines.push_back(location.line);
    } else {
      lines.push_back(location.inlined_at ? lines[*location.inlined_at + 1] : SourceLine{});
    }
  }
  return lines;
}

/// With -G, only the debugging entries say where library code was inlined.
std::vector<SourceLine> inlining_lines(const DebugInfo& info, std::uint64_t instructions,
                                       const std::set<unsigned>& own_files) {
  std::vector<SourceLine> lines(instructions);
  for (const auto& [place, entry] : info) {
    const SourceLine call{static_cast<unsigned>(entry.file), static_cast<unsigned>(entry.line)};
    if (entry.tag != DebugEntry::inlined_call || !own_files.contains(call.file)) continue;
    for (std::uint64_t i = entry.start; i < std::min(entry.end, instructions); ++i) lines[i] = call;
  }
  return lines;
}

void settle_lines(Module& module, const Places& places, std::string_view file) {
  std::set<unsigned> own_files;
  for (const auto& [number, path] : module.files) {
    if (!is_library_file(path)) own_files.insert(number);
  }
  const auto lines = own_lines(places.locations, own_files);
  const DebugInfo info = read_debug_info(module);
  const auto callers = inlining_lines(info, places.instructions, own_files);
  const bool has_lines = std::ranges::any_of(lines, &SourceLine::number);
  if (!has_lines) module.files = {{0, std::string(file)}};
  auto caller = callers.begin();
  for (Function& function : module.functions) {
    SourceLine last;
    for (Instruction& instruction : function.body) {
      const auto [location, ptx_line] = instruction.line;
      for (const SourceLine line : {*caller++, lines[location]}) {
        if (line.number != 0) last = line;
      }
      instruction.line = has_lines ? last : SourceLine{0, ptx_line};
    }
  }
  if (module.debug && has_lines) name_variables(module, info, places, own_files);
}

}  // namespace

Module parse(std::string_view text, std::string_view file) { return parse_unit(text, file).module; }

Unit parse_unit(std::string_view text, std::string_view file) {
  Tokens tokens(text, file);
  tokens.expect(".version");
  tokens.number();
  Unit unit;
  Module& module = unit.module;
  Places places;
  std::set<std::string> defined;
  while (!tokens.peek().empty()) {
    read_with_linkage(tokens, unit, places);
    if (module.functions.size() > defined.size() &&
        !defined.insert(module.functions.back().name).second)
      tokens.fail("The function that ends here has the name of an earlier one.");
  }
  settle_lines(module, places, file);
  return unit;
}

bool is_library_file(std::string_view path) {
  constexpr std::string_view marks[] = {"-linux/include/",  "/usr/include/", "/include/c++/",
                                        "/usr/local/cuda",  "/sysroot/",     "NVIDIA GPU Computing",
                                        "-packages/nvidia/"};
  return std::ranges::any_of(
      marks, [&](std::string_view mark) { return path.find(mark) != std::string_view::npos; });
}

}  // namespace dim3viz::ptx
