#include <fmt/format.h>
#include <zlib.h>

#include <ctime>

#include "base/files.h"
#include "bench/benchmarks.h"
#include "profile/pytorch.h"

namespace dim3viz {
namespace {

/// Two operators, a call and a kernel, as PyTorch writes them.
constexpr std::string_view traced_launch = R"json(
  {{
    "ph": "X", "cat": "cpu_op", "name": "aten::relu", "pid": 692, "tid": 692,
    "ts": {0}0.073, "dur": 9.209,
    "args": {{
      "External id": {1},"Record function id": 0, "Sequence number": 13, "Ev Idx": {1}
    }}
  }},
  {{
    "ph": "X", "cat": "cpu_op", "name": "aten::clamp_min", "pid": 692, "tid": 692,
    "ts": {0}1.944, "dur": 6.135,
    "args": {{
      "External id": {1},"Record function id": 0, "Ev Idx": {1}
    }}
  }},
  {{
    "ph": "X", "cat": "kernel", "name": "void at::native::clamp<{2}>(int)", "pid": 0, "tid": 7,
    "ts": {0}8.717, "dur": 0.8,
    "args": {{
      "External id": {1}, "queued": 0, "device": 0, "context": 1, "stream": 7, "correlation": {1},
      "registers per thread": 16, "shared memory": 0, "grid": [{2}, 1, 1], "block": [128, 1, 1]
    }}
  }},
  {{
    "ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 692, "tid": 692,
    "ts": {0}2.877, "dur": 4.71,
    "args": {{
      "External id": {1}, "cbid": 211, "correlation": {1}
    }}
  }},)json";

void write_trace(const std::filesystem::path& path, unsigned megabytes) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      gzopen(path.c_str(), path.extension() == ".gz" ? "wb1" : "wbT"), gzclose);
  const auto write = [&](const std::string& text) {
    if (gzputs(file.get(), text.c_str()) < 0)
      throw std::runtime_error("Cannot write " + path.string());
  };
  write(R"({"schemaVersion": 1, "traceEvents": [)");
  for (std::uint64_t i = 1; gztell(file.get()) < megabytes * 1'000'000LL; ++i)
    write(fmt::format(traced_launch, 766135889648 + i, i, 1 + i % 200));
  write("{}]}");
}

}  // namespace

void benchmark_traces() {
  fmt::print(
      "| File | Text, MB | Spans | CPU time, s | ns a byte | Peak, MB |\n"
      "| --- | --: | --: | --: | --: | --: |\n");
  const TemporaryFolder folder;
  // The smaller comes first, since the peak is the whole process's.
  for (const auto& [name, megabytes] :
       {std::pair{"trace.json", 50U}, {"trace.json", 500U}, {"trace.json.gz", 500U}}) {
    write_trace(folder.path() / name, megabytes);
    Progress progress;
    const std::clock_t start = std::clock();
    const Recording recording = load_pytorch_trace(folder.path() / name, progress);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    fmt::print("| {} | {} | {} | {:.2f} | {:.1f} | {} |\n", name, megabytes,
               grouped(recording.measured->spans.size()), seconds, 1000 * seconds / megabytes,
               peak_megabytes());
  }
}

}  // namespace dim3viz
