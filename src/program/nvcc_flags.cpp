#include "program/nvcc_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/pattern.h"
#include "base/text.h"
#include "compile/nvcc.h"

namespace dim3viz {
namespace {

struct NvccOption {
  enum Value : std::uint8_t { none, needed };
  enum Step : std::uint8_t { compile, link, both, ours, ignored };

  std::string_view name, long_name;
  Value value = none;
  Step step = compile;
};

/// Those that make sense when a whole program is built. The ignored ones only say where files go,
/// or how NVIDIA's runtime and code are packed into it.
std::span<const NvccOption> nvcc_options() {
  using enum NvccOption::Value;
  using enum NvccOption::Step;
  static constexpr NvccOption options[] = {
      {"I", "include-path", needed},
      {"D", "define-macro", needed},
      {"U", "undefine-macro", needed},
      {"O", "optimize", needed},
      {"isystem", "system-include", needed},
      {"include", "pre-include", needed},
      {"std", "std", needed},
      {"g", "debug"},
      {"w", "disable-warnings"},
      {"Werror", "Werror", needed},
      {"Wreorder", "Wreorder"},
      {"Wno-deprecated-declarations", "Wno-deprecated-declarations"},
      {"Wdefault-stream-launch", "Wdefault-stream-launch"},
      {"diag-suppress", "diag-suppress", needed},
      {"diag-warn", "diag-warn", needed},
      {"diag-error", "diag-error", needed},
      {"expt-relaxed-constexpr", "expt-relaxed-constexpr"},
      {"extended-lambda", "extended-lambda"},
      {"expt-extended-lambda", "expt-extended-lambda"},
      {"default-stream", "default-stream", needed},
      {"use_fast_math", "use_fast_math"},
      {"ftz", "ftz", needed},
      {"prec-div", "prec-div", needed},
      {"prec-sqrt", "prec-sqrt", needed},
      {"fmad", "fmad", needed},
      {"maxrregcount", "maxrregcount", needed},
      {"restrict", "restrict"},
      {"extra-device-vectorization", "extra-device-vectorization"},
      {"ftemplate-depth", "ftemplate-depth", needed},
      {"static-global-template-stub", "static-global-template-stub", needed},
      {"Xptxas", "ptxas-options", needed},
      {"Xcudafe", "cudafe-options", needed},
      {"Xcompiler", "compiler-options", needed, both},
      {"ccbin", "compiler-bindir", needed, both},
      {"allow-unsupported-compiler", "allow-unsupported-compiler", none, both},
      {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", none, both},
      {"L", "library-path", needed, link},
      {"Xlinker", "linker-options", needed, link},
      {"l", "library", needed, ours},
      {"x", "x", needed, ours},
      {"G", "device-debug", none, ours},
      {"rdc", "relocatable-device-code", needed, ours},
      {"arch", "gpu-architecture", needed, ours},
      {"code", "gpu-code", needed, ours},
      {"gencode", "generate-code", needed, ours},
      {"o", "output-file", needed, ignored},
      {"run", "run", none, ignored},
      {"keep", "keep", none, ignored},
      {"m64", "m64", none, ignored},
      {"t", "threads", needed, ignored},
      {"cudart", "cudart", needed, ignored},
      {"lineinfo", "generate-line-info", none, ignored},
      {"src-in-ptx", "source-in-ptx", none, ignored},
      {"res-usage", "resource-usage", none, ignored},
      {"dlto", "dlink-time-opt", none, ignored},
      {"Xfatbin", "fatbin-options", needed, ignored},
      {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", none, ignored}};
  return options;
}

struct TypedOption {
  const NvccOption* option = nullptr;
  std::optional<std::string> value;  ///< If it is in the same word.

  bool takes_next_word() const { return option->value == NvccOption::needed && !value; }
};

std::optional<TypedOption> read_option(std::string_view word) {
  if (!word.starts_with('-')) return std::nullopt;
  const bool is_long = word.starts_with("--");
  word.remove_prefix(is_long ? 2 : 1);
  const std::string_view name = word.substr(0, word.find('='));
  for (const NvccOption& option : nvcc_options()) {
    if (name != (is_long ? option.long_name : option.name)) continue;
    if (name == word) return TypedOption{&option};
    if (option.value == NvccOption::needed)
      return TypedOption{&option, std::string(word.substr(name.size() + 1))};
  }
  for (const NvccOption& option : nvcc_options()) {
    if (!is_long && option.name.size() == 1 &&
        std::string_view("IDUOLl").find(option.name) != std::string_view::npos &&
        word.starts_with(option.name))
      return TypedOption{&option, std::string(word.substr(1))};
  }
  return std::nullopt;
}

/// Code that nvcc would put into the program.
struct CodeImage {
  std::string source;   ///< `90a` for `compute_90a`
  std::string machine;  ///< Likewise for `sm_90a`. Empty for PTX.

  bool runs_on(int capability) const {
    const std::string& name = machine.empty() ? source : machine;
    const int own = std::stoi(name);
    if (name.ends_with('a')) return own == capability;
    const bool same_family = own / 10 == capability / 10;
    return own <= capability && (same_family || (machine.empty() && !name.ends_with('f')));
  }
};

/// `specification` has what is compiled for, and then all that is made of it.
void add_images(const std::string& specification, std::vector<CodeImage>& images) {
  static const Pattern architecture(R"((compute|sm|lto)_(\d{2,3}[af]?)\b)");
  const auto names = architecture.all_in(specification.substr(0, 1000));
  if (names.empty()) {
    throw std::invalid_argument(fmt::format(
        "{} is not a GPU architecture. Give one such as -arch=sm_90.", excerpt(specification)));
  }
  if (names.size() == 1) images.push_back({names[0][2]});
  for (std::size_t i = 1; i < names.size(); ++i)
    images.push_back({names[0][2], names[i][1] == "compute" ? "" : names[i][2]});
}

/// As the driver chooses: the newest code that the GPU can run.
Target choose_target(std::vector<CodeImage> images, int capability) {
  if (images.empty()) images.push_back({std::to_string(std::min(capability, 90))});
  const CodeImage best = std::ranges::max(images, {}, [&](const CodeImage& image) {
    return std::pair(image.runs_on(capability), std::stoi(image.source));
  });
  const int compiled = std::stoi(best.source);
  const std::string source = compiled < oldest_target ? std::to_string(oldest_target) : best.source;
  const bool is_plain = !source.ends_with('a') && !source.ends_with('f');
  Target target{
      "compute_" + source,
      "sm_" + (is_plain && capability > std::stoi(source) ? std::to_string(capability) : source)};
  if (compiled < oldest_target && compiled < capability) {
    target.too_old = "sm_" + best.source;
  } else if (!best.runs_on(capability)) {
    target.misfit = "sm_" + (best.machine.empty() ? best.source : best.machine);
  }
  return target;
}

}  // namespace

std::size_t nvcc_flag_length(std::span<const std::string> words) {
  const auto typed = read_option(words.front());
  if (!typed) return 0;
  return typed->takes_next_word() && words.size() > 1 ? 2 : 1;
}

BuildFlags::BuildFlags(std::span<const std::string> typed, const Arch& gpu) {
  std::vector<CodeImage> images;
  std::string arch, code;
  for (std::size_t i = 0; i < typed.size(); ++i) {
    const auto found = read_option(typed[i]);
    if (!found)
      throw std::invalid_argument(
          fmt::format("dim3viz does not pass {} to nvcc. Leave it out.", excerpt(typed[i])));
    if (found->takes_next_word() && i + 1 == typed.size())
      throw std::invalid_argument(fmt::format("{} needs a value. Write one after it.", typed[i]));
    const auto& [name, long_name, has_value, step] = *found->option;
    const std::string value = found->takes_next_word() ? typed[++i] : found->value.value_or("");
    const auto add_to = [&](std::vector<std::string>& list) {
      list.push_back(fmt::format("-{}", name));
      if (has_value == NvccOption::needed) list.push_back(value);
    };
    if (step == NvccOption::compile || step == NvccOption::both) add_to(compile);
    if (step == NvccOption::link || step == NvccOption::both) add_to(link);
    if (name == "I") std::ranges::copy(split_arguments(value), std::back_inserter(include_folders));
    if (name == "l") std::ranges::copy(words(value, ","), std::back_inserter(libraries));
    if (name == "x") language = value;
    if (name == "G") device_debug = true;
    if (name == "arch") arch = value;
    if (name == "code") code += "," + value;
    if (name == "gencode") add_images(value, images);
    if (name == "rdc" && value != "true" && value != "false")
      throw std::invalid_argument(
          fmt::format("-rdc cannot be {}. Write -rdc=true.", excerpt(value)));
    if (name == "rdc") relocatable = value == "true";
  }
  if (arch == "native" || arch == "all" || arch == "all-major") {
    images.push_back({std::to_string(gpu.capability)});
  } else if (!arch.empty()) {
    add_images(arch + code, images);
  }
  target = choose_target(std::move(images), gpu.capability);
}

}  // namespace dim3viz
