#include "program/program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <set>
#include <thread>

#include "base/errand.h"
#include "compile/user_files.h"
#include "launch/gpu_model.h"
#include "program/build_errors.h"
#include "program/file_names.h"
#include "program/linking.h"
#include "program/process.h"
#include "program/program_times.h"
#include "recording/journal.h"
#include "timing/scheduler.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

std::vector<CompiledUnit> compile_units(const std::vector<std::string>& files,
                                        const BuildFlags& flags, Progress& progress) {
  const std::size_t at_once = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  std::vector<CompiledUnit> units;
  std::deque<Errand<CompiledUnit>> running;
  for (std::size_t next = 0; units.size() < files.size(); running.pop_front()) {
    for (; next < files.size() && running.size() < at_once; ++next)
      running.emplace_back(
          [&, next](Progress& own) { return compile_unit(files[next], flags, own); });
    units.push_back(running.front().get(progress));
  }
  return units;
}

/// Adds the files that the recording does not have yet under any name.
void add_sources(const std::vector<std::string>& files, ProgramRun& run,
                 std::vector<std::string>& names) {
  for (const std::string& file : files) {
    const fs::path real = fs::weakly_canonical(fs::absolute(file));
    if (std::ranges::count(run.read, real) > 0) continue;
    run.read.push_back(real);
    names.push_back(file);
    try {
      run.recording.sources[file] = cu::read_text(file);
    } catch (const std::runtime_error&) {
      continue;  // A huge header of data is compiled, but not shown.
    }
  }
}

/// They follow the runtime's, which keep their numbers in the journal.
void add_source_findings(const std::vector<Finding>& findings, const Target& target,
                         Recording& recording) {
  std::set<std::string> causes;
  for (const Finding& finding : findings) {
    if (causes.insert(finding.cause).second) recording.remarks.push_back({finding});
  }
  if (target.too_old.empty()) return;
  recording.remarks.push_back(
      {{Severity::note, Code::compiler,
        fmt::format("The code was compiled for {} instead of {}, which is too old for CUDA 13.",
                    target.source, target.too_old),
        "Give a newer -arch, or leave it out."}});
}

void build_and_run(const ProgramRequest& request, ProgramRun& run, Progress& progress) {
  BuildFlags flags(request.nvcc_flags, parse_gpu(request.settings.gpu, arch_for(90)).arch);
  flags.device_debug |= request.mode == Mode::written;
  if (request.files.empty()) throw std::invalid_argument("There is no file to run. Give one.");
  for (const std::string& file : request.files) require_source(file, !flags.language.empty());
  std::vector<std::string> names;
  add_sources(request.files, run, names);
  if (names.size() < request.files.size())
    throw std::invalid_argument("A file is given twice. Give each one once.");

  std::vector<CompiledUnit> units = compile_units(request.files, flags, progress);
  std::vector<Finding> findings;
  for (const CompiledUnit& unit : units) {
    add_sources(own_files(unit.inputs), run, names);
    findings.insert(findings.end(), unit.findings.begin(), unit.findings.end());
  }
  const Nvcc linker("the program", progress, build_time_limit);
  const LinkedProgram linked = link_program(request.files, std::move(units), flags, linker);

  RunSettings settings = request.settings;
  settings.per_thread_streams = linked.per_thread_streams;
  settings.journal = fs::absolute(linker.folder() / "journal");
  settings.code = fs::absolute(linker.folder() / "code");
  settings.prints_by_line =
      !request.on_terminal || (request.keeps_output && isatty(STDOUT_FILENO) == 1);
  write_built_code(settings.code, linked.code);
  if (request.on_built) request.on_built();
  ProcessEnd end = run_process(linked.executable, request,
                               request.on_terminal ? Connection::terminal : Connection::captured,
                               {as_environment_entry(settings)}, progress);

  Recording& recording = run.recording;
  Scheduler scheduler({.gpu = recording.gpu});
  read_journal(settings.journal, recording,
               [&](const timed::Command& command) { scheduler.take(command); });
  recording.modelled = std::move(scheduler).finish();
  name_transfers(*recording.modelled, recording);
  recording.output = std::move(end.output);
  recording.exit_status = end.status;
  recording.ending = recording.refusal.empty() ? end.ending : recorded::Ending::refused;
  add_source_findings(findings, flags.target, recording);
  if (const auto note = host_clock_note(recording)) recording.remarks.push_back({*note});
  use_own_names(names, recording);
}

}  // namespace

ProgramRun run_program(const ProgramRequest& request, Progress& progress) {
  ProgramRun run{{.files = request.files,
                  .arguments = request.arguments,
                  .gpu = request.settings.gpu,
                  .races_checked = request.settings.checks_races}};
  try {
    build_and_run(request, run, progress);
  } catch (CompileError& error) {
    error.read.insert(error.read.end(), run.read.begin(), run.read.end());
    throw;
  }
  return run;
}

}  // namespace dim3viz
