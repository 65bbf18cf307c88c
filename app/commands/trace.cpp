#include "app/commands/trace.h"

#include <fmt/format.h>

#include "app/commands/report.h"
#include "app/commands/trace_report.h"
#include "base/output_file.h"
#include "export/saved_scene.h"
#include "gpu/devices.h"
#include "raster/painter.h"
#include "subject/kernel_run.h"

namespace dim3viz {
namespace {

void require_gpu() {
  try {
    list_devices();
  } catch (const DeviceFailure& failure) {
    throw std::runtime_error(fmt::format(
        "--on-gpu needs a GPU, but {}. Leave it out: tracing needs none.", failure.what()));
  }
}

/// Any FILE but a scene is source code, whatever its name.
void name_the_source(SceneOptions& options) {
  if (options.files.empty()) {
    if (options.has("example") || options.has("source")) return;
    throw std::invalid_argument("trace needs a FILE. Name a .cu or .ptx file, or give --example.");
  }
  if (is_scene_file(options.files.front()) || options.has("source") || options.has("example"))
    return;
  options.values["source"] = options.files.front();
  options.files.clear();
}

/// Unlike a figure, a report is about the launch as it was asked for, legal or not.
TraceOptions options_for(const SceneOptions& options, Scene scene,
                         const std::shared_ptr<const LoadedCode>& code, const ptx::Kernel& kernel) {
  const bool own_launch = scene.kernel.own_launch;
  const KernelCall call = scene.kernel.call;
  scene.kernel.call.name = code->unique_name(kernel);
  settle_kernel(scene, *code);
  scene.view = View::layout;
  scene.beside.clear();
  const Subject subject = load_subject(options, scene);

  RunQuestion question = run_question(scene, code, subject.requested);
  question.call.arguments = call.arguments;
  TraceOptions result = trace_options(question);
  if (options.has("arg") && options.files.empty()) result.arguments = call.arguments;
  if (own_launch) result.suggested = written_arguments(code->compiled, kernel);
  result.hurry = own_launch;
  result.data = subject.data;
  result.selected = scene.selected;
  return result;
}

void write_bytes(const std::filesystem::path& folder, std::string name,
                 std::span<const std::byte> bytes) {
  std::error_code error;
  if (create_directories(folder, error); error) {
    throw std::runtime_error(fmt::format("Cannot make the folder {}: {}. Give --dump another.",
                                         folder.string(), error.message()));
  }
  // A PTX file's debugging information could name a parameter anything.
  std::ranges::replace(name, '/', '_');
  OutputFile file(folder / name);
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.stream()) != bytes.size()) file.fail();
  file.commit();
}

void dump(const std::filesystem::path& folder, const std::vector<KernelPass>& passes,
          const std::vector<std::optional<GpuRun>>& on_gpu) {
  for (const auto& [name, held] : final_buffers(passes)) {
    write_bytes(folder, name + ".bin", held.bytes());
    const auto& gpu = on_gpu[static_cast<std::size_t>(held.pass - passes.data())];
    if (gpu && gpu->milliseconds)
      write_bytes(folder, name + ".gpu.bin", gpu->state.memory.bytes(held.buffer->region));
  }
}

int list_examples(bool json) {
  if (json) {
    print_json({{"examples", example_names()}});
  } else {
    for (const std::string& name : example_names()) fmt::print("{}\n", name);
  }
  return 0;
}

int list_kernels(const SceneOptions& options, const Scene& scene,
                 const std::shared_ptr<const LoadedCode>& code, bool json) {
  const std::string& name = scene.kernel.call.name;
  std::vector<Listing> listings;
  for (const ptx::Kernel& kernel : code->compiled.kernels) {
    if (!name.empty() && &kernel != &code->kernel(name)) continue;
    const TraceOptions settings = options_for(options, scene, code, kernel);
    listings.push_back(
        {&kernel, choose_arguments(kernel, {}, settings.data_size(), settings.suggested)});
  }
  (json ? list_json : list_text)(listings, code->compiled);
  return 0;
}

}  // namespace

int run_trace(SceneOptions options, const TraceFlags& flags, bool json) {
  if (flags.list && options.files.empty() && options.values.empty()) return list_examples(json);
  name_the_source(options);
  const Scene scene = make_scene(options);
  if (!runs_kernel(scene) && !has_kernel(scene) && !options.has("example"))
    throw std::invalid_argument("This scene has no kernel. Name a .cu or .ptx file.");
  const KernelSettings& settings = scene.kernel;
  if (settings.on_gpu) {
    require_gpu();
    require_trust_for_gpu(settings);
  }

  Progress progress;
  const auto code = load_code(code_question(scene), progress);
  if (flags.list) return list_kernels(options, scene, code, json);
  const Compiled& compiled = code->compiled;
  const ptx::Kernel& kernel = settings.source.file.empty()
                                  ? code->kernel(settings.call.name)
                                  : find_kernel(compiled, settings.call.name);
  TraceOptions first = options_for(options, scene, code, kernel);
  first.all_blocks |= !flags.dump.empty();
  const auto passes =
      trace_sequence(code->linker, kernel, first, parse_calls(settings.call.then), {}, progress);

  std::vector<std::optional<GpuRun>> on_gpu(passes.size());
  std::vector<TraceReport> reports;
  bool failed = false;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const KernelPass& pass = passes[i];
    if (pass.ran() && settings.on_gpu)
      on_gpu[i] =
          run_on_gpu(compiled, *pass.kernel, *pass.program, pass.options, pass.trace, progress);
    failed |= pass.trace.has_error() || (on_gpu[i] && !on_gpu[i]->milliseconds);
    reports.push_back({*pass.kernel, compiled.mode(), *pass.program, pass.options, pass.trace,
                       on_gpu[i], &compiled});
  }
  if (!flags.dump.empty()) dump(flags.dump, passes, on_gpu);
  if (json) {
    report_json(reports);
  } else {
    for (const TraceReport& report : reports) {
      if (&report != reports.data()) fmt::print("\n");
      report_text(report);
    }
  }
  return failed ? 1 : 0;
}

}  // namespace dim3viz
