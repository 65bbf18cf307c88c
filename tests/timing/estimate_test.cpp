// Modelled times against what an H100 and an H200 took.

#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>

#include "launch/named_gpus.h"
#include "tests/support/files.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/needs.h"
#include "tests/trace/tracing.h"
#include "timing/estimate.h"
#include "trace/sampling.h"
#include "views/facts/facts.h"

namespace dim3viz::test {
namespace {

using TimedRow = std::map<std::string, std::string>;

std::filesystem::path timing_file(const std::string& name) {
  return checkout() / "bench/timing" / name;
}

GpuModel gpu_called(std::string_view name) { return parse_gpu(name, arch_for(90)); }

struct ModelledRow {
  Plan plan;
  Trace trace;

  /// With 0 for `blocks`, all of them run.
  ModelledRow(const TimedRow& row, unsigned blocks) {
    const std::filesystem::path file = timing_file(row.at("file"));
    const Compiled& code = compiled(file, Mode::optimised);
    const LaunchRequest request = launched(row);
    plan = {module_of(code), &find_kernel(code, row.at("kernel"))};
    plan.program = &plan.module->program(plan.kernel->symbol);
    plan.options = {.launch = request.launch, .finds_races = false};
    if (blocks > 0) plan.options.sample = even_sample(request.launch.grid, blocks);
    plan.arguments = choose_arguments(*plan.kernel, request.arguments, request.data_size());
    Progress progress;
    trace = carry_out(plan, progress);
    REQUIRE(!trace.has_error());
    trace.state = {};
  }

  Estimate on(const GpuModel& gpu) const {
    return estimate_launch(trace, *plan.program, plan.options.launch, gpu);
  }
};

TimedRow calibration_row(const std::string& kernel) {
  for (const TimedRow& row : read_table(timing_file("calibration.tsv"))) {
    if (row.at("kernel") == kernel) return row;
  }
  throw std::out_of_range(kernel);
}

std::string source_line(const Estimate::Part& part) {
  std::istringstream text(read_file(timing_file(std::filesystem::path(part.file).filename())));
  std::string line;
  for (unsigned i = 0; i < part.line; ++i) std::getline(text, line);
  return line;
}

TEST_CASE("nine of ten held-out launches are modelled within 2x of their measured times") {
  std::size_t judged = 0;
  std::vector<std::string> outliers;
  for (const TimedRow& row : read_table(timing_file("held_out.tsv"))) {
    const ModelledRow modelled(row, 32);
    const double measured = std::stod(row.at("H200"));
    if (measured <= 20) continue;
    ++judged;
    const double ratio = modelled.on(gpu_called("H200")).microseconds / measured;
    if (!(ratio > 0.5 && ratio < 2))
      outliers.push_back(fmt::format("{}: {:.2f}", row.at("kernel"), ratio));
  }
  REQUIRE(judged >= 30);
  CHECK_MESSAGE(10 * outliers.size() <= judged, fmt::to_string(fmt::join(outliers, "\n")));
}

TEST_CASE("a naive kernel is slower than its better form on every GPU") {
  std::vector<GpuModel> gpus(named_gpus().begin(), named_gpus().end());
  gpus.push_back(gpu_called("sms=4, threads=1536, blocks=8"));
  gpus.push_back(typical_gpu(arch_for(20)));
  for (const auto& [naive, better] : {std::pair{"add_by_columns", "add_by_rows"},
                                      {"transpose_writing", "transpose_tile<1>"},
                                      {"transpose_tile<0>", "transpose_tile<1>"},
                                      {"product_plain", "product_tiled<16>"},
                                      {"row_sums", "column_sums"},
                                      {"reduce<0>", "reduce<1>"},
                                      {"reduce<1>", "reduce<2>"}}) {
    const ModelledRow slow(calibration_row(naive), 8), quick(calibration_row(better), 8);
    for (const GpuModel& gpu : gpus) {
      INFO(fmt::format("{} on the {}", naive, gpu.name));
      CHECK(slow.on(gpu).microseconds > quick.on(gpu).microseconds);
      CHECK(std::isfinite(slow.on(gpu).microseconds));
    }
  }
}

TEST_CASE("the bound names what slows a kernel, and its line") {
  for (const auto& [kernel, cause, code] :
       {std::tuple{"saxpy", "memory traffic", "y[i] = a * x[i]"},
        {"transpose_writing", "L2 traffic from uncoalesced accesses", "out[x * n + y]"},
        {"transpose_tile<0>", "bank conflicts", "= tile[x][y]"},
        {"histogram_global", "atomics that take turns", "atomicAdd"},
        {"column_sums", "the latency of memory", "sum += in["},
        {"mandelbrot", "issuing instructions", "r * r"}}) {
    INFO(std::string(kernel));
    const Estimate estimate = ModelledRow(calibration_row(kernel), 32).on(gpu_called("H100"));
    CHECK(estimate.cause == cause);
    CHECK(mentions(source_line(estimate.part(estimate.bound)), code));
    CHECK(estimate.microseconds >= estimate.part(estimate.bound).microseconds);
  }
}

TEST_CASE("the modelled time is the same however many cores trace the launch") {
  for (const TimedRow& row : {TimedRow{{"kernel", "transpose_reading"},
                                       {"grid", "8,2048"},
                                       {"block", "256"},
                                       {"args", "in=4194304 out=4194304 n=2048"}},
                              TimedRow{{"kernel", "histogram_global"},
                                       {"grid", "1024"},
                                       {"block", "64"},
                                       {"args", "in=200000:random bins=256 n=200000"}}}) {
    TimedRow whole{{"file", "course.cu"}, {"shared", "0"}};
    whole.insert(row.begin(), row.end());
    const auto with = [&](int cores) {
      return tbb::task_arena(cores).execute(
          [&] { return ModelledRow(whole, 0).on(gpu_called("T4")); });
    };
    const Estimate alone = with(1), shared = with(5);
    for (std::size_t i = 0; i < limiter_count; ++i)
      CHECK(alone.parts[i].microseconds == shared.parts[i].microseconds);
  }
}

TEST_CASE("data that fits L2 is warm for the next launch, until other data drives it out") {
  const ModelledRow small({{"file", "course.cu"},
                           {"kernel", "saxpy"},
                           {"grid", "4096"},
                           {"block", "256"},
                           {"shared", "0"},
                           {"args", "n=1048576 a=2 x=1048576 y=1048576"}},
                          0);
  const auto dram_times = [&](std::string_view name) {
    ModelledGpu gpu(gpu_called(name));
    const auto work = gpu.workload(small.trace, *small.plan.program, small.plan.options.launch);
    const auto dram = [&] { return gpu.run(*work).part(Limiter::dram).microseconds; };
    const double cold = dram(), again = dram();
    gpu.touched(1000, 1U << 30U);
    return std::array{cold, again, dram()};
  };
  const auto [cold, warm, driven_out] = dram_times("H100");
  CHECK(cold == doctest::Approx(8.39e6 / 3.0e6).epsilon(0.1));
  CHECK(warm == 0);
  CHECK(driven_out == cold);
  const auto without_room = dram_times("T4");
  CHECK(without_room[1] == without_room[0]);
}

TEST_CASE("copies take what they took on an H200") {
  using enum timed::Direction;
  const ModelledGpu gpu(gpu_called("H200"));
  const auto near = [](double measured) { return doctest::Approx(measured).epsilon(0.2).scale(0); };
  CHECK(gpu.copy(to_device, 1U << 16U, false) == near(3.4));
  CHECK(gpu.copy(to_host, 1U << 24U, false) == near(304));
  CHECK(gpu.copy(to_device, 1U << 24U, true) == near(1289));
  CHECK(gpu.copy(within_device, 1U << 28U, false) == near(127));
  CHECK(gpu.memset(1U << 26U) == near(17.2));
  for (const GpuModel& each : named_gpus()) {
    const ModelledGpu other(each);
    CHECK(other.copy(to_device, 1U << 24U, true) > other.copy(to_device, 1U << 24U, false));
  }
}

TEST_CASE("trace gives the time of optimised code in either mode, and none after an error") {
  const auto report = [](const Words& more) {
    return run_headless(Words{"trace", "--example", "matmul", "--kernel", "matmul_tiled", "--data",
                              "64x64", "--block", "4,4", "--gpu", "T4", "--json"} +
                        more)
        .json();
  };
  const nlohmann::json written = report({}), optimised = report({"--mode", "optimised"});
  CHECK(written["instructions"] > optimised["instructions"]);
  CHECK(written["modelled"]["microseconds"] == optimised["modelled"]["microseconds"]);
  CHECK(written["modelled"]["mode"] == "optimised");
  CHECK(written["modelled"]["gpu"] == "T4");
  CHECK(written["modelled"]["line"] > 19);
  CHECK(!report({"--arg", "a=10"}).contains("modelled"));
}

TEST_CASE("placeholders for the modelled time work in any figure of a kernel") {
  const FieldValues values{{"view", "kernel"},
                           {"example", "transpose"},
                           {"kernel", "transpose_naive"},
                           {"data", "512x512"},
                           {"block", "16,16"},
                           {"grid", "32,32"},
                           {"rival", "transpose_padded"},
                           {"title", "{{modelled-speed-up}}"}};
  const Subject subject = kernel_subject(values);
  CHECK(std::stod(filled_words(subject).title) > 1);
  CHECK(filled("{{modelled-gpu}}", subject) == "H100");
}

TEST_CASE("the time of a -G build is never passed off as that of optimised code") {
  const Scratch scratch;
  const Outcome outcome = run_headless(
      {"trace", scratch.write("course.ptx", compiled(timing_file("course.cu"), Mode::written).text),
       "--kernel", "saxpy", "--grid", "4", "--block", "64"});
  CHECK_MESSAGE(mentions(outcome.out, "the time of the slow -G build"), outcome.err);
}

}  // namespace
}  // namespace dim3viz::test
