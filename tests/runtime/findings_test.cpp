// Mistakes in host code. One program holds them all, and its argument chooses one.

#include <fmt/format.h>

#include "base/text.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

/// A comment `// !CASE CODE` marks the line at which that case must get that finding.
constexpr const char* host_mistakes = R"(
#include <cassert>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

struct Matrix { float* values; int n; };
__constant__ float weights[4];
__managed__ int total;

__global__ void fill(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;  // !kernel-after-free out-of-bounds !null out-of-bounds !stack-pointer host-pointer
}
__global__ void twice(float* data, int first, int n) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= 2;  // !never-set uninitialised !moved-unset uninitialised
}
__global__ void block_sums(const float* in, float* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int positive = __syncthreads_count(i < n && in[i] > 0);
  if (threadIdx.x == 0) sums[blockIdx.x] = positive;
}
__global__ void sparse(float* hits, float* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 500) hits[i] = 1;
  counts[i] = 1;
}
__global__ void every_other(float* out, int phase) { out[2 * threadIdx.x + phase] = 1; }
__global__ void first_value(const Matrix* matrix, float* out) {
  *out = matrix->values[0];  // !shallow-copy host-pointer
}
__global__ void weigh(float* out) { out[threadIdx.x] = weights[threadIdx.x]; }
__global__ void add_up(int* sum) {
  atomicAdd(sum, 1);  // !unset-counter uninitialised
}
__global__ void add_to_total() { atomicAdd(&total, 1); }
__global__ void greet() { printf("hello\n"); }
__global__ void insist(int n) {
  assert(threadIdx.x < n);  // !assert assert
}
__global__ void neighbours(float* data) {
  data[threadIdx.x] = data[threadIdx.x + 1] + 1;  // !race race
}
__global__ void columns(float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.x][0] = 1;  // !banks bank-conflict
  out[threadIdx.x] = tile[threadIdx.x][0];
}

float global_values[100];

void deep() {
  volatile float huge[1 << 26];
  huge[0] = 1;
}

int main(int, char** argv) {
  const std::string which = argv[1];
  const int n = 1000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> host(n, 1);
  float on_stack[100] = {};
  float *d_data, *d_other, *pinned, *spare, *shared;
  cudaMalloc((void**)&d_data, bytes);  // !leak leak
  cudaMalloc(&d_other, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaHostAlloc(&spare, bytes, 0), cudaFreeHost(spare);
  cudaMallocManaged(&shared, bytes);
  cudaStream_t one, two;
  cudaStreamCreate(&one);
  cudaStreamCreate(&two);
  const auto upload = [&] { cudaMemcpy(d_data, host.data(), bytes, cudaMemcpyHostToDevice); };
  const auto download = [&] {
    cudaMemcpy(host.data(), d_data, bytes, cudaMemcpyDeviceToHost);  // !half-written uninitialised
  };

  if (which == "past-device") cudaMemcpy(d_data + 1, host.data(), bytes, cudaMemcpyHostToDevice);  // !past-device out-of-bounds
  if (which == "past-heap") cudaMemcpy(d_data, &host[1], bytes, cudaMemcpyHostToDevice);  // !past-heap out-of-bounds
  if (which == "past-stack") upload(), cudaMemcpy(on_stack, d_data, bytes, cudaMemcpyDeviceToHost);  // !past-stack out-of-bounds
  if (which == "past-global") cudaMemcpy(d_data, global_values, bytes, cudaMemcpyHostToDevice);  // !past-global out-of-bounds
  if (which == "address-of-pointer") cudaMemcpy(d_data, &pinned, bytes, cudaMemcpyHostToDevice);  // !address-of-pointer out-of-bounds
  if (which == "past-symbol") cudaMemcpyToSymbol(weights, on_stack, 20);  // !past-symbol out-of-bounds
  if (which == "past-managed") shared[2 * n] = 1;  // !past-managed out-of-bounds
  if (which == "swapped") cudaMemcpy(host.data(), d_data, bytes, cudaMemcpyHostToDevice);  // !swapped api-error
  if (which == "double-free") cudaFree(d_data);
  if (which == "free-host") cudaFree(host.data());  // !free-host api-error
  if (which == "kernel-after-free") cudaFree(d_other), fill<<<4, 256>>>(d_other, n), d_other = nullptr;
  if (which == "copy-after-free") cudaFree(d_other), cudaMemset(d_other, 0, bytes), d_other = nullptr;  // !copy-after-free out-of-bounds
  if (which == "host-after-free") cudaFree(shared), shared[0] = 1;  // !host-after-free out-of-bounds
  if (which == "null") fill<<<4, 256>>>(nullptr, n);
  if (which == "stack-pointer") fill<<<1, 32>>>(on_stack, 100);
  if (which == "device-pointer") host[0] = d_other[3];  // !device-pointer device-pointer
  if (which == "host-free") free(d_other);  // !host-free device-pointer
  if (which == "shallow-copy") {
    const Matrix matrix{host.data(), n};
    cudaMemcpy(d_other, &matrix, sizeof matrix, cudaMemcpyHostToDevice);
    first_value<<<1, 1>>>((Matrix*)d_other, d_data);
  }
  if (which == "never-set") twice<<<4, 256>>>(d_data, 0, n);
  if (which == "moved-unset") {
    cudaMemcpy(d_data, d_other, bytes, cudaMemcpyDeviceToDevice);
    twice<<<4, 256>>>(d_data, 0, n);
  }
  if (which == "unset-counter") add_up<<<1, 32>>>((int*)d_data);
  if (which == "half-written") fill<<<4, 256>>>(d_data, n / 2), download();
  if (which == "unset-constant") weigh<<<1, 4>>>(d_data);  // !unset-constant unset-variable
  if (which == "short-grid") upload(), twice<<<n / 256, 256>>>(d_data, 0, n);  // !short-grid uncovered
  if (which == "short-sum") upload(), block_sums<<<n / 256, 256>>>(d_data, d_other + n - 3, n);  // !short-sum uncovered
  if (which == "unprinted") {
    greet<<<1, 1>>>();  // !unprinted lost-result
    return 0;
  }
  if (which == "assert") insist<<<1, 32>>>(31);
  if (which == "race") upload(), neighbours<<<1, 64>>>(d_data);
  if (which == "banks") columns<<<1, 32>>>(d_data);
  if (which == "two-streams") {
    fill<<<4, 256, 0, one>>>(d_data, n);
    twice<<<4, 256, 0, two>>>(d_data, 0, n);  // !two-streams stream-race
  }
  if (which == "reused-source") {
    cudaMemcpyAsync(d_data, pinned, bytes, cudaMemcpyHostToDevice, one);
    pinned[5] = pinned[6] + 1;  // !reused-source stream-race
  }
  if (which == "early-read") {
    upload();
    cudaMemcpyAsync(pinned, d_data, bytes, cudaMemcpyDeviceToHost, one);
    cudaStreamSynchronize(two);
    host[0] = pinned[5];  // !early-read stream-race
  }
  if (which == "early-total") {
    add_to_total<<<1, 32>>>();
    host[0] = total;  // !early-total stream-race
  }
  if (which == "flat-copy") {
    float* image;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 100 * sizeof(float), 10);
    cudaMemcpy(image, host.data(), bytes, cudaMemcpyHostToDevice);  // !flat-copy pitch-padding
    cudaFree(image);
  }
  if (which == "null-on-host") *(volatile int*)nullptr = 1;  // !null-on-host crash
  if (which == "deep") deep();

  // These are right, although they look like some of the above.
  if (which == "chunks") {
    upload();
    for (int first = 0; first < n; first += 128) twice<<<1, 128>>>(d_data, first, n);
  }
  if (which == "unguarded") sparse<<<2, 32>>>(d_data, d_other + n - 64);
  if (which == "interleaved") {
    every_other<<<1, 32, 0, one>>>(d_data, 0);
    every_other<<<1, 32, 0, two>>>(d_data, 1);
  }
  if (which == "other-half") {
    fill<<<4, 256>>>(shared, n / 2);
    shared[n - 1] = 1;
    cudaMemcpyAsync(d_data, pinned, bytes, cudaMemcpyHostToDevice, one);
    host[0] = pinned[0];
  }
  if (which == "warm-up") {
    for (int round = 0; round < 3; ++round) upload(), twice<<<4, 256>>>(d_data, 0, n);
    download();
    upload();
  }
  if (which == "threads") {
    std::thread([&] { fill<<<4, 256, 0, one>>>(shared, n), cudaStreamSynchronize(one); }).join();
    twice<<<4, 256, 0, two>>>(shared, 0, n);
  }
  if (which == "many-objects") {
    std::vector<float*> objects(40000);
    for (float*& object : objects) cudaMallocManaged(&object, sizeof(float));
    for (float* object : objects) cudaFree(object);
  }
  if (which == "whole-objects") {
    cudaMemcpy(d_data, on_stack, sizeof on_stack, cudaMemcpyHostToDevice);
    cudaMemcpy(global_values + 1, d_data, sizeof global_values - 4, cudaMemcpyDeviceToHost);
  }
  if (which == "repeats") {
    for (int round = 0; round < 6; ++round) {
      host[n - 1] = round / 5 + 1;
      upload(), twice<<<4, 256>>>(d_data, 0, n);
      cudaMemcpy(on_stack, d_data + n - 1, sizeof(float), cudaMemcpyDeviceToHost);
      printf("%g ", on_stack[0]);
    }
  }

  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  if (which != "leak") cudaFree(d_data);  // !double-free api-error
  cudaFree(d_other);
  cudaFreeHost(pinned);
  cudaFree(shared);
}
)";

TEST_CASE("mistakes in host code are found at their lines, and look-alikes are not") {
  NEEDS(can_run_programs());
  const SourceProgram source(host_mistakes);
  std::map<std::string, ProgramOutcome> outcomes;
  const std::string_view text = host_mistakes;
  for (std::size_t at = 0; (at = text.find(" !", at + 1)) != std::string_view::npos;) {
    if (text[at + 2] == '=') continue;
    const Words mark = words(text.substr(at + 2, text.find('\n', at) - at - 2));
    const ProgramOutcome& outcome = outcomes[mark[0]] = source.run({mark[0]});
    INFO(mark[0], "\n", outcome.err);
    const auto finding = outcome.finding(mark[1]);
    REQUIRE(!finding.is_null());
    CHECK(finding.at("line") == source.line_of(fmt::format("!{} ", mark[0])));
    CHECK(outcome.complaints().size() == (finding.at("severity") == "note" ? 0 : 1));
    CHECK(outcome.status == (finding.at("severity") == "error" ? 1 : 0));
  }
  REQUIRE(outcomes.size() > 30);

  const auto says = [&](const std::string& name, std::string_view part) {
    INFO(outcomes.at(name).err);
    CHECK(mentions(outcomes.at(name).err, part));
  };
  says("past-heap", "host has only 3,996 from there on");
  says("past-stack", "on_stack has 400");
  says("address-of-pointer", "Leave out the &");
  says("device-pointer", "the host uses d_other");
  says("kernel-after-free", "the free of d_other");
  says("stack-pointer", "through out");
  says("early-read", "of pinned while");
  says("short-grid", "d_data[768]");
  says("half-written", "2,000 bytes that nothing has set, from d_data[500] on");
  says("assert", "block: [0,0,0], thread: [31,0,0] Assertion `threadIdx.x < n` failed.");
  CHECK(outcomes.at("assert").out == "cudaErrorAssert\n");
  CHECK(outcomes.at("null").out == "cudaErrorIllegalAddress\n");
  CHECK(outcomes.at("unprinted").out.empty());
  CHECK(mentions(source.run({"deep"}).err, "runs out of stack"));

  for (const char* name : {"chunks", "many-objects", "unguarded", "interleaved", "other-half",
                           "warm-up", "threads", "whole-objects"}) {
    const ProgramOutcome outcome = source.run({name});
    INFO(name, "\n", outcome.err);
    CHECK(outcome.report.at("findings").empty());
    CHECK(outcome.out == "cudaSuccess\n");
  }
  for (const char* name : {"race", "two-streams", "early-read"})
    CHECK(source.run({name}, {"--fast"}).complaints() == Words{});

  // The fifth launch has the bytes of the second, and the sixth differs in one element.
  const ProgramOutcome repeats = source.run({"repeats"});
  CHECK(repeats.out == "2 2 2 2 2 4 cudaSuccess\n");
  CHECK(repeats.report.at("launches").at(4).at("repeated") == true);
  CHECK(repeats.report.at("launches").at(5).at("repeated") == false);
}

}  // namespace
}  // namespace dim3viz::test
