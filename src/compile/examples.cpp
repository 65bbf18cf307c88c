#include "compile/examples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "compile/assembly.h"
#include "compile/summary.h"
#include "ptx/parser.h"

namespace dim3viz {

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  names.reserve(embedded::examples().size());
  for (const embedded::Example& example : embedded::examples()) names.emplace_back(example.name);
  return names;
}

const embedded::Example& find_example(std::string_view name) {
  for (const embedded::Example& example : embedded::examples()) {
    if (folded(name) == example.name || folded(name) == file_name(example)) return example;
  }
  throw std::invalid_argument(fmt::format("There is no example \"{}\". Use one of {}.", name,
                                          fmt::join(example_names(), ", ")));
}

std::string file_name(const embedded::Example& example) {
  return fmt::format("{}.cu", example.name);
}

Compiled load_example(const CompileOptions& options) {
  const embedded::Example& example = find_example(options.example);
  const std::string name = file_name(example);
  const bool written = options.mode == Mode::written;
  Compiled compiled{.text = std::string(written ? example.written : example.optimised)};
  compiled.module = ptx::parse(compiled.text, name);
  compiled.kernels = written ? list_kernels(compiled.module, compiled.module)
                             : list_kernels(compiled.module, ptx::parse(example.written, name));
  compiled.resources = read_resources(example.resources, fmt::format("sm_{}", options.capability));
  if (written) {
    Compiled optimised{.module = ptx::parse(example.optimised, name)};
    optimised.kernels = list_kernels(optimised.module, optimised.module);
    compiled.optimised = std::make_shared<const Compiled>(std::move(optimised));
  }
  compiled.sources[name] = example.source;
  compiled.source_name = name;
  const cu::Outline outline(example.source, name);
  cu::HostCode host(outline);
  summarise(outline, host, compiled);
  return compiled;
}

}  // namespace dim3viz
