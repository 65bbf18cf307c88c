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

/// Each region goes in a file named after its number.
Json write_job(const fs::path& folder, const Compiled& compiled, const ptx::Kernel& kernel,
               const sim::Program& program, const Launch& launch, const Trace& trace,
               const DeviceState& state) {
  const auto send = [&](unsigned region) {
    write_whole_file(folder / std::to_string(region), state.memory.bytes(region));
    return std::to_string(region);
  };
  Json job{{"kernel", kernel.symbol},
           {"grid", {launch.grid.x, launch.grid.y, launch.grid.z}},
           {"block", {launch.block.x, launch.block.y, launch.block.z}},
           {"shared", launch.shared},
           {"cooperative", trace.cooperative},
           {"parameters", Json::array()},
           {"buffers", Json::array()},
           {"pointers", Json::array()}};
  for (unsigned i = 0; i < program.kernels.at(0).parameters.size(); ++i)
    job["parameters"].push_back(send(program.parameter_region(i)));
  const sim::Memory untouched = program.make_memory(0);
  for (const Buffer& buffer : state.buffers) {
    const ptx::Input& input = buffer.input;
    Json entry{{"file", send(buffer.region)}};
    if (input.kind == ptx::Input::variable) {
      entry["symbol"] = compiled.module.variables[input.index].name;
      entry["given"] =
          !std::ranges::equal(state.memory.bytes(buffer.region), untouched.bytes(buffer.region));
    }
    if (input.image)
      entry["image"] = describe_image(state.memory.images.at(buffer.region), *input.image);
    job["buffers"].push_back(entry);
  }
  for (const auto& [input, region, start] : state.pointers) {
    const auto buffer = std::ranges::find(state.buffers, region, &Buffer::region);
    job["pointers"].push_back({{"parameter", input.index},
                               {"offset", input.offset},
                               {"buffer", buffer - state.buffers.begin()},
                               {"start", start}});
  }
  return job;
}

void judge(GpuRun& run, const Trace& trace) {
  for (const Buffer& buffer : run.state.buffers) {
    const Difference difference =
        compare(buffer.input.element, trace.state.memory.bytes(buffer.region),
                run.state.memory.bytes(buffer.region));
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

GpuRun run_on_gpu(const Compiled& compiled, const ptx::Kernel& kernel, const sim::Program& program,
                  const TraceOptions& options, const Trace& trace, Progress& progress) {
  const Launch& launch = options.launch;
  GpuRun run{.state = load_arguments(program, trace.arguments, launch.shared, progress)};
  if (options.prepare) options.prepare(run.state);
  const TemporaryFolder folder;
  write_code(compiled.text, folder, progress);
  const std::string job =
      write_job(folder.path(), compiled, kernel, program, launch, trace, run.state).dump();
  write_whole_file(folder.path() / "job", std::as_bytes(std::span(job)));
  const ChildResult child =
      run_child({program_path(), gpu_child_command, folder.path()}, folder, time_limit, progress);
  if (child.timed_out) {
    run.findings.push_back(
        {Severity::error, Code::gpu_timeout,
         fmt::format("The GPU had not finished after {} s.", time_limit.count()),
         "Look for an endless loop, or for threads that wait at different barriers."});
    return run;
  }
  if (child.status != 0)
    throw std::runtime_error(fmt::format("Cannot run it on the GPU:\n{}", trimmed(child.output)));

  const Json result = Json::parse(read_whole_file(folder.path() / "result", sim::largest_region));
  run.device = result.at("device");
  run.registers = result.at("registers");
  if (result.contains("error")) {
    run.findings.push_back(
        {Severity::error, Code::gpu_error,
         fmt::format("On the GPU the launch failed: {}.", result.at("error").get<std::string>()),
         "Mend the kernel's faults, or use a smaller block."});
    return run;
  }
  run.milliseconds = result.at("milliseconds");
  for (const Buffer& buffer : run.state.buffers) {
    const std::string bytes =
        read_whole_file(folder.path() / std::to_string(buffer.region), sim::largest_region);
    const std::span into = run.state.memory.bytes(buffer.region);
    std::memcpy(into.data(), bytes.data(), std::min(bytes.size(), into.size()));
  }
  if (trace.complete) judge(run, trace);
  return run;
}

}  // namespace dim3viz
