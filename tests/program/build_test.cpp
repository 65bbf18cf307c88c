// How a program is built.

#include <fmt/format.h>

#include "base/system.h"
#include "compile/nvcc.h"
#include "recording/file.h"
#include "recording/modules.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

TEST_CASE("files in three languages are linked, with their device code") {
  NEEDS(can_run_programs());
  const Scratch folder;
  create_directories(folder.path() / "my headers");
  folder.write("my headers/shared.h", R"(#pragma once
extern __device__ int base;
__device__ int scaled(int);
template <class T> __device__ __noinline__ T twice(T x) { return 2 * x; })");
  folder.write("main é.cu",
               "\xEF\xBB\xBF"
               R"(#include <cstdio>
#include "shared.h"
static __device__ int own = 1;
__managed__ int total = 100;
static __global__ void child() { printf("child %d\n", own); }
__global__ void parent(int* out) {
  total += scaled(base) + twice(own);
  child<<<1, 1>>>();
  if (out) out[1] = 0;
}
extern "C" int from_c();
int* allocate_in_threads();
int main(int count, char**) {
  int* out = allocate_in_threads();
  dim3 grid = (1, 1);
  parent<<<grid, 1>>>(count > 1 ? out : nullptr);
  cudaDeviceSynchronize();
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, parent);
  printf("%d %d %d %zu\n", total, from_c(), attributes.numRegs > 0, attributes.sharedSizeBytes);
})");
  folder.write("other.cu", R"(#include <cstdio>
#include "shared.h"
__device__ int base = BASE;
static __device__ int own = 10;
__device__ int scaled(int x) {
  __shared__ volatile int kept[4];
  kept[0] = x;
  printf("other %d\n", own++);
  return twice(kept[0]) * own;
})");
  folder.write("threads.cpp", R"(#include <cuda_runtime.h>
#include <omp.h>
int* allocate_in_threads() {
  int* memory = nullptr;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) cudaMalloc(&memory, sizeof(int));
  cudaMemset(memory, 0, sizeof(int));
  return memory;
})");
  folder.write("plain.c", "int from_c(void) { int class = 5; return class; }");
  const Words words{"main é.cu",    "./other.cu", "threads.cpp", "plain.c",
                    "-Imy headers", "-DBASE=3",   "-O2",         "-rdc=true",
                    "-lcudadevrt",  "-Xcompiler", "-fopenmp",    "--default-stream",
                    "per-thread",   "--record",   "a.recording"};
  const ProgramOutcome right = run_files(words, {}, folder.path());
  CHECK_MESSAGE(right.out == "other 10\nchild 1\n168 5 1 16\n", right.err);
  CHECK(right.complaints() == Words{"comma-in-dim3:15"});
  CHECK(right.finding("leak").at("file") == "threads.cpp");
  CHECK(right.finding("leak").at("line") == 6);

  const ProgramOutcome wrong = run_files(words, {"wrongly"}, folder.path());
  CHECK(wrong.status == 1);
  CHECK(wrong.complaints() == Words{"out-of-bounds:9", "comma-in-dim3:15"});
  CHECK(mentions(wrong.err, "main é.cu:9: error [out-of-bounds]"));
  CHECK(mentions(wrong.err, " 9 | if (out) out[1] = 0;"));

  const Recording recording = load_recording(folder / "a.recording");
  REQUIRE(recording.modules.size() == 1);
  const ModuleCode code = read_module(recording.modules[0]);
  CHECK(ptx::find_kernel(code.kernels, "parent").inputs.at(0).name == "out");
  for (const char* name : {"main é.cu", "./other.cu", "my headers/shared.h"}) {
    CHECK_MESSAGE(recording.sources.contains(name), name);
    CHECK(std::ranges::any_of(code.code.files,
                              [&](const auto& file) { return file.second == name; }));
  }
}

TEST_CASE("a file is compiled again only when something that it depends on changes") {
  NEEDS(can_run_programs());
  const Scratch folder;
  create_directory(folder.path() / "far");
  folder.write("far/value.h", "#define VALUE 1");
  folder.write(
      "a.c",
      "#include <stdio.h>\n#include \"value.h\"\nint main() { printf(\"%d\", VALUE + MORE); }");
  std::string real;
  for (const std::string& word : find_nvcc()) real += fmt::format("'{}' ", word);
  std::filesystem::permissions(
      folder.write(
          "nvcc",
          fmt::format(
              "#!/bin/sh\ncase \"$*\" in *a.c) printf x >> compiled ;; esac\nexec {} \"$@\"",
              real)),
      std::filesystem::perms::owner_all);
  const auto printed = [&](const char* definition) {
    const Outcome outcome =
        run(Words{"env", "-C", folder.path(), "XDG_CACHE_HOME=" + folder / "cache",
                  "DIM3VIZ_NVCC=" + folder / "nvcc"} +
            program({"run", "a.c", "-Ifar", definition}));
    return outcome.out + read_file(folder / "compiled");
  };
  CHECK(printed("-DMORE=0") == "1x");
  CHECK(printed("-DMORE=0") == "1x");
  CHECK(printed("-DMORE=10") == "11xx");
  folder.write("far/value.h", "#define VALUE 2");
  CHECK(printed("-DMORE=0") == "2xxx");
  folder.write("value.h", "#define VALUE 3");
  CHECK(printed("-DMORE=0") == "3xxxx");
  for (const auto& entry : std::filesystem::directory_iterator(folder / "cache/dim3viz/programs"))
    resize_file(entry, entry.file_size() / 2);
  CHECK(printed("-DMORE=0") == "3xxxxx");
}

TEST_CASE("a program gets the same answers with the toolkit of CUDA 12") {
  NEEDS(can_run_programs());
  const std::string older = environment("DIM3VIZ_TEST_NVCC_12");
  if (older.empty()) fmt::print("SKIPPED: DIM3VIZ_TEST_NVCC_12 names no nvcc of CUDA 12\n");
  NEEDS(!older.empty());
  const SourceProgram source(R"(#include <cstdio>
__global__ void fetch(cudaTextureObject_t table, int* out) { out[1] = tex1Dfetch<int>(table, 0); }
int main() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("%s %d %zu %d %d %d %d %d\n", p.name, p.maxGridSize[2], p.texturePitchAlignment, p.multiProcessorCount,
         p.canMapHostMemory, p.maxTexture1DMipmap, p.maxSurfaceCubemapLayered[1], p.unifiedAddressing);
  printf("%d %zu %d %zu %d\n", p.l2CacheSize, p.sharedMemPerMultiprocessor, p.cooperativeLaunch,
         p.reservedSharedMemPerBlock, p.clusterLaunch);
  int *memory, clock;
  cudaMallocManaged(&memory, 8);
  memory[0] = 42;
#if CUDART_VERSION < 13000
  clock = p.clockRate;
  cudaMemPrefetchAsync(memory, 8, 0);
  cudaMemAdvise(memory, 8, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
#else
  cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0);
#endif
  struct { cudaPointerAttributes attributes; int after = 7; } guarded;
  cudaPointerGetAttributes(&guarded.attributes, memory);
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<int>(), 4};
  cudaTextureDesc reading{};
  cudaTextureObject_t table;
  cudaCreateTextureObject(&table, &resource, &reading, nullptr);
  fetch<<<1, 1>>>(table, memory);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", clock, guarded.attributes.type, guarded.after, memory[1]);
})");
  const ProgramOutcome newer = source.run();
  CHECK_MESSAGE(newer.out.ends_with(" 3 7 42\n"), newer.err);
  const Outcome outcome = run(Words{"env", "-C", source.folder.path(), "DIM3VIZ_NVCC=" + older} +
                              program({"run", "program.cu", "--default-stream", "per-thread"}));
  CHECK(outcome.out == newer.out);
  CHECK(outcome.err == newer.err);
}

TEST_CASE("a call that dim3viz lacks is named with its line, but only if it is made") {
  NEEDS(can_run_programs());
  const Scratch folder;
  folder.write("a.c", R"(#include <cuda.h>
#include <cuda_runtime.h>
int main(int count, char** words) {
  CUdeviceptr memory;
  if (count == 2) cuMemAlloc(&memory, 4);
  if (count == 3) cudaGraphicsUnregisterResource(0);
})");
  const auto run_with = [&](const Words& arguments) {
    return run_files({"a.c", "-lcuda", "-lcublas"}, arguments, folder.path());
  };
  CHECK(run_with({}).status == 0);
  const ProgramOutcome driver = run_with({"1"}), graphics = run_with({"1", "2"});
  CHECK(driver.status == 2);
  CHECK(driver.report.at("ending") == "refused");
  CHECK_MESSAGE(mentions(driver.err, "a.c:5: The program uses cuMemAlloc, from CUDA's driver API"),
                driver.err);
  CHECK(graphics.status == 2);
  CHECK(mentions(graphics.err, "a.c:6: The program uses cudaGraphicsUnregisterResource"));
}

TEST_CASE("a program that cannot be built is refused with the cause") {
  NEEDS(can_run_programs());
  const Scratch folder;
  const auto refusal = [&](const std::string& source, const Words& words = {"a.c"}) {
    folder.write("a.c", source);
    const ProgramOutcome outcome = run_files(words, {}, folder.path());
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(read_file(folder / "a.c") == source);
    return outcome.err;
  };
  CHECK(mentions(refusal("int main() {\n  return x;\n}"), "a.c:2:"));
  CHECK(mentions(refusal("int other() { return 0; }"), "Give the file that has main"));
  CHECK(mentions(refusal("void cudaMine(void);\nint main() { cudaMine(); }"),
                 "undefined reference to `cudaMine'"));
  CHECK(mentions(refusal("#include <cufft_absent.h>\nint main() {\n  cufftPlan1d(0, 0, 0, 0);\n}"),
                 "a.c:3: The program uses cufftPlan1d, from cuFFT"));
  const std::string fine = "int main() {}";
  CHECK(mentions(refusal(fine, {"a.c", "100"}), "arguments after --"));
  CHECK(mentions(refusal(fine, {"b.cu"}), "Cannot read b.cu"));
  CHECK(mentions(refusal(fine, {"a.c", "./a.c"}), "twice"));
  CHECK(mentions(refusal(fine, {"a.c", "--record", "a.c"}), "a.c is named as a source file"));
  CHECK(mentions(refusal(fine, {"a.c", "--gpu", "none"}), "--gpu"));
  folder.write("$(touch x).c", fine);
  CHECK(mentions(refusal(fine, {"$(touch x).c"}), "Rename"));
  CHECK_FALSE(std::filesystem::exists(folder / "x"));
}

}  // namespace
}  // namespace dim3viz::test
