#include "program/unit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errand.h"
#include "base/system.h"
#include "base/text.h"
#include "compile/assembly.h"
#include "compile/host_code.h"
#include "compile/warnings.h"
#include "program/build_errors.h"
#include "program/unit_cache.h"
#include "ptx/parser.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::uintmax_t largest_product = std::uintmax_t{1} << 30U;

/// Some installations of the toolkit leave this header out. Where it is there, it comes first.
constexpr std::string_view profiler_header = R"(#include <cuda_runtime_api.h>
#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
#ifdef __cplusplus
}
#endif
)";

/// The files after the colon of a rule for `make`.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files{""};
  for (std::size_t i = std::min(rule.find(':'), rule.size()) + 1; i < rule.size(); ++i) {
    const char next = i + 1 < rule.size() ? rule[i + 1] : '\n';
    if (rule[i] == '\\' && (next == ' ' || next == '#')) {
      files.back() += rule[++i];
    } else if (!is_space(rule[i]) && (rule[i] != '\\' || next != '\n')) {
      files.back() += rule[i];
    } else {
      files.emplace_back();
    }
  }
  std::erase(files, "");
  return files;
}

/// One run of nvcc on the file, in a folder that holds what it makes.
class Compilation {
 public:
  Compilation(const std::string& file, Arguments arguments, Progress& progress)
      : nvcc_(file, progress, build_time_limit) {
    arguments.insert(arguments.end(),
                     {"-isystem", write_fallback_headers(nvcc_), "--keep", "--keep-dir",
                      nvcc_.folder(), "-MD", "-MT", "unit", "-MF", nvcc_.folder() / "rule", "-o",
                      nvcc_.folder() / "product", file.starts_with('-') ? "./" + file : file});
    result = nvcc_.run(arguments);
  }

  std::string product() const {
    return read_whole_file(nvcc_.folder() / "product", largest_product);
  }

  /// What nvcc kept of a step, by the end of its name. Empty if there is none.
  std::string kept(std::string_view ending) const {
    for (const auto& entry : fs::directory_iterator(nvcc_.folder())) {
      if (entry.path().string().ends_with(ending)) return read_whole_file(entry, largest_product);
    }
    return {};
  }

  std::vector<std::string> inputs() const {
    std::vector<std::string> files = prerequisites(kept("/rule"));
    std::erase_if(
        files, [&](const std::string& file) { return file.starts_with(nvcc_.folder().string()); });
    return files;
  }

  ChildResult result;

 private:
  Nvcc nvcc_;
};

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// All but the files' contents that decides what comes of compiling.
std::string cache_key(const std::string& file, const Arguments& arguments) {
  const Arguments nvcc = find_nvcc();
  Arguments parts =
      nvcc + arguments +
      Arguments{DIM3VIZ_VERSION, file, fs::current_path(),
                std::to_string(fs::last_write_time(nvcc[0]).time_since_epoch().count())};
  for (const char* name : {"PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                           "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    parts.push_back(environment(name));
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::vector<Finding> source_findings(const Compilation& compilation, const CompiledUnit& unit) {
  const auto warnings = read_warnings(compilation.result.output);
  if (unit.ptx.empty()) return cu::program_warning_findings(warnings, nullptr);
  const std::string preprocessed = compilation.kept(".cpp4.ii");
  const std::vector<std::string> own = own_files(unit.inputs);
  const cu::Outline outline(
      preprocessed, [&](const std::string& file) { return std::ranges::count(own, file) > 0; });
  std::vector<Finding> findings = cu::HostCode(outline).findings();
  for (Finding& warning : cu::program_warning_findings(warnings, &outline)) {
    // nvcc has its own, vaguer words for a comma in a dim3.
    const auto says_it = [&](const Finding& each) {
      return each.code != Code::compiler && each.file == warning.file && each.line == warning.line;
    };
    if (warning.severity != Severity::note || std::ranges::none_of(findings, says_it))
      findings.push_back(std::move(warning));
  }
  return findings;
}

}  // namespace

fs::path write_fallback_headers(const Nvcc& nvcc) {
  create_directory(nvcc.folder() / "include");
  return nvcc.write("include/cuda_profiler_api.h", profiler_header).parent_path();
}

std::vector<std::string> own_files(const std::vector<std::string>& inputs) {
  std::vector<std::string> own;
  for (const std::string& file : inputs) {
    if (!ptx::is_library_file(file) && file.find("/lib/gcc/") == std::string::npos)
      own.push_back(file);
  }
  return own;
}

CompiledUnit compile_unit(const std::string& file, const BuildFlags& flags, Progress& progress) {
  const bool is_cuda = flags.language.empty() ? file.ends_with(".cu") : flags.language == "cu";
  Arguments common = flags.compile + Arguments{"-Wno-deprecated-gpu-targets",
                                               fmt::format("-rdc={}", flags.relocatable)};
  if (!flags.language.empty()) common = common + Arguments{"-x", flags.language};
  // The runtime finds the user's line by unwinding the stack, so a call must leave its frame there.
  Arguments arguments = common + Arguments{"-c", "-Xcompiler", "-g,-fno-optimize-sibling-calls"};
  if (is_cuda) {
    arguments =
        arguments +
        Arguments{flags.device_debug ? "-G" : "-lineinfo", "-Xptxas", "-v", "-gencode",
                  fmt::format("arch={},code={}", flags.target.source, flags.target.machine)};
  }
  const std::string key = cache_key(file, arguments);
  if (auto unit = recall_unit(key)) return std::move(*unit);

  const auto start = fs::file_time_type::clock::now();
  std::optional<Errand<std::string>> described;
  if (is_cuda && !flags.device_debug) {
    described.emplace([&](Progress& own) {
      const Compilation debug(
          file, common + Arguments{"-ptx", "-G", "-w", "-arch", flags.target.source}, own);
      return debug.result.status == 0 ? debug.product() : "";
    });
  }
  CompiledUnit unit;
  if (is_cuda && !flags.relocatable) {
    unit.registration = fmt::format("__dim3viz_unit_{:x}", std::hash<std::string>{}(key));
    arguments =
        arguments + Arguments{"-Xcompiler", "-D__cudaRegisterFatBinary=" + unit.registration};
  }
  const Compilation compilation(file, arguments, progress);
  unit.inputs = compilation.inputs();
  if (compilation.result.status != 0)
    refuse_source(file, compilation.result.output, own_files(unit.inputs));
  unit.object = compilation.product();
  if (is_cuda) {
    unit.ptx = compilation.kept(".ptx");
    unit.assembly = compilation.result.output;
    if (flags.relocatable)
      unit.registration =
          fmt::format("__cudaRegisterLinkedBinary{}", trimmed(compilation.kept(".module_id")));
  }
  unit.findings = source_findings(compilation, unit);
  if (described) unit.described = described->get(progress);
  std::vector<std::string> searched = flags.include_folders;
  searched.push_back(fs::path(file).parent_path());
  remember_unit(key, unit, searched, start);
  return unit;
}

}  // namespace dim3viz
