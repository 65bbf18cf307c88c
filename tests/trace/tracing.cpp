#include "tests/trace/tracing.h"

#include <fmt/format.h>
#include <zlib.h>

#include <ranges>
#include <set>

#include "base/output_file.h"
#include "compile/nvcc.h"
#include "compile/user_files.h"
#include "launch/notation.h"
#include "ptx/parser.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"

namespace dim3viz::test {
namespace {

namespace fs = std::filesystem;

std::string crc(std::span<const std::byte> bytes) {
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

Words split_at_spaces(std::string_view text) {
  Words words;
  for (const auto word : std::views::split(text, ' ')) words.emplace_back(word.begin(), word.end());
  return words;
}

/// The compiler's version and flags, and our own code that prepares a file for it.
std::string toolchain() {
  std::string text = run(find_nvcc() + Words{"--version"}).out + DIM3VIZ_LANGUAGE_FLAGS;
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(checkout() / "src/compile"), {}))
    text += read_file(file);
  return text;
}

std::string ptx_of(const fs::path& file, Mode mode) {
  std::string key = toolchain();
  const cu::UserFiles sources({.file = file, .mode = mode});
  for (const cu::UserFiles::File& source : sources.files()) key += source.name + source.text;
  const fs::path kept = fs::read_symlink("/proc/self/exe").parent_path() / "tests" /
                        fmt::format("{}-{}-{}.ptx", file.stem().string(), name_of(mode),
                                    crc(std::as_bytes(std::span(key))));
  if (exists(kept)) return read_file(kept);
  Progress progress;
  std::string text = make_ptx({.file = file, .mode = mode}, progress);
  create_directories(kept.parent_path());
  OutputFile output(kept);
  std::fputs(text.c_str(), output.stream());
  output.commit();
  return text;
}

}  // namespace

fs::path kernel_file(const std::string& name) { return checkout() / "tests/trace/kernels" / name; }

const Compiled& compiled(const fs::path& file, Mode mode) {
  static std::map<std::pair<fs::path, Mode>, Compiled> known;
  if (const auto found = known.find({file, mode}); found != known.end()) return found->second;
  Compiled result{.text = ptx_of(file, mode)};
  result.module = ptx::parse(result.text, file.string());
  result.kernels = list_kernels(
      result.module, mode == Mode::written ? result.module : compiled(file, Mode::written).module);
  return known[{file, mode}] = std::move(result);
}

std::span<std::byte> Traced::bytes(std::string_view buffer) const {
  for (const Buffer& each : trace.state.buffers) {
    if (each.input.name == buffer) return trace.state.device.memory.bytes(each.region);
  }
  throw std::out_of_range(std::string(buffer));
}

std::string Traced::codes() const {
  std::string text;
  for (const sim::Fault& fault : trace.faults)
    text += fmt::format("{}{}", text.empty() ? "" : " ", name_of(fault.finding.code));
  return text;
}

Traced trace(const Compiled& source, std::string_view kernel, const LaunchRequest& options) {
  Progress progress;
  return {trace_kernel(module_of(source), find_kernel(source.kernels, kernel), options, progress)};
}

LaunchRequest launched(Dim3 grid, Dim3 block, std::string_view arguments) {
  return {{.launch = {.grid = grid, .block = block}}, split_at_spaces(arguments)};
}

LaunchRequest launched(const std::map<std::string, std::string>& row) {
  LaunchRequest options =
      launched(parse_dim3(row.at("grid")), parse_dim3(row.at("block")), row.at("args"));
  options.launch.shared = parse_unsigned(row.at("shared"));
  return options;
}

std::string checksums(const Traced& traced, std::string_view like) {
  std::string text;
  for (const std::string& word : split_at_spaces(like)) {
    const std::string name = word.substr(0, word.find('='));
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, crc(traced.bytes(name)));
  }
  return text;
}

}  // namespace dim3viz::test
