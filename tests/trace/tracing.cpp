#include "tests/trace/tracing.h"

#include <fmt/format.h>
#include <zlib.h>

#include <ranges>

#include "base/output_file.h"
#include "launch/notation.h"
#include "ptx/parser.h"
#include "tests/support/files.h"

namespace dim3viz::test {
namespace {

namespace fs = std::filesystem;

std::string crc(std::span<const std::byte> bytes) {
  return fmt::format("{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

Words words_of(std::string_view text) {
  Words words;
  for (const auto word : std::views::split(text, ' ')) words.emplace_back(word.begin(), word.end());
  return words;
}

std::string ptx_of(const fs::path& file, Mode mode) {
  const std::string key = read_file(file) + file.string() + read_file(DIM3VIZ_COMPILE_SOURCE);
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

fs::path kernel_file(const std::string& name) { return fs::path(DIM3VIZ_TEST_KERNELS) / name; }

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
    if (each.input.name == buffer) return trace.state.memory.bytes(each.region);
  }
  throw std::out_of_range(std::string(buffer));
}

std::string Traced::codes() const {
  std::string text;
  for (const sim::Fault& fault : trace.faults)
    text += fmt::format("{}{}", text.empty() ? "" : " ", name_of(fault.finding.code));
  return text;
}

Traced trace(const Compiled& source, std::string_view kernel, const TraceOptions& options) {
  const ptx::Kernel& chosen = find_kernel(source.kernels, kernel);
  Traced traced{.program = sim::link(source.module, chosen.symbol)};
  Progress progress;
  traced.trace = trace_kernel(traced.program, chosen, options, progress);
  return traced;
}

TraceOptions launched(Dim3 grid, Dim3 block, std::string_view arguments) {
  return {.launch = {.grid = grid, .block = block}, .arguments = words_of(arguments)};
}

TraceOptions launched(const std::map<std::string, std::string>& row) {
  TraceOptions options =
      launched(parse_dim3(row.at("grid")), parse_dim3(row.at("block")), row.at("args"));
  options.launch.shared = parse_unsigned(row.at("shared"));
  return options;
}

std::string checksums(const Traced& traced, std::string_view like) {
  std::string text;
  for (const std::string& word : words_of(like)) {
    const std::string name = word.substr(0, word.find('='));
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, crc(traced.bytes(name)));
  }
  return text;
}

}  // namespace dim3viz::test
