#include "compile/translation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "compile/instances.h"
#include "compile/summary.h"
#include "ptx/names.h"
#include "ptx/parser.h"

namespace dim3viz::cu {
namespace {

namespace fs = std::filesystem;

/// nvcc pastes its arguments between double quotes into commands for a shell.
std::string shell_safe(const fs::path& path) {
  if (path.string().find_first_of("\"`$\\\n") != std::string::npos) {
    throw std::runtime_error(
        fmt::format("nvcc cannot compile {}, which has one of \" ` $ \\ in its path. Rename it.",
                    path.string()));
  }
  return path;
}

bool launches_from_device(const Outline& outline) {
  for (const Declaration& each : outline.declarations()) {
    for (std::size_t i = 0; i < each.body.size() && each.side != Declaration::host; ++i) {
      if (after_launch_sign(each.body, i) != 0) return true;
    }
  }
  return false;
}

class Translation {
 public:
  Translation(const CompileOptions& options, const UserFiles& files, Progress& progress)
      : options_(options),
        files_(files),
        name_(files.files().front().name),
        nvcc_(name_, progress) {
    preprocess();
    if (!launches_from_device(*outline_)) return;
    relocatable_ = true;
    preprocess();
  }

  Compiled run() {
    HostCode host(*outline_);
    Pruning pruning(*outline_);
    Instances instances(*outline_, host, pruning, options_.instances);
    Compiled compiled;
    do {
      compiled.text = make_ptx(pruning, instances);
      compiled.module = ptx::parse(compiled.text, name_ + " (as PTX)");
      compiled.kernels = list_kernels(compiled.module, compiled.module);
    } while (instances.add_for(compiled.kernels));
    check_kernels(pruning, compiled);
    check_instances(instances, compiled);
    summarise(*outline_, host, compiled);
    std::ranges::copy(pruning.findings(), std::back_inserter(compiled.findings));
    std::ranges::stable_sort(compiled.findings, {}, &Finding::severity);
    if (options_.mode == Mode::optimised) compiled.resources = resources();
    return compiled;
  }

 private:
  ChildResult run_nvcc(std::vector<std::string> arguments) const {
    // CUDA 13 starts at 7.5, and the interpreter has been compared with hardware up to 9.0.
    arguments.insert(
        arguments.end(),
        {"-w", fmt::format("-arch=compute_{}", std::clamp(options_.capability, 75, 90)),
         options_.mode == Mode::written ? "-G" : "-lineinfo"});
    for (std::string& flag : words(DIM3VIZ_LANGUAGE_FLAGS)) arguments.push_back(std::move(flag));
    if (relocatable_) arguments.emplace_back("-rdc=true");
    return nvcc_.run(arguments);
  }

  void preprocess() {
    const fs::path output = nvcc_.folder() / "preprocessed";
    std::vector<std::string> arguments{"-E", "-Xcompiler", "-dD",
                                       "-o", output,       files_.write_copies(nvcc_.folder())};
    for (const std::string& folder : options_.include_folders)
      arguments.push_back("-I" + shell_safe(fs::absolute(folder)));
    if (files_.needs_own_folder())
      arguments.push_back("-I" + shell_safe(fs::path(name_).parent_path()));
    const ChildResult result = run_nvcc(arguments);
    if (result.status != 0) refuse(result.output);
    preprocessed_ = read_whole_file(output, 8 * largest_file);
    outline_.emplace(preprocessed_, [&](const std::string& file) { return files_.has(file); });
  }

  std::string make_ptx(Pruning& pruning, Instances& instances) const {
    const fs::path output = nvcc_.folder() / "kernels.ptx";
    while (true) {
      const fs::path input =
          nvcc_.write("kernels.cup", pruning.apply(preprocessed_) + instances.code());
      const ChildResult result = run_nvcc({"-ptx", "-o", output, input});
      if (result.status == 0) return read_whole_file(output, largest_file);
      const auto errors = read_errors(result.output);
      std::vector<NvccError> in_file = errors;
      std::erase_if(in_file, Instances::is_about_name);
      if (!pruning.avoid(in_file) && !instances.avoid(errors)) refuse(result.output);
    }
  }

  std::map<std::string, Resources> resources() const {
    return assemble(nvcc_, nvcc_.folder() / "kernels.ptx", options_.capability, relocatable_);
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
  Nvcc nvcc_;
  bool relocatable_ = false;
  std::string preprocessed_;
  std::optional<Outline> outline_;
};

}  // namespace

Compiled translate(const CompileOptions& options, const UserFiles& files, Progress& progress) {
  return Translation(options, files, progress).run();
}

}  // namespace dim3viz::cu
