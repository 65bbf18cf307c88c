// Runs the example programs while dim3viz is built, and writes the C++ file that embeds their
// recordings. Its arguments are that file, the programs' sources, and PyTorch traces.

#include <fmt/format.h>

#include "base/files.h"
#include "base/output_file.h"
#include "base/pattern.h"
#include "profile/pytorch.h"
#include "program/program.h"
#include "recording/file.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// One source file for all the programs, since nvcc takes seconds for each. Its first argument
/// chooses among them.
std::string joined(const std::vector<fs::path>& files) {
  std::string includes = "#include <string.h>\n", calls;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (is_pytorch_trace(files[i])) continue;
    includes += fmt::format("#define main main_{}\n#include \"{}\"\n#undef main\n", i,
                            files[i].filename().string());
    calls += fmt::format("  if (strcmp(argv[1], \"{}\") == 0) return main_{}();\n",
                         files[i].stem().string(), i);
  }
  return fmt::format("{}int main(int, char** argv) {{\n{}}}\n", includes, calls);
}

/// Without the folder in which this computer has CUDA, or the one in which the program was built.
std::string without_folders(const std::string& ptx) {
  // The debugging information spells the latter in numbers, and it has to keep its length.
  std::string spelled, dot;
  for (const char letter : fs::current_path().string()) {
    spelled += fmt::format(R"({}{})", spelled.empty() ? "" : R"((?:,|\s+\.b8\s+))",
                           static_cast<unsigned char>(letter));
    dot += dot.empty() ? "46" : ",47";
  }
  const Pattern headers(R"((\.file\s+\d+ ")/[^"]*/)");
  return Pattern(spelled.c_str())
      .replace_in(headers.replace_in(ptx, "$1/usr/local/cuda/include/"), dot.c_str());
}

/// As if it had been built alone.
Recording record(const fs::path& file) {
  Progress progress;
  if (is_pytorch_trace(file)) return load_pytorch_trace(file, progress);
  Recording recording = run_program({.files = {"all.cu"},
                                     .arguments = {file.stem().string()},
                                     .settings = {.keeps_launches = true}},
                                    progress)
                            .recording;
  if (recording.ending == recorded::Ending::refused) throw std::runtime_error(recording.refusal);
  const std::string name = file.filename();
  recording.files = {name};
  recording.arguments.clear();
  recording.sources = {{name, recording.sources.at(name)}};
  for (recorded::Module& module : recording.modules) {
    for (auto* texts : {&module.ptx, &module.described}) {
      for (std::string& text : *texts) text = without_folders(text);
    }
  }
  return recording;
}

void write_embedded(const fs::path& output, const std::vector<fs::path>& files) {
  const TemporaryFolder folder;
  for (const fs::path& file : files) copy(file, folder.path());
  fs::current_path(folder.path());
  const std::string all = joined(files);
  write_whole_file("all.cu", std::as_bytes(std::span(all)));
  std::string entries;
  for (const fs::path& file : files) {
    entries += fmt::format("{{\"{}\", \"", file.stem().stem().string());
    for (const char byte : encode_recording(record(file)))
      entries += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    entries += "\"sv},\n";
  }
  OutputFile embedded(output);
  embedded.write(fmt::format(R"(#include "assets/programs.h"
using namespace std::string_view_literals;
std::span<const dim3viz::embedded::ExampleProgram> dim3viz::embedded::programs() {{
  static constexpr ExampleProgram all[] = {{{}}};
  return all;
}}
)",
                             entries));
  embedded.commit();
}

}  // namespace
}  // namespace dim3viz

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::invalid_argument("Give the file to write, and the programs.");
    dim3viz::write_embedded(argv[1], {argv + 2, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "Cannot record the example programs. %s\n", error.what());
    return 1;
  }
}
