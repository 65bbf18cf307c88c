// Times the tracer beside Oclgrind, both looking for races. docs/performance.md has the method.

#include <fmt/format.h>
#include <sys/resource.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/child.h"
#include "compile/compile.h"
#include "guess/pass.h"

namespace dim3viz {
namespace {

constexpr int repeats = 3;

struct Case {
  const char* kernel;
  Launch launch;
  std::vector<std::string> arguments;
  const char* oclgrind_arguments;
};

rusage usage(int who) {
  rusage result{};
  getrusage(who, &result);
  return result;
}

/// The least processor time, in seconds, that `work` takes in this process or its children.
template <class Work>
double processor_time(int who, const Work& work) {
  const auto now = [&] {
    const rusage used = usage(who);
    return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
  };
  double least = HUGE_VAL;
  for (int i = 0; i < repeats; ++i) {
    const double start = now();
    work();
    least = std::min(least, now() - start);
  }
  return least;
}

double time_tracer(const Compiled& compiled, const Case& each, Dim3 grid,
                   const std::vector<std::string>& arguments) {
  const ptx::Kernel& kernel = find_kernel(compiled.kernels, each.kernel);
  return processor_time(RUSAGE_SELF, [&] {
    Progress progress;
    const LaunchRequest request{{.launch = {grid, each.launch.block}}, arguments};
    const Trace trace = tbb::task_arena(1).execute([&] {
      return trace_kernel(std::make_shared<const sim::Module>(compiled.module), kernel, request,
                          progress)
          .trace;
    });
    if (!trace.complete || !trace.faults.empty()) throw std::runtime_error("The trace went wrong.");
  });
}

double time_oclgrind(const Case& each, Dim3 grid) {
  const TemporaryFolder folder;
  const Dim3 block = each.launch.block, reach = grid * block;
  const std::string text = fmt::format("kernels.cl\n{}\n{} {} 1\n{} {} 1\n{}\n", each.kernel,
                                       reach.x, reach.y, block.x, block.y, each.oclgrind_arguments);
  write_whole_file(folder.path() / "run.sim", std::as_bytes(std::span(text)));
  return processor_time(RUSAGE_CHILDREN, [&] {
    Progress progress;
    const ChildResult result = run_child(
        {"oclgrind-kernel", "--data-races", "--num-threads", "1", folder.path() / "run.sim"},
        folder, std::chrono::hours(1), progress);
    if (result.status != 0 || result.output.find_first_not_of('\n') != std::string::npos)
      throw std::runtime_error("Oclgrind failed: " + result.output);
  });
}

void run() {
  std::filesystem::current_path(DIM3VIZ_BENCH_KERNELS);
  const Case cases[] = {
      {"saxpy",
       {{256, 1, 1}, {256, 1, 1}},
       {"n=65536", "a=2", "x=65536:ones", "y=65536:ones"},
       "<size=4>\n65536\n<size=4>\n2\n<size=262144 fill=1>\n<size=262144 fill=1>"},
      {"product",
       {{4, 4, 1}, {16, 16, 1}},
       {"a=64x64:ones", "b=64x64:ones", "c=64x64", "n=64"},
       "<size=16384 fill=1>\n<size=16384 fill=1>\n<size=16384 fill=0>\n<size=4>\n64"},
      {"reduction",
       {{64, 1, 1}, {256, 1, 1}},
       {"in=16384:ones", "out=64"},
       "<size=65536 fill=1>\n<size=256 fill=0>"}};
  Progress progress;
  const Compiled modes[] = {compile({.file = "kernels.cu"}, progress),
                            compile({.file = "kernels.cu", .mode = Mode::optimised}, progress)};
  fmt::print("Processor time on one core, the least of {} runs\n", repeats);
  for (const Case& each : cases) {
    // A launch of one block costs Oclgrind its compilation and its buffers, which we leave out.
    const double theirs = time_oclgrind(each, each.launch.grid) - time_oclgrind(each, Dim3(1));
    fmt::print("{:<10} Oclgrind  {:8.1f} ms\n", each.kernel, 1e3 * theirs);
    for (const Compiled& compiled : modes) {
      const double ours = time_tracer(compiled, each, each.launch.grid, each.arguments);
      const double small =
          time_tracer(compiled, each, each.launch.grid.y == 1 ? Dim3(16, 1, 1) : Dim3(4, 4, 1), {});
      fmt::print("{:<10} {:<9} {:8.1f} ms {:5.0f}x   4096 threads: {:.1f} ms\n", "",
                 name_of(compiled.mode()), 1e3 * ours, theirs / ours, 1e3 * small);
    }
  }
  for (const Compiled& compiled : modes) {
    const double time =
        time_tracer(compiled, cases[0], {4096, 1, 1}, {"x=1048576:ones", "y=1048576:ones"});
    fmt::print("saxpy over 2^20 elements, {}: {:.0f} ms\n", name_of(compiled.mode()), 1e3 * time);
  }
  fmt::print("The tracer's peak memory: {} MiB\n", usage(RUSAGE_SELF).ru_maxrss / 1024);
}

}  // namespace
}  // namespace dim3viz

int main() try { dim3viz::run(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
