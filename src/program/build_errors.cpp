#include "program/build_errors.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "compile/assembly.h"
#include "compile/user_files.h"
#include "program/libraries.h"
#include "ptx/parser.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// For a library whose header is not installed: its first call, or else the `#include`.
std::optional<CompileError::Diagnostic> use_of_library(const std::string& file,
                                                       const NvccError& error) {
  static const Pattern missing(R"(^'?([\w./]+)(?:: No such file|' file not found))");
  const auto header = missing.first_in(error.message.substr(0, 200));
  const HostLibrary* library = header ? library_of_header((*header)[1]) : nullptr;
  if (library == nullptr) return std::nullopt;
  const std::string text = cu::read_text(file);
  const std::vector<cu::Token> tokens = cu::lex(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (library_of_function(tokens[i].text) == library && cu::at(tokens, i + 1) == "(")
      return {{file, tokens[i].line,
               fmt::format("The program uses {}, from {}", tokens[i].text, library->name)}};
  }
  return {{error.places[0].file, error.places[0].line,
           fmt::format("The program uses {}", library->name)}};
}

/// Without what was printed only because we asked for it.
std::string without_statistics(const std::string& output) {
  std::string text;
  for (const std::string_view line : lines_of(output)) {
    if (!line.starts_with("ptxas info") && !line.starts_with("nvlink info") &&
        line.find(" bytes stack frame, ") == std::string_view::npos)
      text += fmt::format("{}\n", line);
  }
  return std::string(trimmed(text));
}

const char* advice_for(const std::string& output) {
  constexpr std::pair<std::string_view, const char*> advice[] = {
      {"undefined reference to `main'",
       "\nGive the file that has main too. To run a kernel without one, use `dim3viz trace`."},
      {"undefined reference to", "\nGive all of the program's files, and its libraries with -l."},
      {"Unresolved extern function",
       "\nTo call a __device__ function in another file, give -rdc=true."},
      {"requires separate compilation", "\nTo launch a kernel from a kernel, give -rdc=true."},
      {"requires at least C++",
       "\nThis toolkit's libraries need a newer standard. Give -std=c++17, or leave -std out."},
      {"class \"cudaDeviceProp\" has no member",
       "\nCUDA 13 has dropped some members, such as clockRate. Ask cudaDeviceGetAttribute for "
       "those."},
      {"\"cudaThreadSynchronize\" is undefined",
       "\nCUDA 13 has dropped that name. Write cudaDeviceSynchronize."},
      {"to \"cudaMemLocation\"",
       "\nIn CUDA 13, that call takes a location such as {cudaMemLocationTypeDevice, 0} in place "
       "of the device's number."},
      {"No such file or directory\n", "\nIf that is a header, give its folder with -I."}};
  for (const auto& [sign, fix] : advice) {
    if (output.find(sign) != std::string::npos) return fix;
  }
  return "";
}

}  // namespace

void refuse_source(const std::string& file, const std::string& output,
                   std::vector<std::string> read) {
  const std::vector<NvccError> errors = read_errors(output);
  std::string message = fmt::format("nvcc could not compile {}:\n{}{}", file,
                                    without_statistics(output), advice_for(output));
  if (const auto refusals = assembly_errors(output); errors.empty() && !refusals.empty())
    message = explain_assembly(file, refusals);
  std::vector<CompileError::Diagnostic> diagnostics;
  read.push_back(file);
  for (const NvccError& each : errors) {
    const auto own = std::ranges::find_if(
        each.places, [](const auto& place) { return !ptx::is_library_file(place.file); });
    const NvccError::Place& place = own != each.places.end() ? *own : each.places[0];
    if (own != each.places.end()) read.push_back(place.file);
    auto use = use_of_library(file, each);
    if (use) {
      use->message +=
          ", which dim3viz cannot run. Run it on a GPU, or do that work in a kernel of your own.";
      message = fmt::format("{}:{}: {}", use->file.string(), use->line, use->message);
    }
    diagnostics.push_back(
        use.value_or(CompileError::Diagnostic{place.file, place.line, each.message}));
  }
  CompileError error(message);
  error.diagnostics = std::move(diagnostics);
  for (const std::string& each : read) error.read.push_back(fs::absolute(each));
  throw CompileError(std::move(error));
}

void refuse_link(std::string output, const std::string& folder,
                 const std::vector<std::string>& files) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string object = fmt::format("{}/{}.o", folder, i);
    for (std::size_t at = 0; (at = output.find(object, at)) != std::string::npos;
         at += files[i].size())
      output.replace(at, object.size(), files[i]);
  }
  std::string message = "nvcc could not link the program:";
  const std::string text = without_statistics(output);
  for (std::string_view line : lines_of(text)) {
    if (const std::size_t end = line.find("ld: "); line.starts_with('/') && end < line.find(' '))
      line.remove_prefix(end + 4);
    if (!line.starts_with("collect2")) message += fmt::format("\n{}", line);
  }
  throw CompileError(message + advice_for(output));
}

void require_source(const std::string& file, bool language_is_given) {
  const fs::path extension = fs::path(file).extension();
  if (!language_is_given &&
      std::ranges::count(std::array{".cu", ".cpp", ".cc", ".cxx", ".c"}, extension) == 0) {
    throw std::runtime_error(
        fmt::format("{} is not a source file. Give files that end in .cu, .cpp or .c, and put the "
                    "program's own arguments after --.",
                    excerpt(file)));
  }
  cu::read_text(file);
  // nvcc pastes the path between double quotes into commands for a shell.
  for (const std::string& path : {fs::absolute(file).string(), fs::canonical(file).string()}) {
    if (const std::size_t at = path.find_first_of("\"`$\\\n"); at != std::string::npos) {
      throw std::runtime_error(
          fmt::format("nvcc cannot build {}, because its path has the character {}. Rename the "
                      "file or its folder.",
                      path, excerpt(path.substr(at, 1))));
    }
  }
}

}  // namespace dim3viz
