#include "tests/support/programs.h"

#include <fmt/format.h>

#include "base/system.h"

namespace dim3viz::test {

Words ProgramOutcome::complaints() const {
  Words found;
  for (const auto& each : report.at("findings")) {
    if (each.at("severity") != "note")
      found.push_back(
          fmt::format("{}:{}", each.at("code").get<std::string>(), each.value("line", 0)));
  }
  return found;
}

nlohmann::json ProgramOutcome::finding(std::string_view code) const {
  for (const auto& each : report.at("findings")) {
    if (each.at("code").get<std::string>() == code) return each;
  }
  return nullptr;
}

ProgramOutcome run_files(const Words& words, const Words& arguments, const std::string& folder) {
  const Scratch scratch;
  const std::string report = scratch / "report.json";
  ProgramOutcome outcome{run(Words{"env", "-C", folder.empty() ? "." : folder} +
                             program({"run", "--report", report}) + words + Words{"--"} +
                             arguments)};
  if (std::filesystem::exists(report)) outcome.report = nlohmann::json::parse(read_file(report));
  return outcome;
}

SourceProgram::SourceProgram(std::string source) : source_(std::move(source)) {
  folder.write("program.cu", source_);
}

ProgramOutcome SourceProgram::run(const Words& arguments, const Words& options) const {
  return run_files(Words{"program.cu"} + options, arguments, folder.path());
}

unsigned SourceProgram::line_of(std::string_view text) const {
  const std::size_t place = source_.find(text);
  if (place == std::string::npos)
    throw std::logic_error(fmt::format("The program has no {}.", text));
  return static_cast<unsigned>(
             std::ranges::count(std::string_view(source_).substr(0, place), '\n')) +
         1;
}

bool has_runtime() { return exists(program_path().replace_filename("libdim3viz_runtime.so")); }

bool can_run_programs() {
  if (!has_runtime()) fmt::print("SKIPPED: this build has no runtime for whole programs\n");
  return has_runtime();
}

}  // namespace dim3viz::test
