#include "on_gpu/gpu_run.h"

#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/child.h"
#include "base/numbers.h"
#include "base/system.h"
#include "base/text.h"
#include "compile/nvcc.h"
#include "on_gpu/gpu_image.h"
#include "on_gpu/job_files.h"
#include "on_gpu/portable.h"
#include "trace/values.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::chrono::seconds time_limit{20};
constexpr double rounding_tolerance = 1e-5;

/// The driver takes PTX, unless that calls the device runtime: nvcc knows where to find it.
void write_code(const std::string& text, const TemporaryFolder& folder, Progress& progress) {
  const bool needs_runtime = text.find(sim::runtime_prefix) != std::string::npos;
  const fs::path source = folder.path() / (needs_runtime ? "kernels.ptx" : "code");
  write_whole_file(source, std::as_bytes(std::span(text)));
  if (!needs_runtime) return;
  std::vector<std::string> command = find_nvcc();
  command.insert(command.end(), {"-arch=native", "-dlink", "-cubin", "-w", source, "-lcudadevrt",
                                 "-o", folder.path() / "code"});
  const ChildResult linked = run_child(command, folder, time_limit, progress);
  if (linked.timed_out || linked.status != 0) {
    throw std::runtime_error(
        fmt::format("nvcc could not link it with the device runtime:\n{}", trimmed(linked.output)));
  }
}

/// `previous` is the device as the launch before left it. Only what differs from that is sent.
Json describe_launch(const fs::path& folder, std::size_t number, const KernelPass& pass,
                     const sim::Memory& previous, Progress& progress) {
  const Launch& launch = pass.options.launch;
  const DeviceState state = load_arguments(pass, progress);
  require_portable(pass, state);
  const sim::Memory& memory = state.device.memory;
  const auto send = [&](const std::string& name, std::span<const std::byte> bytes) {
    const std::string file = fmt::format("in-{}-{}", number, name);
    write_whole_file(folder / file, bytes);
    return file;
  };
  Json job{{"kernel", pass.kernel->symbol},
           {"grid", {launch.grid.x, launch.grid.y, launch.grid.z}},
           {"block", {launch.block.x, launch.block.y, launch.block.z}},
           {"cluster", {launch.cluster.x, launch.cluster.y, launch.cluster.z}},
           {"shared", launch.shared},
           {"cooperative", pass.trace.cooperative},
           {"parameters", Json::array()},
           {"buffers", Json::array()},
           {"pointers", Json::array()}};
  for (const auto [offset, size] : pass.program->kernels.at(0).parameters) {
    job["parameters"].push_back(send(fmt::format("parameter-{}", job["parameters"].size()),
                                     std::span(state.parameters).subspan(offset, size)));
  }
  for (const auto& [input, size, region] : state.buffers) {
    const std::span bytes = memory.bytes(region);
    Json entry{{"region", region}, {"size", bytes.size()}};
    if (region >= previous.regions().size() || !std::ranges::equal(bytes, previous.bytes(region)))
      entry["file"] = send(std::to_string(region), bytes);
    if (input.kind == ptx::Input::variable)
      entry["symbol"] = pass.module->code().variables[input.index].name;
    if (input.is_tensor_map())
      throw std::invalid_argument(
          "A kernel that takes a tensor map needs its host code to run on a GPU. Use `dim3viz run "
          "--on-gpu`.");
    if (input.image)
      entry["image"] =
          describe_image(memory.images.at(sim::address::of_region(region)), *input.image);
    job["buffers"].push_back(entry);
  }
  for (const auto& [input, region, start] : state.pointers) {
    job["pointers"].push_back({{"parameter", input.index},
                               {"offset", input.offset},
                               {"region", region},
                               {"start", start}});
  }
  return job;
}

void judge(GpuRun& run, const Trace& trace) {
  for (const Buffer& buffer : trace.state.buffers) {
    const Difference difference =
        compare(buffer.input.element, trace.state.device.memory.bytes(buffer.region),
                std::as_writable_bytes(std::span(run.bytes.at(buffer.region))));
    run.differences.push_back(difference);
    if (difference.elements == 0) continue;
    const auto& components = buffer.input.element.components;
    const bool rounding =
        difference.largest < rounding_tolerance &&
        std::ranges::any_of(components, [](const auto& part) { return part.type.is_float(); });
    run.findings.push_back(
        {rounding ? Severity::note : Severity::warning,
         rounding ? Code::gpu_rounding : Code::gpu_differs,
         fmt::format("On the GPU, {} differs in {}, by up to {:.2g} of its largest value.",
                     buffer.input.name, counted(difference.elements, "element"),
                     difference.largest),
         rounding ? "Approximate functions and the order of atomics change the last digits."
                  : "Look for a race, an unset value, or a result that depends on the order of "
                    "atomics."});
  }
}

GpuRun read_result(const fs::path& folder, std::size_t number, const Trace& trace) {
  const auto read = [&](const std::string& name) {
    return read_whole_file(folder / name, sim::largest_region);
  };
  const Json result = Json::parse(read(result_file(number)));
  GpuRun run{.device = result.at("device"), .registers = result.at("registers")};
  if (result.contains("error")) {
    run.findings.push_back(
        {Severity::error, Code::gpu_error,
         fmt::format("On the GPU the launch failed: {}.", result.at("error").get<std::string>()),
         "Fix the kernel's faults, or use a smaller block."});
    return run;
  }
  run.milliseconds = result.at("milliseconds");
  for (const unsigned region : result.at("regions"))
    run.bytes[region] = read(output_file(number, region));
  if (trace.complete) judge(run, trace);
  return run;
}

}  // namespace

Difference compare(const ptx::Element& element, std::span<std::byte> a, std::span<std::byte> b) {
  const Components left(element, a), right(element, b);
  Difference difference;
  double scale = 0;
  for (std::uint64_t i = 0, counted_to = 0; i < left.size(); ++i) {
    const double x = left.get(i), y = right.get(i);
    if (std::isfinite(x)) scale = std::max(scale, std::abs(x));
    if (left.bits(i) == right.bits(i) || (std::isnan(x) && std::isnan(y))) continue;
    if (i >= counted_to) ++difference.elements;
    counted_to = round_up<std::uint64_t>(i + 1, element.components.size());
    if (std::isfinite(y)) scale = std::max(scale, std::abs(y));
    difference.largest =
        std::max(difference.largest, std::isfinite(x - y) ? std::abs(x - y) : HUGE_VAL);
  }
  if (difference.largest > 0) difference.largest = std::min(difference.largest / scale, 2.0);
  return difference;
}

std::vector<GpuRun> run_on_gpu(const Compiled& compiled, std::span<const KernelPass> passes,
                               Progress& progress) {
  if (passes.empty()) return {};
  if (compiled.text.empty())
    throw std::runtime_error("a recorded launch of separately compiled code cannot run on a GPU");
  const TemporaryFolder folder;
  write_code(compiled.text, folder, progress);
  // A recording's module may follow others, and then all its variables are sent.
  const auto& module = passes.front().module;
  const sim::Device fresh = module->origin().region == 0 ? sim::Device(module) : sim::Device();
  Json launches = Json::array();
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const sim::Device& previous = i == 0 ? fresh : passes[i - 1].trace.state.device;
    launches.push_back(describe_launch(folder.path(), i, passes[i], previous.memory, progress));
  }
  const std::string job = launches.dump();
  write_whole_file(folder.path() / "job", std::as_bytes(std::span(job)));

  const auto limit = time_limit + std::chrono::seconds(passes.size() - 1);
  const ChildResult child =
      run_child({program_path(), gpu_child_command, folder.path()}, folder, limit, progress);
  if (child.status != 0 && !child.timed_out)
    throw std::runtime_error(fmt::format("Cannot run it on the GPU:\n{}", trimmed(child.output)));

  std::vector<GpuRun> runs;
  for (std::size_t i = 0; i < passes.size() && exists(folder.path() / result_file(i)); ++i) {
    if (!runs.emplace_back(read_result(folder.path(), i, passes[i].trace)).milliseconds)
      return runs;
  }
  if (child.timed_out) {
    runs.resize(std::min(runs.size() + 1, passes.size()));
    runs.back() = {
        .findings = {
            {Severity::error, Code::gpu_timeout,
             fmt::format("The GPU had not finished after {} s.", limit.count()),
             "Look for an endless loop, or for threads that wait at different barriers."}}};
  }
  return runs;
}

}  // namespace dim3viz
