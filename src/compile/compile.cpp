#include "compile/compile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/errand.h"
#include "base/text.h"
#include "compile/assembly.h"
#include "compile/examples.h"
#include "compile/source_kind.h"
#include "compile/templates.h"
#include "compile/translation.h"
#include "ptx/names.h"
#include "ptx/parser.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

bool is_ptx(const fs::path& file) { return source_kind(file) == SourceKind::ptx; }

Compiled read_ptx(const CompileOptions& options, Progress& progress) {
  if (!options.off.empty() || !options.edits.empty())
    throw std::invalid_argument(
        "Only CUDA C++ can be edited or have lines switched off. Open the .cu file.");
  const std::string* carried = options.carried.find(Texts::own);
  Compiled compiled{.text = carried != nullptr ? *carried : cu::read_text(options.file)};
  compiled.unedited = Texts({{Texts::own, compiled.text}});
  const std::string name = options.file;
  compiled.module = ptx::parse(compiled.text, name);
  compiled.kernels = list_kernels(compiled.module, compiled.module);
  compiled.sources[name] = compiled.text;
  if (carried == nullptr) compiled.read = {fs::absolute(options.file)};
  // ptxas and the driver take only ASCII, even in a comment.
  std::ranges::replace_if(compiled.text, [](unsigned char c) { return c > 127; }, '?');
  if (compiled.module.debug) return compiled;
  Assembly assembly;
  try {
    assembly =
        assemble(Nvcc(name, progress), compiled.text, {.capability = options.capability}, false);
  } catch (const std::runtime_error&) {
    progress.check();
    return compiled;  // PTX needs no toolkit.
  }
  // Its other errors may only mean that the file is for a newer toolkit or another GPU.
  std::erase_if(assembly.errors, std::not_fn(is_over_limit));
  if (!assembly.errors.empty()) {
    CompileError error(explain_assembly(name, assembly.errors));
    error.read = compiled.read;
    throw CompileError(std::move(error));
  }
  compiled.resources = std::move(assembly.resources);
  return compiled;
}

/// A symbol in an unnamed namespace differs from one compilation to the next.
void take_resources(Compiled& written, const Compiled& optimised) {
  for (const ptx::Kernel& kernel : optimised.kernels) {
    const auto same = std::ranges::find(written.kernels, kernel.signature, &ptx::Kernel::signature);
    const auto found = optimised.resources.find(kernel.symbol);
    if (same != written.kernels.end() && found != optimised.resources.end())
      written.resources[same->symbol] = found->second;
  }
}

/// Both modes at once: only -G records names and types, and only the other's registers are true.
Compiled compile_source(const CompileOptions& options, Progress& progress) {
  const cu::UserFiles files(options);
  CompileOptions opposite = options;
  opposite.mode = options.mode == Mode::written ? Mode::optimised : Mode::written;
  const auto build = [&](const CompileOptions& each, Progress& own) {
    return translate(each, files, cu::Assemble{each.mode == Mode::optimised}, own);
  };
  Errand<Compiled> other([&](Progress& own) { return build(opposite, own); });
  Compiled compiled = build(options, progress);
  if (options.mode == Mode::optimised) {
    compiled.kernels = list_kernels(compiled.module, other.get(progress).module);
  } else {
    try {
      compiled.optimised = std::make_shared<const Compiled>(other.get(progress));
      take_resources(compiled, *compiled.optimised);
    } catch (const CompileError&) {
      throw;
    } catch (const std::runtime_error& error) {
      progress.check();
      compiled.findings.push_back({Severity::note, Code::compiler,
                                   "Registers and the assembler's limits were not checked, since "
                                   "the optimised build failed.",
                                   error.what()});
    }
  }
  for (const cu::UserFiles::File& file : files.files()) compiled.sources[file.name] = file.edited;
  compiled.unedited = files.unedited();
  compiled.source_name = files.files().front().name;
  compiled.off = options.off;
  compiled.read = files.read();
  // nvcc puts the working folder before an example's bare name.
  for (auto& [number, path] : compiled.module.files) {
    if (options.file.empty() && fs::path(path).filename() == files.files().front().name)
      path = files.files().front().name;
    // A header that a macro names is not among the copies.
    std::error_code error;
    if (files.has(path) || ptx::is_library_file(path) || !fs::is_regular_file(path, error))
      continue;
    compiled.sources[path] = cu::read_text(compiled.read.emplace_back(path));
  }
  return compiled;
}

}  // namespace

std::string KernelTemplate::suggested_name() const {
  return fmt::format("{}<{}>", name,
                     fmt::join(std::views::transform(parameters, &Parameter::suggestion), ", "));
}

const ptx::Kernel& find_kernel(const Compiled& compiled, std::string_view name) {
  const cu::Request request(name);
  const auto is_it = [&](const ptx::Kernel& kernel) { return ptx::is_named(kernel, name); };
  if (std::ranges::none_of(compiled.kernels, is_it)) {
    for (const auto& [kernel, reason] : compiled.left_out) {
      if (request.names(kernel)) throw std::invalid_argument(reason);
    }
    for (const KernelTemplate& each : compiled.templates) {
      if (request.arguments || !request.names(each.name)) continue;
      throw std::invalid_argument(fmt::format(
          "{} is a template that the file does not use. Give its arguments: --kernel '{}'.",
          each.name, each.suggested_name()));
    }
  }
  return find_kernel(compiled.kernels, name);
}

bool needs_nvcc(const CompileOptions& options) {
  if (!options.file.empty()) return !is_ptx(options.file);
  if (!options.definitions.empty() || !options.standard.empty() || !options.target.empty() ||
      !options.edits.empty() || !options.off.empty())
    return true;
  return std::ranges::any_of(options.instances, [&](const std::string& name) {
    return name.find('<') != std::string::npos &&
           std::ranges::none_of(load_example(options).kernels,
                                [&](const ptx::Kernel& each) { return ptx::is_named(each, name); });
  });
}

std::string make_ptx(const CompileOptions& options, Progress& progress) {
  return translate(options, cu::UserFiles(options), cu::Assemble::no, progress).text;
}

Compiled compile(const CompileOptions& options, Progress& progress) {
  if (needs_nvcc(options)) return compile_source(options, progress);
  return options.file.empty() ? load_example(options) : read_ptx(options, progress);
}

}  // namespace dim3viz
