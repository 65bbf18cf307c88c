#include "compile/translation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "compile/assembly.h"
#include "compile/instances.h"
#include "compile/summary.h"
#include "compile/warnings.h"
#include "launch/arch.h"
#include "ptx/names.h"
#include "ptx/parser.h"

namespace dim3viz::cu {
namespace {

namespace fs = std::filesystem;

/// nvcc cuts an option at its commas, and pastes it between double quotes into commands for a
/// shell. A folder whose name would not survive that is reached through `link`.
std::string include_option(const fs::path& folder, const fs::path& link) {
  const fs::path path = fs::absolute(folder);
  if (path.string().find_first_of("\"`$\\\n,") == std::string::npos) return "-I" + path.string();
  if (!fs::is_symlink(link)) fs::create_directory_symlink(path, link);
  return "-I" + link.string();
}

bool launches_from_device(const Outline& outline) {
  for (const Declaration& each : outline.declarations()) {
    for (std::size_t i = 0; i < each.body.size() && each.side != Declaration::host; ++i) {
      if (after_launch_sign(each.body, i) != 0) return true;
    }
  }
  return false;
}

bool is_too_old(const std::string& target) {
  return !target.empty() && parse_arch(target).capability < oldest_target;
}

/// Left to itself, it stops at 9.0, up to which the interpreter has been compared with hardware.
std::string virtual_architecture(const CompileOptions& options) {
  if (options.target.empty())
    return fmt::format("compute_{}", std::clamp(options.capability, oldest_target, 90));
  return is_too_old(options.target) ? fmt::format("compute_{}", oldest_target)
                                    : "compute" + options.target.substr(options.target.find('_'));
}

/// What came of compiling under one standard of C++.
struct Attempt {
  Compiled compiled;
  bool relocatable = false;
  std::optional<CompileError> refusal;
  /// Errors, or else the things left out or complained of that another standard might accept.
  std::size_t flaws = 0;

  auto rank() const { return std::pair(refusal.has_value(), flaws); }
};

class Translation {
 public:
  /// An empty `standard` is nvcc's default.
  Translation(const CompileOptions& options, const UserFiles& files, const Nvcc& nvcc,
              std::string standard)
      : options_(options),
        files_(files),
        name_(files.files().front().name),
        nvcc_(nvcc),
        standard_(std::move(standard)) {}

  Attempt attempt() {
    try {
      Compiled compiled = run();
      const auto flaws = std::ranges::count_if(compiled.findings, [](const Finding& each) {
        return each.code == Code::host_error || each.code == Code::kernel_left_out ||
               (each.code == Code::compiler && each.cause.find("C++20") != std::string::npos);
      });
      return {std::move(compiled), relocatable_, std::nullopt, static_cast<std::size_t>(flaws)};
    } catch (const CompileError& error) {
      return {.refusal = error, .flaws = error.diagnostics.size()};
    }
  }

 private:
  Compiled run() {
    preprocess();
    relocatable_ = launches_from_device(*outline_);
    if (relocatable_) preprocess();
    HostCode host(*outline_);
    Pruning pruning(*outline_);
    Instances instances(*outline_, host, pruning, options_.instances);
    Compiled compiled;
    do {
      compiled.text = make_ptx(pruning, instances);
      compiled.module = ptx::parse(compiled.text, name_ + " (as PTX)");
      compiled.kernels = list_kernels(compiled.module, compiled.module);
    } while (instances.add_for(compiled.kernels));
    for (auto& [number, path] : compiled.module.files) path = files_.with_real_names(path);
    check_kernels(pruning, compiled);
    check_instances(instances, compiled);
    summarise(*outline_, host, compiled);
    std::ranges::copy(pruning.findings(), std::back_inserter(compiled.findings));
    std::ranges::copy(warning_findings(warnings_, *outline_, pruning),
                      std::back_inserter(compiled.findings));
    std::ranges::stable_sort(compiled.findings, {}, &Finding::severity);
    return compiled;
  }

  ChildResult run_nvcc(std::vector<std::string> arguments) const {
    // With -arch=compute_90a, nvcc would preprocess for plain compute_90.
    arguments.insert(arguments.end(),
                     {fmt::format("-gencode=arch={0},code={0}", virtual_architecture(options_)),
                      options_.mode == Mode::written ? "-G" : "-lineinfo"});
    for (std::string& flag : words(DIM3VIZ_LANGUAGE_FLAGS)) arguments.push_back(std::move(flag));
    if (!standard_.empty()) arguments.push_back("-std=" + standard_);
    if (relocatable_) arguments.emplace_back("-rdc=true");
    ChildResult result = nvcc_.run(arguments);
    result.output = files_.with_real_names(std::move(result.output));
    return result;
  }

  void preprocess() {
    const fs::path output = nvcc_.folder() / "preprocessed";
    std::vector<std::string> arguments{
        "-E", "-w", "-Xcompiler", "-dD", "-o", output, files_.write_copies(nvcc_.folder())};
    std::vector<std::string> folders = options_.include_folders;
    if (files_.needs_own_folder()) folders.push_back(fs::path(name_).parent_path());
    for (std::size_t i = 0; i < folders.size(); ++i) {
      if (!folders[i].empty())
        arguments.push_back(
            include_option(folders[i], nvcc_.folder() / fmt::format("include-{}", i)));
    }
    const ChildResult result = run_nvcc(arguments);
    if (result.status != 0) refuse(result.output);
    preprocessed_ = read_whole_file(output, 8 * largest_file);
    outline_.emplace(preprocessed_, [&](const std::string& file) { return files_.has(file); });
  }

  std::string make_ptx(Pruning& pruning, Instances& instances) {
    const fs::path output = nvcc_.folder() / "kernels.ptx";
    while (true) {
      const fs::path input = nvcc_.write(
          "kernels.cup", files_.with_plain_names(pruning.apply(preprocessed_) + instances.code()));
      const ChildResult result = run_nvcc({"-ptx", "-o", output, input});
      if (result.status == 0) {
        warnings_ = read_warnings(result.output);
        return read_whole_file(output, largest_file);
      }
      const auto errors = read_errors(result.output);
      std::vector<NvccError> in_file = errors;
      std::erase_if(in_file, Instances::is_about_name);
      if (!pruning.avoid(in_file) && !instances.avoid(errors)) refuse(result.output);
    }
  }

  [[noreturn]] void refuse(const std::string& message, const std::vector<NvccError>& errors) const {
    CompileError error(message);
    error.read = files_.read();
    for (const NvccError& each : errors) {
      const auto own = std::ranges::find_if(
          each.places, [&](const auto& place) { return files_.has(place.file); });
      const NvccError::Place& place = own != each.places.end() ? *own : each.places[0];
      error.diagnostics.push_back({place.file, place.line, each.message});
    }
    throw CompileError(std::move(error));
  }

  [[noreturn]] void refuse(const std::string& output) const {
    const auto errors = read_errors(output);
    // nvcc has ptxas check the PTX that it writes.
    if (const auto refusals = assembly_errors(output); errors.empty() && !refusals.empty())
      refuse(explain_assembly(name_, refusals), errors);
    std::string message = fmt::format("nvcc could not compile {}:", name_);
    for (const NvccError& error : errors) message += "\n" + error.text;
    if (errors.empty()) message += fmt::format("\n{}", trimmed(output));
    if (outline_ && !outline_->missing_headers().empty()) {
      message += fmt::format(
          "\nThese headers cannot be found: {}. If the file needs one of them, give its folder "
          "with -I.",
          fmt::join(outline_->missing_headers(), ", "));
    }
    refuse(message, errors);
  }

  /// A kernel that was left out is an error if it was asked for, or if no other remains.
  void check_kernels(const Pruning& pruning, Compiled& compiled) const {
    std::string message;
    std::vector<NvccError> errors;
    for (const auto& [kernel, omission] : pruning.omissions()) {
      const bool asked = std::ranges::any_of(options_.instances, [&](const std::string& name) {
        return Request(name).names(*kernel) && !has_kernel(compiled, name);
      });
      if (kernel->side != Declaration::kernel) continue;
      compiled.left_out[kernel->full_name()] =
          fmt::format("{} {}", pruning.explain(*kernel), Pruning::remedy);
      if (!asked && !compiled.kernels.empty()) continue;
      message += fmt::format("{}\n{}\n", pruning.explain(*kernel), omission.cause->text);
      errors.push_back(*omission.cause);
    }
    if (!errors.empty()) refuse(message + Pruning::remedy, errors);
  }

  void check_instances(const Instances& instances, Compiled& compiled) const {
    for (const Instances::Instance& each : instances.list()) {
      if (!each.failure || has_kernel(compiled, each.name)) continue;
      const std::string fix =
          fmt::format("Give --kernel other arguments for {}<{}>.", each.kernel->name,
                      spelled(each.kernel->template_parameters));
      const bool asked =
          each.requested || std::ranges::any_of(options_.instances, [&](const std::string& name) {
            return Request(name).names(*each.kernel) && !has_kernel(compiled, name);
          });
      if (asked || compiled.kernels.empty()) {
        refuse(
            fmt::format("nvcc could not compile {}:\n{}\n{}", each.name, each.failure->text, fix),
            {*each.failure});
      }
      compiled.findings.push_back(
          {Severity::note, Code::kernel_left_out,
           fmt::format("{} does not compile: {}.", each.name, each.failure->message), fix});
    }
  }

  static bool has_kernel(const Compiled& compiled, std::string_view name) {
    return std::ranges::any_of(
        compiled.kernels, [&](const ptx::Kernel& kernel) { return ptx::is_named(kernel, name); });
  }

  const CompileOptions& options_;
  const UserFiles& files_;
  std::string name_;
  const Nvcc& nvcc_;
  std::string standard_;
  std::vector<NvccError> warnings_;  ///< Of the run that gave the PTX.
  bool relocatable_ = false;
  std::string preprocessed_;
  std::optional<Outline> outline_;
};

/// C++20 is not simply the better: its library takes names, such as `lerp`, that older files use.
Attempt best_attempt(const CompileOptions& options, const UserFiles& files, const Nvcc& nvcc) {
  const auto attempt = [&](const std::string& standard) {
    return Translation(options, files, nvcc, standard).attempt();
  };
  if (!options.standard.empty()) return attempt(options.standard);
  const bool is_new = files.look_like_cpp20();
  Attempt first = attempt(is_new ? "c++20" : "");
  if (!first.refusal && first.flaws == 0) return first;
  try {
    Attempt second = attempt(is_new ? "" : "c++20");
    return std::move(second.rank() < first.rank() ? second : first);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error&) {
    return first;  // There was no time left.
  }
}

}  // namespace

Compiled translate(const CompileOptions& options, const UserFiles& files, Assemble assembling,
                   Progress& progress) {
  const std::string& name = files.files().front().name;
  const Nvcc nvcc(name, progress);
  auto [compiled, relocatable, refusal, flaws] = best_attempt(options, files, nvcc);
  if (refusal) throw CompileError(std::move(*refusal));
  if (is_too_old(options.target)) {
    compiled.findings.push_back(
        {Severity::note, Code::compiler,
         fmt::format(
             "The code was compiled for sm_{0} instead of {1}, which is too old for CUDA 13.",
             oldest_target, options.target),
         fmt::format("To apply the limits of {0}, give --arch {0}.", options.target)});
  }
  if (assembling == Assemble::no) return std::move(compiled);
  Assembly assembly = assemble(nvcc, compiled.text, options, relocatable);
  if (!assembly.errors.empty()) {
    CompileError error(explain_assembly(name, assembly.errors));
    error.read = files.read();
    throw CompileError(std::move(error));
  }
  compiled.resources = std::move(assembly.resources);
  return std::move(compiled);
}

}  // namespace dim3viz::cu
