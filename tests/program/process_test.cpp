// How a program is started and ended. It is written in C, which compiles quickly.

#include <fmt/format.h>

#include <thread>

#include "base/job.h"
#include "compile/nvcc.h"
#include "program/program.h"
#include "recording/file.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* host_only_program = R"(#include <cuda_runtime.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int count, char** words) {
  void* memory;
  if (!strcmp(words[1], "echo")) {
    for (int i = 2; i < count; ++i) printf("[%s]", words[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fputs("on stderr\n", stderr);
    return access("host.c", R_OK);
  }
  if (!strcmp(words[1], "fail")) return 7;
  if (!strcmp(words[1], "killed")) raise(SIGKILL);
  if (!strcmp(words[1], "flood")) for (int i = 0; i < 3000000; ++i) putchar('a' + i % 26);
  if (!strcmp(words[1], "hang")) {
    cudaMalloc(&memory, 4);
    cudaMemset(memory, 0, 4);
    if (count > 2) cudaFree(words);
    puts("waiting");
    const int child = count > 2 ? 0 : fork();
    FILE* file = fopen("pid.new", "a");
    if (count > 2 || child != 0) {
      fprintf(file, "%d", child != 0 ? child : getpid());
      fclose(file);
      rename("pid.new", "pid");
    }
    for (;;) pause();
  }
})";

struct HostOnly {
  HostOnly() { folder.write("host.c", host_only_program); }

  /// `run` stands for `dim3viz run host.c`.
  Outcome shell(const std::string& script) const {
    return run({"env", "-C", folder.path(), "program=" + program({}).front(), "bash", "-c",
                "run() { exec \"$program\" run host.c \"$@\"; }\n" + script});
  }

  Scratch folder;
};

bool has_ended(const std::string& pid) {
  for (int tries = 0; tries < 1000; ++tries) {
    const Outcome state = run({"cat", fmt::format("/proc/{}/stat", pid)});
    if (state.status != 0 || mentions(state.out, ") Z ")) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST_CASE("a program has its own arguments, input, output, folder and exit status") {
  NEEDS(can_run_programs());
  const HostOnly host;
  for (const char* options : {"", "--record a.recording"}) {
    const Outcome echoed = host.shell(
        fmt::format(R"(printf 'a\r\n\0\377' | run {} -- echo 'b c' -I --fast -- '')", options));
    CHECK_MESSAGE(echoed.status == 0, echoed.err);
    CHECK(echoed.out == std::string("[b c][-I][--fast][--][]a\r\n\0\377", 28));
    CHECK(echoed.err == "on stderr\ndim3viz: No errors in 0 launches on a simulated H100.\n");
  }
  CHECK(load_recording(host.folder / "a.recording").output.starts_with("[b c][-I]"));

  CHECK(host.shell("run --record a.recording -- flood").out.size() == 3'000'000);
  CHECK(load_recording(host.folder / "a.recording").output.size() == 1U << 20U);
  CHECK(host.shell("run --record b.recording -- flood | head -c 3").out == "abc");
  CHECK(fs::exists(host.folder / "b.recording"));

  const ProgramOutcome failed = run_files({"host.c"}, {"fail"}, host.folder.path());
  CHECK(failed.status == 1);
  CHECK(failed.report.at("exit_status") == 7);
  const ProgramOutcome killed = run_files({"host.c"}, {"killed"}, host.folder.path());
  CHECK(killed.status == 1);
  CHECK(mentions(killed.err, "signal 9"));
}

TEST_CASE("an interrupted program is reported as far as it got") {
  NEEDS(can_run_programs());
  const HostOnly host;
  const auto signalled = [&](const char* signal, const char* target) {
    return host.shell(fmt::format(
        "rm -f pid report.json; set -m; run --report report.json --record a.recording -- hang "
        "wrongly &\n"
        "while [ ! -e pid ] && kill -0 $!; do sleep 0.02; done; kill -{} -- {}; wait $!",
        signal, target));
  };
  for (const char* target : {"$!", "-$!"}) {
    CHECK(signalled("INT", target).status == 1);
    const auto report = nlohmann::json::parse(read_file(host.folder / "report.json"));
    CHECK(report.at("ending") == "interrupted");
    CHECK(report.at("findings").at(0).at("code") == "api-error");
    CHECK(report.at("counts").at("memsets") == 1);
    CHECK(load_recording(host.folder / "a.recording").ending == recorded::Ending::interrupted);
  }
  signalled("TERM", "$!");
  CHECK(has_ended(read_file(host.folder / "pid")));
}

TEST_CASE("a captured program ends with all its children when it is stopped or cancelled") {
  NEEDS(can_run_programs());
  const HostOnly host;
  const std::string pid = host.folder / "pid";
  ProgramRequest request{.files = {host.folder / "host.c"}, .arguments = {"hang"}};
  {
    const Job<ProgramRun> job([&](Progress& own) { return run_program(request, own); }, [] {});
    while (!fs::exists(pid) && !job.ready(std::chrono::milliseconds(10))) continue;
  }
  CHECK(has_ended(read_file(pid)));

  fs::remove(pid);
  request.interrupted = [&] { return fs::exists(pid); };
  Progress progress;
  const ProgramRun stopped = run_program(request, progress);
  CHECK(stopped.recording.ending == recorded::Ending::interrupted);
  CHECK(stopped.recording.output == "waiting\n");
  CHECK(stopped.read == std::vector{fs::canonical(request.files[0])});
  CHECK(has_ended(read_file(pid)));
}

TEST_CASE("--on-gpu compares the output and the exit status") {
  NEEDS(can_run_programs());
  const HostOnly host;
  // This nvcc makes a script in place of each program that would use NVIDIA's runtime.
  std::string real;
  for (const std::string& word : find_nvcc()) real += fmt::format("'{}' ", word);
  fs::permissions(host.folder.write("nvcc", fmt::format(R"(#!/bin/bash
case "$*" in
  --version | *--keep* | *"-cudart none"*) exec {} "$@" ;;
  *probe.cu*) script=$PROBE ;;
  *) script=$REAL ;;
esac
printf '#!/bin/sh\n%s\n' "$script" > "${{@: -1}}"
chmod +x "${{@: -1}}")",
                                                        real)),
                  fs::perms::owner_all);
  const auto compared = [&](const char* on_gpu, const char* probe = "printf \"90 Mock GPU\"") {
    return host.shell(
        fmt::format("echo text > input; export DIM3VIZ_NVCC=$PWD/nvcc PROBE='{}' REAL='{}'; run "
                    "--on-gpu -- echo < input",
                    probe, on_gpu));
  };
  const Outcome same = compared("cat");
  CHECK(same.status == 0);
  CHECK(same.out == "text\n");
  CHECK_MESSAGE(mentions(same.err, "On the Mock GPU, the program printed the same"), same.err);
  const Outcome other = compared("echo other; exit 4");
  CHECK(other.status == 1);
  CHECK(
      mentions(other.err, R"(Line 1 of the output is "other" on the Mock GPU, but "text" here.)"));
  CHECK(mentions(other.err, "status 4 on the Mock GPU"));
  const Outcome none = compared("cat", "exit 1");
  CHECK(none.status == 2);
  CHECK(mentions(none.err, "There is no GPU"));
}

}  // namespace
}  // namespace dim3viz::test
