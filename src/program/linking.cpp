#include "program/linking.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/folders.h"
#include "base/numbers.h"
#include "base/pattern.h"
#include "base/system.h"
#include "base/text.h"
#include "compile/user_files.h"
#include "program/build_errors.h"
#include "program/libraries.h"
#include "program/older_toolkit.h"
#include "ptx/parser.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

fs::path runtime_library() {
  constexpr const char* name = "libdim3viz_runtime.so";
  for (const fs::path& folder : {program_path().parent_path(), installed_folder()}) {
    if (exists(folder / name)) return folder / name;
  }
  throw std::runtime_error(
      fmt::format("Whole programs need {}, which is missing. Install dim3viz again, or build it "
                  "with CUDA 13 and without sanitizers.",
                  name));
}

/// The runtime needs a C++ library as new as this program's, whichever compiler built the user's.
fs::path own_cpp_library_folder() {
  Dl_info library{};
  dladdr(dlsym(RTLD_NEXT, "__cxa_demangle"), &library);
  return fs::absolute(library.dli_fname != nullptr ? library.dli_fname : runtime_library())
      .parent_path();
}

/// As a word in a compiler's file of options.
std::string linker_word(const fs::path& path) {
  std::string word;
  for (const char c : path.string()) word += {'\\', c};
  return word;
}

/// From what `ptxas -v` or `nvlink -v` prints.
void add_resources(std::string_view output, int capability,
                   std::map<std::string, KernelResources>& all) {
  static const Pattern registers(R"([Uu]sed (\d+) register)"), shared(R"((\d+) bytes smem)"),
      stack(R"((\d+) (?:bytes cumulative )?stack)");
  std::string symbol;
  for (const std::string_view line : lines_of(output)) {
    const auto number = [&](const Pattern& pattern) {
      const auto match = pattern.first_in(std::string(line));
      return match ? to_number<unsigned>((*match)[1]).value_or(0) : 0;
    };
    if (const std::size_t quote = line.find('\''); quote != std::string_view::npos) {
      symbol = line.substr(quote + 1, line.find('\'', quote + 1) - quote - 1);
    } else if (line.find("sed ") != std::string_view::npos && line.size() < 300 &&
               number(registers) != 0) {
      KernelResources& kernel = all[symbol] = {number(registers), number(shared), number(stack)};
      // From sm_90 on, nvlink counts the memory that the system keeps for itself.
      if (line.starts_with("nvlink") && capability >= 90)
        kernel.static_shared -=
            std::min(kernel.static_shared, arch_for(capability).shared_reserved());
    }
  }
}

std::set<std::string> undefined_c_functions(std::string_view output) {
  static const Pattern undefined(R"(^(?:reference to [`']|symbol: )(\w+)'?$)");
  constexpr std::string_view mark = "undefined ";
  std::set<std::string> names;
  for (const std::string_view line : lines_of(output)) {
    const std::size_t start = line.rfind(mark);
    if (start == std::string_view::npos) continue;
    if (const auto match = undefined.first_in(std::string(line.substr(start + mark.size(), 200))))
      names.insert((*match)[1]);
  }
  return names;
}

/// Whether one of NVIDIA's headers has this name, which otherwise is the user's own.
bool is_nvidia_name(const std::string& name, const std::vector<CompiledUnit>& units) {
  std::set<std::string> headers;
  for (const CompiledUnit& unit : units) headers.insert(unit.inputs.begin(), unit.inputs.end());
  return std::ranges::any_of(headers, [&](const fs::path& header) {
    const std::string file = header.filename();
    if (library_of_header(file) == nullptr &&
        !(file.starts_with("cu") && ptx::is_library_file(header.native())))
      return false;
    const std::string text = cu::read_text(header);
    return std::ranges::count(cu::lex(text), std::string_view(name), &cu::Token::text) > 0 ||
           text.find("#define " + name + " ") != std::string::npos;
  });
}

/// C code that stands between the units and the runtime.
class Glue {
 public:
  void add_registration(const std::string& function, std::size_t module, bool relocatable) {
    text_ += fmt::format(
        fmt::runtime(
            relocatable ? "void {}(void (*announce)(void**)) {{ announce(__dim3vizModule({})); }}\n"
                        : "void** {}(void) {{ return __dim3vizModule({}); }}\n"),
        function, module);
  }

  /// Defines a function that the runtime does not have. False if it is not one of NVIDIA's.
  bool add_missing(const std::string& function, const std::vector<CompiledUnit>& units) {
    const HostLibrary* library = library_of_function(function);
    const bool is_runtimes = function.starts_with("cuda") || function.starts_with("__cuda");
    if ((library == nullptr && !is_runtimes) || !defined_.insert(function).second) return false;
    if (is_runtimes && (function.ends_with("_ptsz") || function.ends_with("_ptds"))) {
      // The same function, in a program whose threads each have a default stream.
      per_thread_streams = true;
      text_ += fmt::format(
          "void {1}(void);\nstatic Function find_{0}(void) {{ return {1}; }}\n"
          "void {0}(void) __attribute__((ifunc(\"find_{0}\")));\n",
          function, function.substr(0, function.size() - 5));
      return true;
    }
    static const Pattern suffixes(R"((_v\d)?(_ptsz|_ptds)?$)");
    const std::string written = suffixes.replace_in(function, "");
    if (!function.starts_with("__") && !function.starts_with("cudaProfiler") &&
        !is_nvidia_name(written, units))
      return false;
    text_ += fmt::format("void {}(void) {{ __dim3vizLacks(\"{}\", \"{}\"); }}\n", function, written,
                         library != nullptr ? library->name : "");
    return true;
  }

  const std::string& text() const { return text_; }

  bool per_thread_streams = false;

 private:
  std::string text_ =
      "typedef void (*Function)(void);\nvoid** __dim3vizModule(unsigned);\nvoid "
      "__dim3vizLacks(const char*, const char*);\n";
  std::set<std::string> defined_;
};

}  // namespace

LinkedProgram link_program(const std::vector<std::string>& files, std::vector<CompiledUnit> units,
                           const BuildFlags& flags, const Nvcc& nvcc) {
  LinkedProgram linked{nvcc.folder() / "program", {.misfit = flags.target.misfit}};
  const int capability = std::stoi(flags.target.machine.substr(3));
  std::vector<BuiltModule>& modules = linked.code.modules;
  std::vector<std::string> arguments;
  Glue glue;
  for (CompiledUnit& unit : units) {
    arguments.push_back(nvcc.write(fmt::format("{}.o", arguments.size()).c_str(), unit.object));
    if (unit.ptx.empty()) continue;
    if (modules.empty() || !flags.relocatable) modules.emplace_back();
    modules.back().module.ptx.push_back(std::move(unit.ptx));
    if (!unit.described.empty())
      modules.back().module.described.push_back(std::move(unit.described));
    add_resources(unit.assembly, capability, modules.back().resources);
    glue.add_registration(unit.registration, modules.size() - 1, flags.relocatable);
  }
  arguments.insert(arguments.end(), flags.link.begin(), flags.link.end());
  arguments.insert(arguments.end(), {"-arch", flags.target.machine, "-Wno-deprecated-gpu-targets"});

  // NVIDIA's linker of device code gives its errors, and what each kernel needs with its callees.
  if (flags.relocatable && !modules.empty()) {
    std::vector<std::string> device = arguments;
    device.insert(device.end(),
                  {"-dlink", "-cubin", "-Xnvlink", "-v", "-o", nvcc.folder() / "linked.cubin"});
    const ChildResult result = nvcc.run(device);
    if (result.status != 0) refuse_link(result.output, nvcc.folder(), files);
    add_resources(result.output, capability, modules[0].resources);
  }

  const fs::path runtime = runtime_library();
  // nvcc would cut these paths at spaces and commas, so the host compiler reads them from a file.
  const std::string for_linker[] = {linker_word(runtime),
                                    "-rpath=" + linker_word(runtime.parent_path()),
                                    "-rpath=" + linker_word(own_cpp_library_folder()),
                                    "--disable-new-dtags",
                                    "--allow-shlib-undefined",
                                    "-znow"};
  const fs::path options =
      nvcc.write("link-options", fmt::format("{}", fmt::join(for_linker, " -Xlinker ")));
  arguments.insert(arguments.end(), {nvcc.folder() / "glue.c", "-cudart", "none", "-nodlink", "-o",
                                     linked.executable});
  std::ranges::move(toolkit_adapters(nvcc), std::back_inserter(arguments));
  // Whatever the user's flags, our C code must compile, and must have no lines to take for theirs.
  arguments.insert(arguments.end(), {"-Xcompiler", "-std=gnu11,-w,-g0"});
  for (const std::string& library : flags.libraries) {
    if (!is_nvidia_library(library)) arguments.push_back("-l" + library);
  }
  // Older C libraries keep threads apart, and NVIDIA's runtime would have brought them in.
  arguments.insert(arguments.end(), {"-lpthread", "-ldl", "-lrt", "-Xlinker",
                                     fmt::format("\"@{}\"", options.string())});
  while (true) {
    nvcc.write("glue.c", glue.text());
    const ChildResult result = nvcc.run(arguments);
    if (result.status == 0) break;
    bool added = false;
    for (const std::string& function : undefined_c_functions(result.output))
      added |= glue.add_missing(function, units);
    if (!added) refuse_link(result.output, nvcc.folder(), files);
  }
  linked.per_thread_streams = glue.per_thread_streams;
  return linked;
}

}  // namespace dim3viz
