#include "scene/tool_log.h"

#include "subject/apply_log.h"
#include "subject/log_words.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

constexpr std::string_view memcheck_log = R"(========= COMPUTE-SANITIZER
Starting at step 1
========= Invalid __global__ read of size 4 bytes
=========     at fetch(const float *, int)+0x70 in /home/a b/scale.cu:4
=========     by thread (40,0,0) in block (2,1,0)
=========     Address 0x7f0000000058 is out of bounds
=========         Device Frame: void <unnamed>::scale<(int)8, (bool)1>(float *)+0x30 in scale.cu:9
=========     Saved host backtrace up to driver entry point at kernel launch time
=========         Host Frame: main [0xadb6] in scale
=========
========= Barrier error detected. Divergent thread(s) in warp
=========     at 0x00000058 in C:\work\old.cu:12:ns::wait(int*, int*)
=========     by thread (1,2,0) in block (0,0,3)
=========     Device Frame:ns::wait(int*, int*) (ns::wait(int*, int*) : 0x60)
=========
========= Error: Race reported between Write access at sum(int *)+0x100 in sum.cu:7
=========     and Read access at sum(int *)+0x200 in sum.cu:8 [3 hazards]
=========
========= WARN:(Warp Level Programming) Potential WAR hazard detected at __shared__ 0x3 in block (5, 0, 0) :
=========     Read Thread (31, 0, 0) at 0x00000170 in ./sum.cu:8:sum(int*)
=========     Write Thread (6, 0, 0) at 0x000001a8 in ./sum.cu:7:sum(int*)
=========     Current Value : 0, Incoming Value : 0
========= ERROR SUMMARY: 4 errors
)";

constexpr std::string_view profile_log = R"(==PROF== Connected to process 7 (/a)
[7] a@localhost
  void blur<float>(T1 *) (64, 32, 1)x(16, 8, 1), Context 1, Stream 7, Device 0, CC 8.6
    Section: Launch Statistics
    Block Size                                                   128
    Grid Size                                                  2,048
    Registers Per Thread             register/thread              36
    Shared Memory Configuration Size           Kbyte           65.54
    Driver Shared Memory Per Block       Kbyte/block            1.02
    Dynamic Shared Memory Per Block      Kbyte/block           49.15
    Static Shared Memory Per Block        byte/block             400
    # SMs                                         SM              46

  row_sums(const float *, float *), 2021-Apr-22 00:30:24, Context 1, Stream 7
    Block Size                                                 1.024
    Grid Size                                                 12 500
    Static Shared Memory Per Block       Kbyte/block            2,05
)";

Words described_entries(std::string_view text) {
  Words lines;
  for (const LogEntry& entry : read_log(text).entries) lines.push_back(describe(entry));
  return lines;
}

TEST_CASE("each of the sanitizer's reports gives its kernel and its thread") {
  CHECK(described_entries(memcheck_log) ==
        Words{"Invalid __global__ read of size 4 bytes, in scale<8, true> at scale.cu:4, by thread "
              "(40, 0, 0) of block (2, 1, 0)",
              "Barrier error detected. Divergent thread(s) in warp, in ns::wait at old.cu:12, by "
              "thread (1, 2, 0) of block (0, 0, 3)",
              "A race in shared memory, in sum at sum.cu:7",
              "WAR hazard in shared memory, in sum at sum.cu:8, by thread (31, 0, 0) and thread "
              "(6, 0, 0) of block (5, 0, 0)"});
}

TEST_CASE("a profile gives its launches as text or as CSV") {
  CHECK(described_entries(profile_log) ==
        Words{"blur<float>: grid 64 × 32, block 16 × 8, 36 registers, about 49,552 bytes of shared "
              "memory, sm_86",
              "row_sums: grid 12500, block 1024, about 2,048 bytes of shared memory"});
  CHECK(described_entries(R"csv(==PROF== Disconnected from process 1
"ID","Kernel Name","Block Size","Grid Size","CC","Metric Name","Metric Unit","Metric Value"
"0","k(int *, int)","(32, 4, 1)","(9, 1, 1)","9.0","Block Size","","128"
"0","k(int *, int)","(32, 4, 1)","(9, 1, 1)","9.0","Registers Per Thread","register/thread","18"
"1","k(int *, int)","(64, 1, 1)","(2, 1, 1)","9.0","Duration","us","1,024.5")csv") ==
        Words{"k: grid 9, block 32 × 4, 18 registers, sm_90", "k: grid 2, block 64, sm_90"});
  CHECK(
      described_entries(
          R"csv("ID","Kernel Name","Block Size","Grid Size","CC","launch__shared_mem_per_block_static"
"","","","","","Kbyte/block"
"0","k","(32, 1, 1)","(9, 1, 1)","12.0","4.10")csv") ==
      Words{"k: grid 9, block 32, about 4,096 bytes of shared memory, sm_120"});
}

TEST_CASE("a log reads the same however it was saved") {
  for (const std::string_view log : {memcheck_log, profile_log}) {
    std::string windows = "\xef\xbb\xbf", wide = "\xff\xfe", coloured, web;
    for (const char c : log) {
      const std::string one(1, c);
      windows += c == '\n' ? "\r\n" : one;
      wide += one + '\0';
      coloured += c == '\n' ? "\x1b[0m\n\x1b[1;31m" : one;
      web += c == ' ' ? "\xc2\xa0" : one;
    }
    for (const std::string& text : {windows, wide, coloured, web})
      CHECK(described_entries(text) == described_entries(log));
  }
}

TEST_CASE("a damaged log is applied or refused with a message") {
  Random random(11);
  int applied = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string text(trial % 2 == 0 ? memcheck_log : profile_log);
    for (int cut = 0; cut < 4; ++cut)
      text.replace(random.between(0, text.size() - 1), random.between(0, 30), random.between(0, 12),
                   "9 (,\n"[random.between(0, 4)]);
    Scene scene = welcome_scene();
    try {
      apply_log(scene, {text});
      CHECK((!scene.selected || contains(scene.launch, *scene.selected)));
      ++applied;
    } catch (const std::invalid_argument&) {
      CHECK(scene == welcome_scene());
    }
  }
  CHECK(applied > 200);
}

TEST_CASE("a profile sets what the user has not") {
  Scene scene = welcome_scene();
  const AppliedLog applied = apply_log(scene, {std::string(profile_log)});
  CHECK(applied.notice.starts_with("Launch 1 of 2"));
  CHECK(scene.launch == Launch{{64, 32, 1}, {16, 8, 1}, 49552, 36, true});
  CHECK(scene.arch.capability == 86);
  CHECK(scene.gpu->sms == 46);
  CHECK(
      mentions(apply_log(scene, {std::string(profile_log), 1, {{"block", "16,8"}}}).notice, "1D"));
  CHECK(scene.launch == Launch{{12500, 1, 1}, {16, 8, 1}, 2048});
  CHECK_THROWS_WITH(apply_log(scene, {std::string(profile_log), 2}),
                    doctest::Contains("Use 1 to 2"));
}

TEST_CASE("a sanitizer's thread must be in a stated launch and else gets a guessed one") {
  Scene scene = welcome_scene();
  CHECK(mentions(apply_log(scene, {std::string(memcheck_log)}).notice, "a guess"));
  CHECK(scene.launch == Launch{{3, 2, 1}, {64, 1, 1}});
  CHECK(scene.selected == Thread{{2, 1, 0}, {40, 0, 0}});
  apply_log(scene, {std::string(memcheck_log), 3});
  CHECK(scene.launch == Launch{{6, 1, 1}, {32, 1, 1}});
  scene.launch.grid.y = 2;
  CHECK_THROWS_WITH(apply_log(scene, {std::string(memcheck_log)}),
                    doctest::Contains("another launch: threadIdx.x is 40"));
  CHECK_THROWS_WITH(
      apply_log(scene, {"========= COMPUTE-SANITIZER\n========= ERROR SUMMARY: 0 errors"}),
      doctest::Contains("no error in a kernel"));
}

nlohmann::json scene_with_log(const Scratch& folder, const Words& arguments) {
  const Outcome outcome = run_headless(Words{"export", "-o", folder / "scene.json"} + arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return nlohmann::json::parse(read_file(folder / "scene.json"));
}

TEST_CASE("the sample logs open by name and through --select") {
  NEEDS(has_shared_data());
  const Scratch folder;
  const auto logs = shared() / "programs/profiles";
  const auto profiled = scene_with_log(folder, {logs / "ncu.txt"});
  CHECK(profiled["grid"] == "2,1,1");
  CHECK(profiled["block"] == "32,1,1");
  CHECK(profiled["arch"] == "sm_86");
  CHECK(scene_with_log(folder, {"--select", read_file(logs / "ncu.txt")}) == profiled);
  CHECK(scene_with_log(folder, {logs / "sanitizer.txt", "--grid", "40", "--block",
                                "1"})["select"] == "22,0,0:0,0,0");
  CHECK(scene_with_log(folder, {logs / "torch-assert.txt"})["select"] == "21,0,0:70,0,0");
}

TEST_CASE("a log chooses the kernel of a file") {
  const Scratch folder;
  const auto scene =
      scene_with_log(folder, {"--example", "saxpy", "--select",
                              "other() (9, 1, 1)x(9, 1, 1), Context 1, Stream 7, Device 0, CC 9.0\n"
                              "saxpy_unguarded(float, const float *, float *) (2, 1, 1)x(48, 1, "
                              "1), Context 1, Stream 7, Device 0, CC 9.0"});
  CHECK(scene["kernel"] == "saxpy_unguarded");
  CHECK(scene["block"] == "48,1,1");
}

TEST_CASE("a log chooses the launch of a recording") {
  NEEDS(can_run_programs());
  const SourceProgram source(R"(
    __global__ void clear(int* v) { v[threadIdx.x] = 0; }
    __global__ void fill(int* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
    int main() {
      int* v;
      cudaMalloc(&v, 100 * sizeof(int));
      clear<<<1, 100>>>(v);
      fill<<<2, 32>>>(v);
      fill<<<4, 32>>>(v);
    })");
  const Scratch& folder = source.folder;
  source.run({}, {"--record", folder / "a.recording"});
  const std::string error =
      folder.write("error.log",
                   "========= Invalid __global__ write of size 4 bytes\n=========     at fill(int "
                   "*)+0x70\n=========     by thread (4,0,0) in block (3,0,0)\n");
  const std::string profile = folder.write(
      "profile", "fill(int *) (2, 1, 1)x(32, 1, 1), Context 1, Stream 7, Device 0, CC 9.0\n");

  const auto failed = scene_with_log(folder, {folder / "a.recording", error});
  CHECK(failed["view"] == "kernel");
  CHECK(failed["launch"] == "3");
  CHECK(failed["select"] == "3,0,0:4,0,0");
  CHECK(scene_with_log(folder, {profile, folder / "a.recording"})["launch"] == "2");
}

}  // namespace
}  // namespace dim3viz::test
