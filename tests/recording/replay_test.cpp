#include <doctest/doctest.h>

#include "export/saved_scene.h"
#include "on_gpu/portable.h"
#include "scene/permission.h"
#include "scene/scene_json.h"
#include "subject/program.h"
#include "subject/replay.h"
#include "tests/recording/samples.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/programs.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

using Numbers = std::vector<double>;

Subject replayed(unsigned launch, FieldValues values = {},
                 const std::string& file = first_version_file()) {
  values.insert({{"recording", file}, {"launch", std::to_string(launch)}, {"view", "kernel"}});
  return kernel_subject(values);
}

Words complaints_of(const Subject& subject) {
  Words codes;
  for (const Finding& finding : subject.findings) {
    if (finding.severity != Severity::note) codes.emplace_back(name_of(finding.code));
  }
  return codes;
}

Size3 shape_in(const Subject& subject, const std::string& name) {
  return subject.run->array(subject.run->find_array(name)).size;
}

/// The recording also has the first and last bytes that each launch left in the program's own run.
void check_every_replay(const std::string& file) {
  for (unsigned launch = 1; launch <= overrun; ++launch) {
    if (launch == refused_block) continue;
    CAPTURE(launch);
    const Subject subject = replayed(launch, {}, file);
    const KernelPass& pass = subject.run->passes.at(0);
    const recorded::Event& event = subject.code->replay->event();
    CHECK(pass.launch_origin == Origin::recorded);
    for (const Argument& argument : pass.arguments) CHECK(argument.origin == Origin::recorded);
    if (launch < refused_block) CHECK(complaints_of(subject) == Words{});
    REQUIRE(!event.writes.empty());
    for (const recorded::Part& part : event.writes) {
      const std::span bytes =
          pass.trace.state.device.memory.bytes(*subject.recording->buffers[part.buffer].region);
      CHECK(std::ranges::equal(bytes.first(part.head.size()), part.head));
      CHECK(std::ranges::equal(bytes.last(part.tail.size()), part.tail));
    }
  }
}

TEST_CASE("replay: each launch of a version 1 recording does what it did in the program") {
  check_every_replay(first_version_file());
}

TEST_CASE("replay: so does each launch of a program that is recorded now") {
  NEEDS(can_run_programs());
  const Scratch scratch;
  run_files({"launches.cu", "--record", scratch / "now.recording"}, {},
            checkout() / "tests/recording");
  check_every_replay(scratch / "now.recording");
}

TEST_CASE("replay: another grid or argument starts from the same memory") {
  CHECK(final_values(replayed(second_saxpy), "y")[99] == 1.5 * 99);

  const Subject fewer = replayed(second_saxpy, {{"grid", "2"}});
  CHECK(fewer.launch.block == Dim3(32, 1, 1));
  CHECK(final_values(fewer, "y")[63] == 1.5 * 63);
  CHECK(final_values(fewer, "y")[64] == 2.5 * 64);
  CHECK(complaints_of(fewer) == Words{"uncovered"});

  CHECK(final_values(replayed(second_saxpy, {{"arg", "a=10"}}), "y")[2] == 25);
  const Subject ones = replayed(second_saxpy, {{"arg", "x=:ones"}, {"block", "64"}});
  CHECK(shape_in(ones, "x") == Size3(100, 1, 1));
  CHECK(final_values(ones, "y")[2] == 4);
  const Subject square = replayed(second_saxpy, {{"arg", "y=10x10"}});
  CHECK(shape_in(square, "y") == Size3(10, 10, 1));
  CHECK(final_values(square, "y")[99] == 1.5 * 99);

  // The program's own launch reached only the first of the three tables.
  CHECK(final_values(replayed(through_a_table, {{"grid", "3"}}), "out") == Numbers{40, 30, 20, 10});
  CHECK(final_values(replayed(calling_objects), "out") == Numbers{4, 9, 16, 25});
  CHECK(final_values(replayed(with_variables), "out") == Numbers{40, 30, 20, 10});
  CHECK(final_values(replayed(with_variables, {{"arg", "bias=1"}}), "out") ==
        Numbers{41, 31, 21, 11});
}

TEST_CASE("replay: buffers have their true sizes and shapes") {
  const Subject padded = replayed(pitched_rows, {{"view", "volume"}, {"from-kernel", "true"}});
  CHECK(shape_in(padded, "rows") == Size3(128, 12, 1));
  CHECK(padded.volume->voxels->size == Dim3(20, 12, 1));
  CHECK(padded.run->records[0].summaries[0].unwritten == 0);
  CHECK(replayed(pitched_rows, {{"grid", "1,3"}}).run->records[0].summaries[0].unwritten == 4 * 12);
  CHECK(shape_in(replayed(from_a_texture), "image") == Size3(8, 4, 1));
  const Subject volume = replayed(managed_volume, {{"view", "volume"}, {"from-kernel", "true"}});
  CHECK(volume.volume->voxels->size == Dim3(16, 12, 10));
  CHECK(final_values(volume, "field")[(5 * 12 + 6) * 16 + 8] == 60);
  CHECK(volume.launch.grid == Dim3(4, 3, 3));
  CHECK(volume.launch.block == Dim3(4));

  const Subject inside = replayed(inside_a_buffer);
  const std::vector<Argument>& arguments = inside.run->passes[0].arguments;
  CHECK(argument_named(arguments, "out").value == "100+10");
  CHECK(argument_named(arguments, "in").value == "&out+50");
  CHECK(argument_named(arguments, "extra").value == "null");
  CHECK(final_values(inside, "d_y")[10] == 1.5 * (10 + 50));
}

TEST_CASE("replay: a launch shows its mistakes, and one that cannot be replayed says why") {
  using doctest::Contains;
  CHECK(complaints_of(replayed(unset_input)) == Words{"uninitialised"});
  CHECK(complaints_of(replayed(unset_input, {{"arg", "x=:ones"}})) == Words{});
  const Words overruns = complaints_of(replayed(overrun));
  CHECK(std::set(overruns.begin(), overruns.end()) == std::set<std::string>{"out-of-bounds"});
  CHECK_THROWS_WITH(replayed(refused_block), Contains("it did not start"));
  CHECK_THROWS_WITH(replayed(overrun + 1), Contains("There is no launch 14"));
  CHECK_THROWS_WITH(replayed(first_saxpy, {{"kernel", "ball"}}), Contains("is of saxpy"));
}

TEST_CASE("replay: every figure of the kernel view draws a recorded launch") {
  for (const unsigned launch : {first_saxpy, inside_a_buffer, from_a_texture, calling_objects}) {
    for (const char* figure : {"buffers", "flow", "depends", "lanes", "roofline", "grids"}) {
      CAPTURE(launch);
      CAPTURE(figure);
      CHECK(first_fault(draw(replayed(launch, {{"trace", figure}}), {1920, 1080})) == "");
    }
  }
}

TEST_CASE("replay: the schedule view takes a recorded launch with its registers") {
  const Subject subject = replayed(managed_volume, {{"view", "schedule"}});
  CHECK(subject.launch.grid == Dim3(4, 3, 3));
  CHECK(subject.launch.regs > 0);
}

TEST_CASE("replay: a cudaPitchedPtr is a typed volume, and a pointer may lead into a variable") {
  NEEDS(can_run_programs());
  const SourceProgram program(R"(
__global__ void fill(cudaPitchedPtr box) {
  char* row = (char*)box.ptr + (threadIdx.z * box.ysize + threadIdx.y) * box.pitch;
  ((float*)row)[threadIdx.x] = threadIdx.z + 0.5f;
}
__device__ int table[4];
__global__ void count(int* into) { into[threadIdx.x] = threadIdx.x; }
int main() {
  cudaPitchedPtr box;
  cudaMalloc3D(&box, make_cudaExtent(5 * sizeof(float), 4, 3));
  fill<<<1, dim3(5, 4, 3)>>>(box);
  void* address;
  cudaGetSymbolAddress(&address, table);
  count<<<1, 3>>>((int*)address + 1);
})");
  const std::string file = program.folder / "a.recording";
  program.run({}, {"--record", file});
  const Subject subject = replayed(1, {{"view", "volume"}, {"from-kernel", "true"}}, file);
  CHECK(subject.volume->voxels->size == Dim3(5, 4, 3));
  CHECK(final_values(subject, "box.ptr")[subject.run->array({}).count() / 3] == 1.5);
  CHECK(final_values(replayed(2, {}, file), "table") == Numbers{0, 0, 1, 2});
}

TEST_CASE("replay: a link opens its launch, whatever was open before") {
  Subject subject = replayed(with_variables, {{"arg", "bias=1"}, {"grid", "2"}});
  const std::vector<unsigned> events = launch_events(*subject.recording);
  CHECK(open_launch(*subject.recording, 0).empty());
  CHECK(open_launch(*subject.recording, events[refused_block - 1]).empty());
  for (const bool as_volume : {true, false}) {
    assign_all(subject.scene,
               open_launch(*subject.recording, events[managed_volume - 1], as_volume), "");
    subject = examine(subject.scene);
    CHECK(subject.launch == subject.code->replay->launched().launch);
    CHECK((subject.volume != nullptr) == as_volume);
  }
}

TEST_CASE("replay: a scene comes back from its JSON before and after it has taken its launch") {
  Scene scene;
  assign_all(scene, {{"recording", first_version_file()}, {"event", "3"}, {"launch", "5"}}, "");
  CHECK(scene_from_json(scene_to_json(scene, "/"), "/") == scene);
  assign_all(scene, {{"view", "kernel"}, {"block", "2"}}, "");
  scene = examine(scene).scene;
  CHECK(scene.launch.shared == 16);
  CHECK(scene_from_json(scene_to_json(scene, "/"), "/") == scene);
}

TEST_CASE("replay: a scene runs no program, and needs permission for other folders and the GPU") {
  const Scratch scratch;
  const auto open = [&](const std::string& keys) {
    return read_scene(scratch.write("a.json", fmt::format(R"({{"dim3viz": 5, {}}})", keys)));
  };
  const std::string source = "int main() { return 1; }\n";
  scratch.write("near.cu", source);
  const Subject waiting = examine(open(R"("program": "near.cu", "program-arg": ["a b", "c"])"));
  CHECK(!waiting.recording->has_run);
  CHECK(waiting.recording->sources.begin()->second == source);
  CHECK(waiting.recording->arguments == Words{"a b", "c"});
  CHECK_THROWS_WITH(examine(open(R"("program": "near.cu", "launch": 1, "view": "kernel")")),
                    doctest::Contains("never runs"));

  scratch.write("secret.txt", source);
  CHECK_THROWS_AS(examine(open(R"("program": "secret.txt")")), Untrusted);
  Scene far = open(
      fmt::format(R"("program": "{}")", (checkout() / "tests/recording/launches.cu").string()));
  CHECK_THROWS_AS(examine(far), Untrusted);
  trust(far);
  CHECK(examine(far).recording->sources.size() == 1);

  Scene timed = open(fmt::format(R"("recording": "{}", "view": "kernel")", first_version_file()));
  CHECK(examine(timed).run->passes[0].trace.complete);
  timed.kernel.on_gpu = true;
  CHECK_THROWS_AS(examine(timed), Untrusted);
  // The window gives this to any scene whose source, here none, it has compiled before.
  timed.kernel.trusted = true;
  CHECK_THROWS_AS(examine(timed), Untrusted);
}

TEST_CASE("replay: only a launch whose addresses can all be translated goes to a GPU") {
  for (unsigned launch = 1; launch < refused_block; ++launch) {
    CAPTURE(launch);
    const Subject subject = replayed(launch);
    const auto send = [&] {
      require_portable(subject.run->passes[0], subject.run->records[0].before);
    };
    if (launch == through_a_table || launch == from_a_texture || launch == calling_objects) {
      CHECK_THROWS_AS(send(), std::runtime_error);
    } else {
      CHECK_NOTHROW(send());
    }
  }
}

TEST_CASE("replay: the commands take a recording") {
  const nlohmann::json info = run_headless({"info", first_version_file(), "--json"}).json();
  CHECK(info["launches"] == 13);
  CHECK(info["copies"] == 8);
  CHECK(info["memsets"] == 1);
  CHECK(info["kernels"][0]["replayable"] == nlohmann::json{1, 2, 12, 13});

  const Outcome traced = run_headless({"trace", first_version_file(), "--kernel", "weigh"});
  CHECK(traced.status == 0);
  CHECK(mentions(traced.out, "int* out=4 (recorded)"));
  CHECK(run_headless({"trace", first_version_file(), "--launch", "13"}).status == 1);

  const Scratch scratch;
  CHECK(run_headless({"export", first_version_file(), "--launch", "2", "-o", scratch / "a.svg"})
            .status == 0);
  CHECK(mentions(read_file(scratch / "a.svg"), "launch 2, at launches.cu:"));
  const Outcome alone = run_headless({"export", "--launch", "2", "-o", scratch / "b.svg"});
  CHECK(alone.status == 2);
  CHECK(mentions(alone.err, "Give a recording"));
}

}  // namespace
}  // namespace dim3viz::test
