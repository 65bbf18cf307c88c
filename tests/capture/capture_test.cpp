#include <doctest/doctest.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "capture/matching.h"
#include "recording/file.h"
#include "tests/profile/traces.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

std::filesystem::path fake_cuda_folder() {
  return std::filesystem::path(program({}).front()).parent_path() / "fake-cuda";
}

bool can_capture() {
  const bool is_built = exists(fake_cuda_folder() / "fake_program");
  if (!is_built) MESSAGE("SKIPPED: this build has no CUPTI");
  return is_built;
}

struct FakeCapture {
  /// In `script`, a shell's, `$0` is the program that pretends to use CUDA.
  Outcome run_script(const std::string& script, const Words& settings = {}) const {
    const std::filesystem::path fake = fake_cuda_folder();
    return run(Words{"env", "LD_LIBRARY_PATH=" + fake.string(),
                     "DIM3VIZ_CUPTI=" + (fake / "libcuda.so.1").string()} +
               settings +
               program({"capture", "--record", file, "--report", folder / "report.json", "--", "sh",
                        "-c", script, fake / "fake_program"}));
  }
  nlohmann::json report() const { return nlohmann::json::parse(read_file(folder / "report.json")); }

  Scratch folder;
  std::string file = folder / "run.recording";
};

TEST_CASE("capture: launches, copies, calls and waits are recorded") {
  NEEDS(can_capture());
  const FakeCapture capture;
  const Outcome outcome = capture.run_script(R"(exec "$0" fail)");
  CHECK(outcome.status == 7);
  CHECK(outcome.out == "The program's own output.\n");
  CHECK(mentions(outcome.err, "measured by CUPTI on the Tesla T4"));
  CHECK(mentions(outcome.err, "saxpy (mostly idle: 8 blocks for 40 SMs)"));
  CHECK(capture.report()["exit_status"] == 7);
  CHECK(capture.report()["launches"][0]["microseconds"] == 2.5);

  const Activity activity = *load_recording(capture.file).measured;
  CHECK(activity.notes.empty());
  const std::uint32_t kernel = span_called(activity, "saxpy(float*)"),
                      copy = span_called(activity, "Memcpy HtoD");
  CHECK(activity.spans[kernel].start == 10);
  CHECK(activity.spans[kernel].parent == span_called(activity, "cudaLaunchKernel"));
  CHECK(activity.shapes.at(activity.spans[kernel].shape).launch ==
        Launch{{4, 2, 1}, {256, 1, 1}, 128, 24});
  CHECK(activity.tracks[activity.spans[kernel].track].kind == timed::Track::default_stream);
  CHECK(activity.spans[copy].bytes == 4096);
  CHECK(activity.spans[copy].pageable);
  CHECK(activity.waits == std::vector<timed::Wait>{{copy, kernel, timed::Wait::event}});
  CHECK(run_headless({"info", capture.file, "--json"}).json()["launches"] == 1);
}

TEST_CASE("capture: each child process is recorded, with its own streams and calls") {
  NEEDS(can_capture());
  const FakeCapture capture;
  CHECK(capture.run_script(R"("$0"; "$0"; "$0" early)").status == 0);
  const Recording recording = load_recording(capture.file);
  CHECK(recording.counts.launches == 3);
  CHECK(recording.measured->tracks.size() == 9);
  CHECK(recording.measured->waits.size() == 3);
  CHECK(mentions(recording.measured->notes.at(0), "3 processes"));
  CHECK(mentions(recording.measured->notes.at(1), "ended before 1 of"));
}

TEST_CASE("capture: a crash or an interruption keeps what was recorded") {
  NEEDS(can_capture());
  const FakeCapture crashed, interrupted;
  CHECK(crashed.run_script(R"(ulimit -c 0; exec "$0" crash)").status == 128 + SIGSEGV);
  CHECK(interrupted.run_script(R"(exec "$0" interrupt)").status == 128 + SIGINT);
  CHECK(crashed.report()["ending"] == "killed");
  CHECK(interrupted.report()["ending"] == "interrupted");
  for (const FakeCapture* capture : {&crashed, &interrupted})
    CHECK(load_recording(capture->file).counts.launches == 1);
}

TEST_CASE("capture: when nothing is recorded, the cause is given and the old file stays") {
  NEEDS(can_capture());
  const FakeCapture capture;
  capture.folder.write("run.recording", "earlier");
  const auto check_refusal = [&](const Outcome& outcome, int status, std::string_view cause) {
    CAPTURE(outcome.err);
    CHECK(outcome.status == status);
    CHECK(mentions(outcome.err, cause));
    CHECK(read_file(capture.file) == "earlier");
  };
  check_refusal(capture.run_script("true"), 2, "never started CUDA");
  check_refusal(capture.run_script("exit 5"), 5, "never started CUDA");
  check_refusal(capture.run_script(R"("$0" idle)"), 2, "no launch, copy or memset");
  check_refusal(capture.run_script(R"("$0")", {"DIM3VIZ_CUPTI=/absent.so"}), 2, "was not found");
  check_refusal(capture.run_script(R"("$0")", {"FAKE_OLD_DRIVER=1"}), 2, "NOT_INITIALIZED");
  check_refusal(capture.run_script("true", {"PATH=/absent"}), 2, "Cannot start \"sh\"");
  CHECK(capture.report()["exit_status"].is_null());
  const std::string script = capture.folder.write("train.sh", "true");
  check_refusal(run_headless({"capture", "--record", script, "--", "sh", script}), 2, "an input");
}

TEST_CASE("capture: a real run's spans are paired with the simulated events") {
  using timed::Span;
  const Launch launch{{4, 1, 1}, {32, 1, 1}};
  const recorded::Event saxpy{.kind = recorded::Event::launch,
                              .launched = {{.symbol = "_Z5saxpyPf", .launch = launch}}};
  const Recording simulated{
      .events = {saxpy, {.kind = recorded::Event::copy, .writes = {{.bytes = 8}}}, saxpy}};
  // The second launch runs first, and there is one copy too many.
  Activity measured{.names = {"cudaLaunchKernel", "saxpy(float*)", "Memcpy"},
                    .shapes = {{.launch = launch}},
                    .spans = {{},
                              {},
                              {.name = 1, .parent = 1, .shape = 0, .kind = Span::kernel},
                              {.name = 1, .parent = 0, .shape = 0, .kind = Span::kernel},
                              {.bytes = 8, .name = 2, .kind = Span::copy},
                              {.bytes = 8, .name = 2, .kind = Span::copy}}};
  match_recorded_events(simulated, measured);
  std::vector<std::uint32_t> events(measured.spans.size());
  std::ranges::transform(measured.spans, events.begin(), &Span::recorded);
  CHECK(events == std::vector<std::uint32_t>{0, 2, 2, 0, timed::none, timed::none});
}

TEST_CASE("capture: run --on-gpu measures the launches that it has modelled") {
  NEEDS(has_gpu() && can_run_programs() && can_capture());
  const Scratch folder;
  const ProgramOutcome outcome = run_files(
      {checkout() / "assets/programs/add.cu", "--on-gpu", "--record", folder / "add.recording"});
  CHECK(mentions(outcome.err, "Modelled   Measured"));
  CHECK(outcome.report["launches"][0]["measured"]["microseconds"] > 0);
  const Recording recording = load_recording(folder / "add.recording");
  for (const timed::Span& span : recording.measured.value().spans)
    CHECK((span.on_host() || span.recorded != timed::none));
}

}  // namespace
}  // namespace dim3viz::test
